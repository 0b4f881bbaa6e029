"""Cut a page across into strips: one for each system with all that belongs to it, and the matter above and below."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.lyrics import Line, is_chord, lyrics_of
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.staves import Staff
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.writing.seams import MARGIN, Known, find_seam, lines_of

_EDGE = 0.06  # of a page, at its head and its foot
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
    """A page cut into strips."""

    above: Sequence[Strip]  # each a line of text, or the like
    systems: dict[System, Strip]
    below: Sequence[Strip]


def cut_page(page: Page, signs: dict[System, list[Box]]) -> PageStrips:
    """`signs` gives the ink that is known to belong to each system."""
    boxes = _ink_of(page)
    lyrics = lyrics_of(page)
    known = [Known(system, _belongings(system, page, signs, lyrics)) for system in page.systems]
    cores = [each.box for each in known]
    lines = lines_of(boxes)
    top = _reach_up(cores[0].top, page.systems[0], [line for line in lines if line.top < cores[0].top], page)
    bottom = _reach_down(
        cores[-1].bottom, page.systems[-1], [line for line in lines if line.bottom > cores[-1].bottom], page
    )
    strips = [Strip(page, top, bottom)]
    for upper, lower in pairwise(known):
        seam, last = find_seam(upper, lower, boxes), strips.pop()
        strips.append(Strip(page, last.top, seam.top, [*last.own, *seam.hanging], [*last.foreign, *seam.rising]))
        strips.append(Strip(page, seam.bottom, last.bottom, seam.rising, seam.hanging))
    for number in _page_numbers(page):  # one may stand level with the top of a system
        strips = [
            each._replace(foreign=[*each.foreign, number]) if each.band.meets(number) else each for each in strips
        ]
    above = [Strip(page, line.top, line.bottom) for line in lines if line.bottom <= top]
    below = [Strip(page, line.top, line.bottom) for line in lines if line.top >= bottom]
    return PageStrips(above, dict(zip(page.systems, strips, strict=True)), below)


def _page_numbers(page: Page) -> list[Box]:
    first, last = page.systems[0], page.systems[-1]
    top, bottom = first.box.top - 4 * first.space, last.box.bottom + 4 * last.space
    edge = page.ink.page.grown(0, -_EDGE * page.ink.page.height)
    numbers = [each.box for each in page.phrases if each.text == str(page.number + 1) and page.number]
    return [box for box in numbers if box.y < min(top, edge.top) or box.y > max(bottom, edge.bottom)]


def _ink_of(page: Page) -> list[Box]:
    """Words are whole, and a frame or background is left out: it would tie the whole page together."""
    tallest = max(system.box.height + 2 * _FURTHEST * system.space for system in page.systems)
    boxes = (*page.ink.boxes(), *(phrase.box for phrase in page.phrases))
    tallest = max(tallest, 0.6 * page.ink.page.height)
    return [box.grown(0, MARGIN) for box in boxes if box.height < tallest]


def _belongings(
    system: System, page: Page, signs: dict[System, list[Box]], lyrics: dict[Staff, list[Line]]
) -> list[Box]:
    """The signs, lyrics and chord symbols of a system, which may all lie nearer to another."""
    sung = [phrase.box for line in lyrics.get(system.staves[-1], ()) for phrase in line]
    reach = Box(system.box.left, system.box.top - 7 * system.space, system.box.right, system.box.top)
    chords = [each.box for each in page.phrases if reach.holds(each.box.x, each.box.y) and is_chord(each.text)]
    taken = [phrase.box for lines in lyrics.values() for line in lines for phrase in line]
    taken += [box for boxes in signs.values() for box in boxes]
    words = [box for box in _words_beside(system, page) if not any(map(box.meets, taken))]
    return [*signs.get(system, ()), *sung, *(chords if len(chords) > 1 else ()), *words]


def _words_beside(system: System, page: Page) -> list[Box]:
    """The words that lie close to a system, and at least half as far again from any other."""
    close = system.box.grown(system.space, _CLOSE * system.space)
    near = [each.box for each in page.phrases if close.meets(each.box) and not system.box.meets(each.box)]
    others = [other for other in page.systems if other is not system]
    return [box for box in near if all(_gap(box, other) > 1.5 * _gap(box, system) for other in others)]


def _gap(box: Box, system: System) -> float:
    return max(system.box.top - box.bottom, box.top - system.box.bottom)


def _reach_up(top: float, system: System, lines: Sequence[Box], page: Page) -> float:
    """The top of what belongs to a page's first system, below any heading."""
    space = system.space
    for line in reversed(lines):
        is_apart = top - line.bottom > _CLOSE * space or system.box.top - line.bottom > _FURTHEST * space
        if line.bottom < top and (is_apart or _is_heading(line, system, page)):
            break
        top = line.top
    return top


def _is_heading(line: Box, system: System, page: Page) -> bool:
    """Whether a line is a title, a composer's name or a page number, which no system takes with it."""
    space, middle, staves = system.space, page.ink.page.x, system.box
    phrases = [each for each in page.phrases if line.holds(each.box.x, each.box.y)]
    if abs(line.x - middle) < 2 * space and line.width < 0.7 * staves.width:
        return True
    if line.bottom > staves.top - 4 * space:
        return False
    has_title = any(abs(each.box.x - middle) < 2 * space and each.size > 3 * space for each in phrases)
    is_number = len(phrases) == 1 and phrases[0].text.isdecimal() and line.bottom < staves.top - 6 * space
    return has_title or is_number or line.left > staves.right - staves.width / 3


def _reach_down(bottom: float, system: System, lines: Sequence[Box], page: Page) -> float:
    for line in lines:
        is_centred = abs(line.x - page.ink.page.x) < 2 * system.space
        if line.top > bottom and is_centred and line.bottom > (1 - _EDGE) * page.ink.page.height:
            break
        if line.top > min(bottom + _CLOSE * system.space, max(bottom, system.box.bottom + _FURTHEST * system.space)):
            break
        bottom = line.bottom
    return bottom
