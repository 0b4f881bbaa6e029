"""Write what lies around the bars: movements and sections close and open as the route passes through them."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy

from playthrough.music.formats.mei.ids import Copies, Names
from playthrough.music.formats.mei.markup import Serialiser, indent_of
from playthrough.music.formats.mei.restating import Restatement
from playthrough.music.formats.mei.signs import REPEATS
from playthrough.music.formats.mei.structure import Box, Layout
from playthrough.music.formats.mei.syntax import DEFINITIONS, ID, name_of, tag_like
from playthrough.music.formats.xml import Element, remove
from playthrough.music.limits import refuse_large_result
from playthrough.music.order import PlayOrder

_DROPPED = ("expansion", "sb", "pb")


class Sections:
    """Appends to `written`, as the caller does with each bar."""

    def __init__(self, layout: Layout, order: PlayOrder, serialiser: Serialiser, names: Names, copies: Copies) -> None:
        self._layout, self._order, self._serialiser, self._names, self._copies = (
            layout,
            order,
            serialiser,
            names,
            copies,
        )
        boxes = layout.boxes.values()
        items = [item for each in layout.bars for item in each.before]
        items += [item for box in boxes for item in (*box.before, *box.head, *box.tail)]
        self._items = {item: self._item_text(item) for item in items}
        self._tags = {box: self._box_tags(box) for box in boxes}
        self._text = "".join([*self._items.values(), *(start for start, _ in self._tags.values())])
        names.reserve(self._text, *(name for item in (*items, *layout.expansions) if (name := item.get(ID))))
        self._hosts: dict[Box, Box] = {}
        self._open: list[Box] = []
        self._opened: set[Box] = set()
        self._closed: set[Box] = set()
        self._size = 0
        self.written: list[str] = []

    def dissolve(self, bars: Sequence[str]) -> None:
        """Endings, and sections that only serve an expansion, give way to their bars unless they are pointed at."""
        layout = self._layout
        spare = self._spare_boxes(bars)
        host: Box | None = None
        for box in sorted(layout.boxes.values(), key=lambda each: each.first):
            movement = layout.bars[box.first].movement
            if box.element.getparent() is movement.element:
                # No bar may stand straight in a <score>, so there an ending joins the section before it.
                if box not in spare or host is None or box.first == movement.first:
                    host = box if self._is_plain(box) and not box.tail else None
                    continue
                self._hosts[box] = host
            if box in spare:
                del self._tags[box]

    def _spare_boxes(self, bars: Sequence[str]) -> set[Box]:
        spare = {box for box in self._layout.boxes.values() if box.as_section or self._is_scaffold(box)}
        if not any(box.element.get(ID) for box in spare):
            return spare
        pointed_at = {*re.findall(r'#([^ "]+)', "".join([*bars, self._text])), *self._names.pointed_at}
        return {box for box in spare if box.element.get(ID) not in pointed_at}

    def lead_to(self, visit: int, restatement: Restatement | None) -> None:
        """Write all that comes before a bar. Only a bar after a cut has a restatement."""
        written = self._layout.bars[self._order.bars[visit]]
        if restatement or not self._open or self._open[-1] is not written.boxes[-1]:
            boxes = [each for box in written.boxes for each in (self._hosts.get(box), box) if each]
            self._move_to(boxes, visit, restatement)
        self._put_items(written.before, visit, restatement)
        if restatement and restatement.definition is not None:
            self._put(indent_of(written.measure) + self._serialiser.whole(restatement.definition))

    def close(self, visit: int, kept: int = 0) -> None:
        """Close all but the `kept` outermost elements, after this visit."""
        while len(self._open) > kept:
            box = self._open.pop()
            if box not in self._closed if box.is_frame else box.last == self._order.bars[visit]:
                self._put_items(box.tail, visit, None)
            self._closed.add(box)
            if box in self._tags:
                self._put(indent_of(box.element) + self._tags[box][1])

    def _move_to(self, boxes: Sequence[Box], visit: int, restatement: Restatement | None) -> None:
        bar, kept = self._order.bars[visit], 0
        for held, box in zip(self._open, boxes, strict=False):
            begins_anew = box.first == bar and not box.is_frame and (box.before or not self._is_plain(box))
            if held is not box or (restatement and begins_anew):
                break
            kept += 1
        self.close(visit - 1, kept)
        for box in boxes[kept:]:
            if box not in self._opened if box.is_frame else box.first == bar:
                self._put_items(box.before, visit, None if box.is_frame else restatement)
            if box in self._tags:
                indent = indent_of(box.element) if self._open else ""
                self._put(indent + self._copies.between_bars(box, self._tags[box][0], visit))
            self._put_items(box.head, visit, None)
            self._open.append(box)
            self._opened.add(box)

    def _is_plain(self, box: Box) -> bool:
        return name_of(box.element) == "section" and set(box.element.keys()) <= {ID}

    def _is_scaffold(self, box: Box) -> bool:
        return self._is_plain(box) and box.element.get(ID) in self._layout.planned

    def _put_items(self, items: Iterable[Element], visit: int, restatement: Restatement | None) -> None:
        for item in items:
            if self._items[item] and not (restatement and restatement.is_unchanged and name_of(item) in DEFINITIONS):
                self._put(indent_of(item) + self._copies.between_bars(item, self._items[item], visit))

    def _put(self, text: str) -> None:
        self._size += len(text)
        refuse_large_result(self._size)
        self.written.append(text)

    def _item_text(self, item: Element) -> str:
        """Something that stands between bars. A variant reading may hold bars of its own, with signs."""
        if name_of(item) in _DROPPED:
            return ""
        tags = [tag_like(item, name) for name in (*_DROPPED, "measure")] if len(item) else []
        if tags and next(item.iter(*tags), None) is not None:
            item = deepcopy(item)
            for each in list(item.iter(*tags)):
                if name_of(each) != "measure":
                    remove(each)
                for side in [side for side in ("left", "right") if each.get(side) in REPEATS]:
                    del each.attrib[side]
        return self._serialiser.whole(item)

    def _box_tags(self, box: Box) -> list[str]:
        if not box.as_section:
            return self._serialiser.tags(box.element)
        identity = {ID: name} if (name := box.element.get(ID)) else {}
        return self._serialiser.tags(box.element, tag_like(box.element, "section"), identity)
