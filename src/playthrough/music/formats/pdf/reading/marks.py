"""The marks on and near one staff, for quick look-up by their place along it."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple

from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.staves import Staff

_LEDGER_REACH = 5  # spaces above and below the staff
_ACCIDENTALS = range(0xE260, 0xE460)  # in SMuFL
_top = attrgetter("top")


class PageMarks:
    """Glyphs and shapes alike: a notehead is one or the other, by engraver."""

    def __init__(self, ink: Ink) -> None:
        self._marks = sorted([*ink.shapes, *(glyph.box for glyph in ink.glyphs)], key=_top)
        self._named = sorted((glyph.box for glyph in ink.glyphs if _is_note_or_rest(glyph.code)), key=_top)
        self._accidentals = {glyph.box for glyph in ink.glyphs if glyph.code in _ACCIDENTALS}
        self._verticals, self._horizontals = sorted(ink.verticals, key=_top), sorted(ink.horizontals, key=_top)
        self._tallest = max((box.bottom - box.top for box in ink.verticals), default=0)

    def near(self, staff: Staff, space: float) -> "StaffMarks":
        top, bottom = staff.top - _LEDGER_REACH * space, staff.bottom + _LEDGER_REACH * space
        above = staff.top - space
        verticals = [
            box for box in _from_to(self._verticals, above - self._tallest, staff.bottom + space) if box.bottom > above
        ]
        marks, named = (sorted(_from_to(boxes, top, bottom)) for boxes in (self._marks, self._named))
        return StaffMarks(
            staff, space, marks, named, sorted(verticals), _from_to(self._horizontals, top, bottom), self._accidentals
        )


class StaffMarks(NamedTuple):
    """Each sequence is in order from left to right."""

    staff: Staff
    space: float  # of the notes, which on tablature is not that of the lines
    marks: Sequence[Box]
    named: Sequence[Box]  # those that their font calls a note or a rest
    verticals: Sequence[Box]
    horizontals: Collection[Box]
    accidentals: Collection[Box]  # by their font

    def starting(self, left: float, right: float) -> Sequence[Box]:
        """The marks whose left edge lies between two points."""
        return starting(self.marks, left, right)

    def on_staff(self, left: float, right: float) -> list[Box]:
        top, bottom = self.staff.top, self.staff.bottom
        return [box for box in self.starting(left, right) if box.bottom > top and box.top < bottom]

    def is_notehead(self, box: Box) -> bool:
        """Some fonts have one glyph for head and stem together."""
        width, height = (box.right - box.left) / self.space, (box.bottom - box.top) / self.space
        has_own_stem = 1.1 < width < 2.3 and 3.6 < height < 4.6 and box not in self.accidentals
        return has_own_stem or (0.95 <= width <= 2.3 and 0.8 <= height <= 1.5 and width > 0.9 * height)


def starting(boxes: Sequence[Box], left: float, right: float) -> Sequence[Box]:
    """Of sorted boxes, those whose left edge lies between two points."""
    return boxes[bisect_left(boxes, (left,)) : bisect_left(boxes, (right,))]


def _is_note_or_rest(code: int) -> bool:
    """By SMuFL: noteheads and slashes; then rests and bar repeats."""
    return 0xE0A0 <= code <= 0xE10A or 0xE4E0 <= code <= 0xE50F


def _from_to(boxes: list[Box], top: float, bottom: float) -> list[Box]:
    return boxes[bisect_left(boxes, top, key=_top) : bisect_right(boxes, bottom, key=_top)]
