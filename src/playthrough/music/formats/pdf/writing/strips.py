"""Cut a page across into strips: one for each system with all that belongs to it, and the matter above and below."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around, touching
from playthrough.music.formats.pdf.reading.lyrics import is_chord, lyrics_of
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.systems import System

_MARGIN = 1.0  # points round the ink, for the widths of lines
# In staff spaces.
_CLOSE, _FURTHEST = 2.5, 11


class Strip(NamedTuple):
    """Where two systems interlock, some ink of a strip lies beyond its edge, and some of its neighbour's within."""

    page: Page
    top: float
    bottom: float
    own: Sequence[Box] = ()
    foreign: Sequence[Box] = ()

    @property
    def band(self) -> Box:
        return Box(0, self.top, self.page.ink.page.right, self.bottom)

    @property
    def box(self) -> Box:
        return around((self.band, *self.own))


class PageStrips(NamedTuple):
    above: Sequence[Strip]  # each a line of text, or the like
    systems: dict[System, Strip]
    below: Sequence[Strip]


def cut_page(page: Page, signs: dict[System, list[Box]]) -> PageStrips:
    """`signs` gives the ink that is known to belong to each system."""
    boxes = _ink_of(page)
    cores = [_core(system, page, signs.get(system, [])) for system in page.systems]
    lines = _lines(boxes)
    top = _reach_up(cores[0].top, page.systems[0], [line for line in lines if line.top < cores[0].top], page)
    bottom = _reach_down(cores[-1].bottom, page.systems[-1], [line for line in lines if line.bottom > cores[-1].bottom])
    strips = [Strip(page, top, bottom)]
    for (upper, lower), systems in zip(pairwise(cores), pairwise(page.systems), strict=True):
        strips[-1:] = _parted(strips[-1], upper, lower, systems, boxes)
    above = [Strip(page, line.top, line.bottom) for line in lines if line.bottom <= top]
    below = [Strip(page, line.top, line.bottom) for line in lines if line.top >= bottom]
    return PageStrips(above, dict(zip(page.systems, strips, strict=True)), below)


def _ink_of(page: Page) -> list[Box]:
    """Words are whole, and a frame or background is left out: it would tie the whole page together."""
    tallest = max(system.box.height + 2 * _FURTHEST * system.space for system in page.systems)
    boxes = (*page.ink.boxes(), *(phrase.box for phrase in page.phrases))
    return [box.grown(0, _MARGIN) for box in boxes if box.height < tallest or box in page.ink.images[1:]]


def _core(system: System, page: Page, signs: Sequence[Box]) -> Box:
    """A system with its signs, its lyrics and its chord symbols, which may all lie nearer to another."""
    lyrics = [phrase.box for line in lyrics_of(page).get(system.staves[-1], ()) for phrase in line]
    reach = Box(system.box.left, system.box.top - 7 * system.space, system.box.right, system.box.top)
    chords = [each.box for each in page.phrases if reach.holds(each.box.x, each.box.y) and is_chord(each.text)]
    return around((system.box, *signs, *lyrics, *(chords if len(chords) > 1 else ())))


def _lines(boxes: Sequence[Box]) -> list[Box]:
    """The ink between one blank row and the next, from the top down."""
    lines: list[list[Box]] = []
    reach = 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        if not lines or box.top > reach:
            lines.append([])
        lines[-1].append(box)
        reach = max(reach, box.bottom)
    return [around(line) for line in lines]


def _reach_up(top: float, system: System, lines: Sequence[Box], page: Page) -> float:
    space = system.space
    for line in reversed(lines):
        is_centred = abs(line.x - page.ink.page.x) < 2 * space and line.width < 0.7 * system.box.width
        is_apart = top - line.bottom > _CLOSE * space or system.box.top - line.bottom > _FURTHEST * space
        is_in_margin = line.bottom < system.box.top - 4 * space and line.left > system.box.right - 6 * space
        if line.bottom < top and (is_apart or is_centred or is_in_margin):
            break
        top = line.top
    return top


def _reach_down(bottom: float, system: System, lines: Sequence[Box]) -> float:
    for line in lines:
        if line.top > min(bottom + _CLOSE * system.space, max(bottom, system.box.bottom + _FURTHEST * system.space)):
            break
        bottom = line.bottom
    return bottom


def _parted(strip: Strip, upper: Box, lower: Box, systems: tuple[System, System], boxes: Sequence[Box]) -> list[Strip]:
    """A strip cut in two between two systems: at the widest blank if there is one, or else round the ink."""
    floor, ceiling = systems[0].box.bottom, systems[1].box.top
    between = [box for box in boxes if box.bottom > floor and box.top < ceiling]
    blanks = [(one.bottom, other.top) for one, other in pairwise(_lines(between))]
    if clear := [(top, bottom) for top, bottom in blanks if top >= upper.bottom and bottom <= lower.top]:
        top, bottom = max(clear, key=lambda blank: _merit(blank[0], blank[1], upper, lower, systems[0].space))
        return [strip._replace(bottom=top), Strip(strip.page, bottom, strip.bottom)]
    figures = touching(box.grown(0, -_MARGIN) for box in between if box.top > floor - 1.5 or box.bottom < ceiling + 1.5)
    first, last = sorted((max(upper.bottom, floor + 2), min(lower.top, ceiling - 2)))
    rows = [first + (last - first) * step / 20 for step in range(21)]
    y = min(rows, key=lambda y: sum(box.width for box in between if box.top < y < box.bottom))
    crossing = [box for box in figures if box.top < y < box.bottom and box.height < ceiling - floor]
    ups = [_beyond(box, y, box.bottom) for box in crossing if box.top - floor < ceiling - box.bottom]
    downs = [_beyond(box, box.top, y) for box in crossing if box.top - floor >= ceiling - box.bottom]
    above = strip._replace(bottom=y, own=[*strip.own, *ups], foreign=[*strip.foreign, *downs])
    return [above, Strip(strip.page, y, strip.bottom, downs, ups)]


def _merit(top: float, bottom: float, upper: Box, lower: Box, space: float) -> float:
    """Wide blanks are best. What stands well clear of the upper system is the heading of the lower."""
    if bottom - top > 2 * _CLOSE * space:
        return 1000 * space - top + upper.bottom
    return bottom - top - 0.15 * abs((top + bottom) - (upper.bottom + lower.top)) / 2


def _beyond(box: Box, top: float, bottom: float) -> Box:
    return Box(box.left - 0.3, top - 0.3, box.right + 0.3, bottom + 0.3)
