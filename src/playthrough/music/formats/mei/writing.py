"""Write the document as played. Bars are copied as text; only those that must change are copied as elements."""

from collections.abc import Container, Iterable, Iterator, Sequence
from copy import deepcopy
from functools import partial

from playthrough.music.formats.document import Style, Written
from playthrough.music.formats.mei.barlines import framed, framings
from playthrough.music.formats.mei.copies import Copies, Names
from playthrough.music.formats.mei.directions import strip_navigation
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.elements import DEFINITIONS, ID, name_of, tag_like
from playthrough.music.formats.mei.layout import Box
from playthrough.music.formats.mei.lines import mend_lines
from playthrough.music.formats.mei.lyrics import choose_verses
from playthrough.music.formats.mei.markup import Serialiser, encoded, indent_of
from playthrough.music.formats.mei.restating import Restatement, restate
from playthrough.music.formats.mei.shorthands import write_out_copies, write_out_shorthands
from playthrough.music.formats.mei.signs import REPEATS, Piece
from playthrough.music.formats.mei.ties import mend_ties
from playthrough.music.formats.xml import Element, remove
from playthrough.music.limits import refuse_large_result
from playthrough.music.problems import Finding
from playthrough.music.route import Path

_DROPPED = ("expansion", "sb", "pb")
_NAMED_IN_MESSAGE = 3


def write(root: Element, pieces: Sequence[Piece], paths: Sequence[Path | None], style: Style) -> Written:
    serialiser, names = Serialiser(root), Names()
    writers = {
        piece.layout.root: (number, _Writer(piece, path, serialiser, names))
        for number, (piece, path) in enumerate(zip(pieces, paths, strict=True))
        if path
    }
    holders = {each for element in writers for each in element.iterancestors()}
    outline = list(_outline(root, holders, writers, serialiser))
    texts, findings = [serialiser.prolog()], []
    for each in outline:
        if isinstance(each, str):
            names.keep(each)
    for each in outline:
        if isinstance(each, str):
            texts.append(each)
        else:
            number, writer = writers[each]
            texts += writer.write(style)
            findings += [(number, finding) for finding in dict.fromkeys(writer.edits.findings)]
    if lost := names.mend(texts):
        shown = ", ".join(f"#{name}" for name in lost[:_NAMED_IN_MESSAGE]) + " and more" * (
            len(lost) > _NAMED_IN_MESSAGE
        )
        message = f"pointers to {shown} are dropped, since the result does not hold what they point at"
        findings.append((min(number for number, _ in writers.values()), Finding("not-kept", 0, message)))
    return Written([encoded("".join([*texts, serialiser.epilog()]))], names.played, findings)


def _outline(
    element: Element, holders: set[Element], pieces: Container[Element], serialiser: Serialiser
) -> Iterator[str | Element]:
    """The text around the pieces that are unfolded, and each such piece's element in its place."""
    if element in pieces:
        yield element
    elif element not in holders:
        yield serialiser.whole(element)
    else:
        start, end = serialiser.tags(element)
        yield start
        for child in element:
            yield indent_of(child)
            yield from _outline(child, holders, pieces, serialiser)
        yield indent_of(element) or "\n"
        yield end


class _Writer:
    """One piece. Sections close and open again around the bars as they are played."""

    def __init__(self, piece: Piece, path: Path, serialiser: Serialiser, names: Names) -> None:
        self._piece, self._path, self._serialiser, self._names = piece, path, serialiser, names
        layout = piece.layout
        self._texts = [serialiser.whole(each.measure) for each in layout.bars]
        self._size = sum(len(self._texts[bar]) for bar in path.bars)
        refuse_large_result(self._size)
        self._ids = [names.reserve(text) for text in self._texts]
        boxes = layout.boxes.values()
        items = [item for each in layout.bars for item in each.before]
        items += [item for box in boxes for item in (*box.before, *box.head, *box.tail)]
        self._items = {item: self._item_text(item) for item in items}
        self._tags = {box: self._box_tags(box) for box in boxes}
        for text in (*self._items.values(), *(start for start, _ in self._tags.values())):
            names.reserve(text)
        names.taken.update(name for item in (*items, *layout.expansions) if (name := item.get(ID)))
        self._copies = Copies(names, path, self._ids)
        self.edits = Edits(layout, path, self._copies)
        self._written: list[str] = []
        self._open: list[Box] = []
        self._opened: set[Box] = set()
        self._closed: set[Box] = set()

    def write(self, style: Style) -> list[str]:
        restatements = self._plan_edits(style)
        layout, path = self._piece.layout, self._path
        for visit, (bar, framing) in enumerate(zip(path.bars, framings(self.edits, style.numbers), strict=True)):
            written, restatement = layout.bars[bar], restatements.get(visit)
            if restatement or not self._open or self._open[-1] is not written.boxes[-1]:
                self._move_to(written.boxes, visit, restatement)
            self._put_items(written.before, visit, restatement)
            indent = indent_of(written.measure)
            if restatement and restatement.definition is not None:
                self._put(indent + self._serialiser.whole(restatement.definition))
            edited = self.edits.applied(visit)
            text = self._texts[bar] if edited is None else self._serialiser.whole(edited)
            text = self._copies.follow(framed(text, framing), visit)
            known = self._ids[bar] if edited is None else None
            self._written += indent, self._names.rename(text, path.hearings[visit], in_bar=True, known=known)
        self._close(0, len(path.bars) - 1)
        return self._written

    def _plan_edits(self, style: Style) -> dict[int, Restatement]:
        edits, inside = self.edits, self._piece.layout.inside
        write_out_shorthands(edits)
        write_out_copies(edits, self._texts)
        mend_ties(edits)
        gone = {each.element for each in self._piece.navigation}
        mend_lines(edits, self._texts, gone)
        for bar, element, spans in self._piece.navigation:
            edits.change_always(bar, element, partial(strip_navigation, spans=spans))
        numbers = [each for each in inside["numbers"] if style.numbers == "played" and (each[1].text or len(each[1]))]
        for bar, element in (*inside["breaks"], *numbers):
            edits.change_always(bar, element, remove)
        if style.verses == "own":
            choose_verses(edits)
        return restate(edits)

    def _move_to(self, boxes: Sequence[Box], visit: int, restatement: Restatement | None) -> None:
        bar, kept = self._path.bars[visit], 0
        for held, box in zip(self._open, boxes, strict=False):
            if held is not box or (restatement and box.first == bar and not box.is_frame and not self._is_outer(box)):
                break
            kept += 1
        self._close(kept, visit - 1)
        for box in boxes[kept:]:
            if box not in self._opened if box.is_frame else box.first == bar:
                self._put_items(box.before, visit, None if box.is_frame else restatement)
            indent = indent_of(box.element) if self._open else ""
            self._put(indent + self._copies.between_bars(box, self._tags[box][0], visit))
            self._put_items(box.head, visit, None)
            self._open.append(box)
            self._opened.add(box)

    def _is_outer(self, box: Box) -> bool:
        """Whether a section only wraps its whole movement, so that a return to its start need not begin it anew."""
        written = self._piece.layout.bars[box.first]
        spans_movement = (box.first, box.last) == (written.movement.first, written.movement.last)
        return spans_movement and not box.before and not box.as_section and name_of(box.element) == "section"

    def _close(self, kept: int, visit: int) -> None:
        while len(self._open) > kept:
            box = self._open.pop()
            if box not in self._closed if box.is_frame else box.last == self._path.bars[visit]:
                self._put_items(box.tail, visit, None)
            self._closed.add(box)
            self._put(indent_of(box.element) + self._tags[box][1])

    def _put_items(self, items: Iterable[Element], visit: int, restatement: Restatement | None) -> None:
        for item in items:
            if self._items[item] and not (restatement and restatement.is_unchanged and name_of(item) in DEFINITIONS):
                self._put(indent_of(item) + self._copies.between_bars(item, self._items[item], visit))

    def _put(self, text: str) -> None:
        self._size += len(text)
        refuse_large_result(self._size)
        self._written.append(text)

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
