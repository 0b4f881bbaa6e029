"""Changes to bars, gathered first and made on copies. A bar is serialised once for each set of changes."""

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from itertools import takewhile
from typing import Literal, NamedTuple

from lxml import etree

from playthrough.music.cuts.pass_words import Wordings
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import ZERO, child, spelt
from playthrough.music.formats.xml import Element, insert, remove
from playthrough.music.order import PlayOrder

_IDENTITY = ("eid", "lid", "linked", "linkedMain", "linkedTo")
_HEADERS = {"Clef": 0, "KeySig": 1, "TimeSig": 2, "Ambitus": 3}


class Edit(NamedTuple):
    """`first` and `last` add to the bar's first voice. A target is an element of the source."""

    action: Literal["before", "into", "top", "first", "last", "drop"]
    target: Element | None = None
    markup: str = ""


def markup_of(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)


def bytes_of(element: Element) -> bytes:
    return markup_of(element).encode()  # quicker than libxml2's own encoder


def anew(element: Element, *without: str) -> str:
    """A copy that is a thing of its own: it has no id, and is linked to nothing."""
    new = copy(element)
    etree.strip_elements(new, *_IDENTITY, *without)
    return markup_of(new)


class Edits:
    """`report` takes a bar, and what the result loses there."""

    def __init__(self, clock: Clock, order: PlayOrder, report: Callable[[int, str], None]) -> None:
        self.clock, self.sheet, self.order, self.report = clock, clock.sheet, order, report
        self.wordings = Wordings(order)
        self._always: list[dict[int, list[Edit]]] = [{} for _ in self.sheet.staves]  # by staff and bar
        self._once: list[dict[int, list[Edit]]] = [{} for _ in self.sheet.staves]  # by staff and visit
        self._at_end: set[tuple[int, int]] = set()

    def always(self, found: Found, *edits: Edit) -> None:
        self._always[found.staff].setdefault(found.bar, []).extend(edits)

    def drop(self, found: Found) -> None:
        self.always(found, Edit("drop", found.element))

    def once(self, staff: int, visit: int, *edits: Edit) -> None:
        self._once[staff].setdefault(visit, []).extend(edits)

    def at_end(self, staff: int, visit: int, markup: str) -> None:
        """Add something at the closing barline, even if the first voice stops short of it."""
        if (staff, visit) not in self._at_end:
            self._at_end.add((staff, visit))
            if move := self._move_to_end(staff, self.order.bars[visit]):
                self.once(staff, visit, Edit("last", None, move))
        self.once(staff, visit, Edit("last", None, markup))

    def _move_to_end(self, staff: int, bar: int) -> str:
        sheet = self.sheet
        if sheet.flat:
            return f"<tick>{sheet.tick(bar + 1)}</tick>"
        ends: list[Fraction] = [event.end for event in self.clock.events(staff, bar).values() if event.voice == 0]
        short = sheet.length(bar) - (ends[-1] if ends else ZERO)
        return f"<location><fractions>{spelt(short)}</fractions></location>" if short else ""

    def bars(self, staff: int) -> list[bytes]:
        """The markup of one staff, visit by visit."""
        measures, result = self.sheet.bars[staff], []
        always, once = self._always[staff], self._once[staff]
        known: dict[object, bytes] = {}
        for visit, bar in enumerate(self.order.bars):
            key = (bar, *once[visit]) if visit in once else bar
            if (markup := known.get(key)) is None:
                measure = measures[bar]
                if bar in always or visit in once:
                    measure = _edited(measure, (*always.get(bar, ()), *once.get(visit, ())), self.sheet.flat)
                markup = known[key] = bytes_of(measure)
            result.append(markup)
        return result


def _edited(measure: Element, edits: tuple[Edit, ...], flat: bool) -> Element:
    result = copy(measure)  # deep in lxml, and quicker than deepcopy
    twins = {measure: result}
    targets = [result if edit.target is None else _twin(edit.target, twins) for edit in edits]
    for (action, _, markup), target in zip(edits, targets, strict=True):
        if action != "drop":
            new = etree.fromstring(markup)
            insert(*_place(action, target, new, flat), new)
    for edit, target in zip(edits, targets, strict=True):
        if edit.action == "drop":
            remove(target)
    return result


def _twin(element: Element, twins: dict[Element, Element]) -> Element:
    if element not in twins and (parent := element.getparent()) is not None:
        twins.update(zip(parent, _twin(parent, twins), strict=True))
    return twins[element]


def _place(action: str, target: Element, new: Element, flat: bool) -> tuple[Element, int]:
    if action == "before" and (parent := target.getparent()) is not None:
        return parent, parent.index(target)
    if action == "top":
        return target, 0
    if action in ("first", "last") and not flat:
        voice = child(target, "voice")
        target = etree.SubElement(target, "voice") if voice is None else voice
    if action != "first":
        return target, len(target)
    rank = _HEADERS.get(str(new.tag), len(_HEADERS))
    return target, sum(1 for _ in takewhile(lambda each: _HEADERS.get(str(each.tag), rank) < rank, target))
