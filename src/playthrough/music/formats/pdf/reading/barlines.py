"""Tell barlines from stems, and find their repeat dots."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.marks import StaffMarks

Style = Literal["plain", "double", "final"]

# In staff spaces.
_ON_LINE = 0.26  # how far a barline may stop from an outer line
_ONE_BARLINE = 1.1  # the widest gap between the strokes of one barline
_THICK = 0.33
_DOT_REACH = 1.3


class Barline(NamedTuple):
    """The strokes and repeat dots that make one barline of a system."""

    box: Box
    strokes: Sequence[Box]
    heavy: Sequence[Box]  # the thick ones among them
    dots_before: Sequence[Box]
    dots_after: Sequence[Box]
    doubt: str = ""

    @property
    def style(self) -> Style:
        if self.heavy and self.heavy[-1] == self.strokes[-1]:
            return "final"
        return "double" if len(self.strokes) > 1 else "plain"

    @property
    def lacks_dots(self) -> bool:
        """Whether it is thick and then thin, as only a start repeat is, but has no dots after it."""
        return self.strokes[0] in self.heavy and self.strokes[-1] not in self.heavy and not self.dots_after


class _Stroke(NamedTuple):
    """An upright line on one staff that may be part of a barline."""

    box: Box
    staff: int


def find_barlines(staves: Sequence[StaffMarks]) -> list[Barline]:
    """The barlines of staves that are played together, from left to right."""
    space = min(each.space for each in staves)
    groups: list[list[_Stroke]] = []
    right = 0.0
    for stroke in sorted(stroke for number in range(len(staves)) for stroke in _strokes_on(staves, number)):
        if not groups or stroke.box.left - right > _ONE_BARLINE * space:
            groups.append([])
        groups[-1].append(stroke)
        right = max(right, stroke.box.right)
    return [barline for group in groups if (barline := _barline_of(group, staves, space))]


def _strokes_on(staves: Sequence[StaffMarks], number: int) -> Iterator[_Stroke]:
    """The lines that cross a staff, or join it to the next, and stop on outer lines with no notehead there."""
    marks = staves[number]
    staff, slack = marks.staff, _ON_LINE * marks.space
    tops, bottoms = [each.staff.top for each in staves], [each.staff.bottom for each in staves]
    uprights = marks.verticals
    if len(staves) == 1:
        uprights = [box for box in uprights if abs(box.top - staff.top) < slack > abs(box.bottom - staff.bottom)]
    for box in uprights:
        if box.width > marks.space or not _meets(box, marks):
            continue
        first, last = _line_at(box.top, tops, bottoms, slack), _line_at(box.bottom, bottoms, tops, slack)
        if first is None or last is None or box.height < 1.5 * marks.space:
            continue
        if not _has_head(staves[first], box, box.top) and not _has_head(staves[last], box, box.bottom):
            yield _Stroke(box, number)


def _line_at(y: float, outer: Sequence[float], inner: Sequence[float], slack: float) -> int | None:
    """The staff that has an outer line at this height."""
    for number, (one, other) in enumerate(zip(outer, inner, strict=True)):
        if abs(y - one) < slack or abs(y - other) < slack:
            return number
    return None


def _has_head(marks: StaffMarks, line: Box, end: float) -> bool:
    """Whether a notehead or a slash hangs on this end of a line, which is then a stem."""
    space = marks.space
    if line.width > _THICK * space:
        return False
    for box in marks.starting(line.left - 2.4 * space, line.right + 0.1 * space):
        touches = box.left < line.right + 0.04 * space and box.right > line.left - 0.04 * space
        if not touches or min(abs(box.left - line.x), abs(box.right - line.x)) > 0.25 * space:
            continue
        width, height = box.width / space, box.height / space
        if 0.7 < width < 2.4 and 0.6 < height < 2.4 and abs(end - box.y) < box.height / 2 + 0.05 * space:
            return True
    return False


def _meets(upright: Box, marks: StaffMarks) -> bool:
    """Whether a line crosses a staff, or begins or ends on its outer line."""
    staff, slack = marks.staff, _ON_LINE * marks.space
    if not staff.left - slack < upright.x < staff.right + 3 * slack:
        return False
    crosses = upright.top < staff.top + slack and upright.bottom > staff.bottom - slack
    return crosses or abs(upright.top - staff.bottom) < slack or abs(upright.bottom - staff.top) < slack


def _barline_of(group: Sequence[_Stroke], staves: Sequence[StaffMarks], space: float) -> Barline | None:
    box = around(stroke.box for stroke in group)
    present = [each for each in staves if each.staff.left - space < box.x < each.staff.right + space]
    crossed = len({stroke.staff for stroke in group})
    if 2 * crossed <= len(present):
        return None
    strokes = _merged([stroke.box for stroke in group], space)
    heavy = [stroke for stroke in strokes if stroke.width > _THICK * space]
    is_plain = len(strokes) == 1 and not heavy
    before, stray_before = _dots_between(present, box.left - _DOT_REACH * space, box.left + 0.1 * space, is_plain)
    after, stray_after = _dots_between(present, box.right - 0.1 * space, box.right + _DOT_REACH * space, is_plain)
    doubt = ""
    if (stray_before or stray_after) and not is_plain:
        doubt = "this barline has repeat dots on only some of the staves, and is read as no repeat"
    elif crossed < len(present) - 1:
        doubt = "this barline crosses only some of the staves"
    return Barline(box, strokes, heavy, before, after, doubt)


def _dots_between(staves: Sequence[StaffMarks], left: float, right: float, is_plain: bool) -> tuple[list[Box], bool]:
    """The repeat dots on one side of a barline, and whether there are dots that make no repeat."""
    found = [_dots(each, left, right) for each in staves]
    dots = _repeat_dots(found, is_plain=is_plain)
    return dots, any(found) and not dots


def _repeat_dots(by_staff: Sequence[Sequence[Box]], *, is_plain: bool) -> list[Box]:
    """Beside a plain barline two dots are more likely those of a chord, unless every staff has them."""
    dotted = sum(map(bool, by_staff))
    is_repeat = dotted == len(by_staff) > 1 if is_plain else 2 * dotted >= len(by_staff)
    return [dot for dots in by_staff for dot in dots] if is_repeat else []


def _merged(strokes: Sequence[Box], space: float) -> list[Box]:
    """Strokes that overlap are one: a thick line may be drawn as several, and each staff may have its own."""
    merged = [strokes[0]]
    for stroke in strokes[1:]:
        if stroke.left <= merged[-1].right + 0.06 * space:
            merged[-1] = around((merged[-1], stroke))
        else:
            merged.append(stroke)
    return merged


def _dots(marks: StaffMarks, left: float, right: float) -> list[Box]:
    """The two dots of a repeat sign, one on each side of the staff's middle. They may be one mark."""
    space, staff = marks.space, marks.staff
    middle = (staff.top + staff.bottom) / 2
    near = marks.starting(left - 0.7 * space, right)
    narrow = [box for box in near if 0.22 * space < box.width < 0.8 * space and left < box.x < right]
    for box in narrow:
        if 1.2 * space < box.height < 1.8 * space and abs(box.y - middle) < 0.15 * space:
            return [box]
    dots = [box for box in narrow if abs(box.height - box.width) < 0.15 * space]
    for upper, lower in product(dots, dots):
        apart = (lower.y - upper.y) / staff.space
        is_spaced = 0.7 < apart < 1.3 or (staff.lines != 5 and 1.7 < apart < 2.3)
        if is_spaced and abs(upper.x - lower.x) < 0.15 * space and abs((upper.y + lower.y) / 2 - middle) < 0.4 * space:
            return [upper, lower]
    return []
