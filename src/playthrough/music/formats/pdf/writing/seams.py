"""Where to part two systems, so that no word, slur or note is sliced."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around, touching
from playthrough.music.formats.pdf.reading.systems import System

MARGIN = 1.0  # points above and below the ink, for the widths of lines
_WIDE = 5  # staff spaces of blank, after which anything is the heading of the next system
_TRIALS = 20


class Known(NamedTuple):
    """A system, and the ink outside its staves that is known to be its own."""

    system: System
    belongings: Sequence[Box]

    @property
    def box(self) -> Box:
        return around((self.system.box, *self.belongings))


class Seam(NamedTuple):
    """The upper system ends at `top`, and the lower begins at `bottom`. Where they interlock, those are one."""

    top: float
    bottom: float
    hanging: Sequence[Box] = ()  # ink of the upper system that reaches below the seam
    rising: Sequence[Box] = ()


def lines_of(boxes: Sequence[Box]) -> list[Box]:
    """The ink between one blank row and the next, from the top down."""
    lines: list[list[Box]] = []
    reach = 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        if not lines or box.top > reach:
            lines.append([])
        lines[-1].append(box)
        reach = max(reach, box.bottom)
    return [around(line) for line in lines]


def find_seam(upper: Known, lower: Known, ink: Sequence[Box]) -> Seam:
    """At the best blank row if there is one, and otherwise round the ink."""
    floor, ceiling = upper.system.box.bottom, lower.system.box.top
    between = [box for box in ink if box.bottom > floor and box.top < ceiling]
    return _blank_seam(upper, lower, between) or _seam_round_ink(upper, lower, between)


def _blank_seam(upper: Known, lower: Known, between: Sequence[Box]) -> Seam | None:
    highest, lowest = upper.box.bottom, lower.box.top
    blanks = [Seam(one.bottom, other.top) for one, other in pairwise(lines_of(between))]
    blanks = [blank for blank in blanks if blank.top >= highest and blank.bottom <= lowest]
    if wide := [blank for blank in blanks if blank.bottom - blank.top > _WIDE * upper.system.space]:
        return wide[0]
    middle = (highest + lowest) / 2

    def merit(blank: Seam) -> float:
        return blank.bottom - blank.top - 0.15 * abs((blank.top + blank.bottom) / 2 - middle)

    return max(blanks, key=merit, default=None)


def _seam_round_ink(upper: Known, lower: Known, between: Sequence[Box]) -> Seam:
    """Along the row that crosses least, with a detour for whatever hangs below it or rises above it."""
    floor, ceiling = upper.system.box.bottom, lower.system.box.top
    first, last = sorted((max(upper.box.bottom, floor + 2), min(lower.box.top, ceiling - 2)))
    rows = [first + (last - first) * step / _TRIALS for step in range(_TRIALS + 1)]
    y = min(rows, key=lambda y: sum(box.width for box in between if box.top < y < box.bottom))
    owned = list(_owners(upper, lower, [box.grown(0, -MARGIN) for box in between], y))
    hanging = [_part(box, y - MARGIN, box.bottom) for box, is_upper in owned if is_upper and box.bottom > y - MARGIN]
    rising = [_part(box, box.top, y + MARGIN) for box, is_upper in owned if not is_upper and box.top < y + MARGIN]
    return Seam(y, y, hanging, rising)


def _owners(upper: Known, lower: Known, ink: Sequence[Box], y: float) -> Iterator[tuple[Box, bool]]:
    """The figures between two systems, and whether each is the upper system's: a stem goes with its beam."""
    floor, ceiling = upper.system.box.bottom, lower.system.box.top
    yield from ((box, True) for box in upper.belongings)
    yield from ((box, False) for box in lower.belongings)
    known = [box.grown(0.1, 0.1) for box in (*upper.belongings, *lower.belongings) if floor < box.y < ceiling]
    rest = [box for box in ink if not any(each.encloses(box) for each in known)]
    for figure in touching(rest):
        joins_both = figure.top <= floor and figure.bottom >= ceiling
        for box in [each for each in rest if figure.encloses(each)] if joins_both else [figure]:
            if box.top < y < box.bottom:  # the seam runs through it, so it goes with the nearer system
                yield box, box.top - floor < ceiling - box.bottom
            else:
                yield box, box.y < y


def _part(box: Box, top: float, bottom: float) -> Box:
    return Box(box.left, max(top, box.top), box.right, min(bottom, box.bottom)).grown(0.3, 0.3)
