"""Find the staves of a page, and which of them are played together."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.geometry import Box

# In points, since no staff space is known yet.
_SAME_LEVEL, _TOUCHING, _SAME_END = 0.2, 1.0, 5.0
_THICKEST_LINE, _SHORTEST_LINE = 1.6, 20
_LEAST_SPACE, _MOST_SPACE = 1.5, 20
_LOOK_AHEAD = 24  # lines that may lie between two of one staff, beside it on the page


class Staff(NamedTuple):
    """`top` and `bottom` are the middles of its outer lines."""

    left: float
    top: float
    right: float
    bottom: float
    lines: int
    thickness: float

    @property
    def space(self) -> float:
        return (self.bottom - self.top) / (self.lines - 1)

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)


def find_staves(ink: Ink) -> list[Staff]:
    """Four to seven evenly spaced lines with the same ends, from the top of the page down."""
    lines = [each for each in joined_lines(ink.horizontals) if each.width >= _SHORTEST_LINE]
    staves, used = [], set()
    for first in range(len(lines)):
        if first in used:
            continue
        run = _even_run(lines, first)
        if staff := _staff_of([lines[index] for index in run]):
            staves.append(staff)
            used.update(run)
    usual = max(staves, key=lambda staff: staff.right - staff.left).space if staves else 0
    return [staff for staff in staves if staff.space > usual / 2]  # the beams of grace notes may look like one


def joined_lines(horizontals: Iterable[Box]) -> list[Box]:
    """The thin level lines, from the top down. Pieces that touch are one: many engravers draw a staff bar by bar."""
    thin = sorted(((top + bottom) / 2, left, right, bottom - top) for left, top, right, bottom in horizontals)
    levels: list[list[tuple[float, float, float, float]]] = []
    for y, left, right, thickness in thin:
        if thickness > _THICKEST_LINE:
            continue
        if not levels or y - levels[-1][0][2] > _SAME_LEVEL:
            levels.append([])
        levels[-1].append((left, right, y, thickness))
    return [line for level in levels for line in _joined_pieces(sorted(level))]


def _joined_pieces(pieces: Sequence[tuple[float, float, float, float]]) -> Iterator[Box]:
    start, stop, y, thickness = pieces[0]
    for piece in pieces[1:]:
        if piece[0] > stop + _TOUCHING:
            yield Box(start, y - thickness / 2, stop, y + thickness / 2)
            start, stop, y, thickness = piece
        elif piece[1] > stop:
            stop = piece[1]
    yield Box(start, y - thickness / 2, stop, y + thickness / 2)


def _even_run(lines: Sequence[Box], first: int) -> list[int]:
    run, top, space = [first], lines[first], 0.0
    while True:
        last = lines[run[-1]]
        ahead = range(run[-1] + 1, min(run[-1] + _LOOK_AHEAD, len(lines)))
        below = next((index for index in ahead if _lies_under(lines[index], last, top)), None)
        if below is None:
            return run
        gap = lines[below].y - last.y
        if gap > _MOST_SPACE or (space and abs(gap - space) > 0.12 * space):
            return run
        run.append(below)
        space = space or gap


def _lies_under(line: Box, last: Box, top: Box) -> bool:
    has_same_ends = abs(line.left - top.left) < _SAME_END and abs(line.right - top.right) < _SAME_END
    return has_same_ends and line.top - last.top > _LEAST_SPACE


def _staff_of(lines: Sequence[Box]) -> Staff | None:
    if not 4 <= len(lines) <= 7:
        return None
    middle = len(lines) // 2  # the tip of a bracket may lengthen an outer line
    staff = Staff(lines[middle].left, lines[0].y, lines[middle].right, lines[-1].y, len(lines), lines[middle].height)
    # Ledger lines and the grids of guitar chords are short, and beams are thick.
    is_long = staff.right - staff.left > (7 if staff.lines == 5 else 14) * staff.space
    return staff if is_long and staff.thickness < 0.33 * staff.space else None


def group_staves(staves: Sequence[Staff], ink: Ink) -> list[list[Staff]]:
    """The staves that are played together: a line, bracket or brace joins them."""
    least = 2 * min((staff.space for staff in staves), default=0)
    lines = [box for box in ink.verticals if box.bottom - box.top > least]
    braces = [box for box in (*ink.shapes, *(glyph.box for glyph in ink.glyphs)) if box[3] - box[1] > 4 * least]
    groups: list[list[Staff]] = []
    for staff in staves:
        above = next((group for group in reversed(groups) if _overlap(group[-1], staff)), None)
        if above and _are_joined(above[-1], staff, lines, braces):
            above.append(staff)
        else:
            groups.append([staff])
    return groups


def _overlap(upper: Staff, lower: Staff) -> bool:
    return upper.left < lower.right and lower.left < upper.right


def _are_joined(upper: Staff, lower: Staff, lines: Sequence[Box], braces: Sequence[Box]) -> bool:
    space = upper.space
    top, bottom = upper.bottom + 0.3 * space, lower.top - 0.3 * space
    reach = Box(max(upper.left, lower.left) - 3 * space, top, min(upper.right, lower.right) + space, bottom)
    if any(box.top <= top and box.bottom >= bottom and reach.left < box.left < reach.right for box in lines):
        return True
    beside = [box for box in braces if lower.left - 3 * space < box.right < lower.left + space]
    return any(box.top <= top and box.bottom >= bottom and box.width < 4 * space for box in beside)
