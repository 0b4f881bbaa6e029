"""What a proof draws over the source's pages: every bar and sign that was found, and the route."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.formats.pdf.writing.canvas import BLUE, GREEN, RED, WHITE, Caption, Colour, Patch, text_width
from playthrough.music.formats.pdf.writing.sign_ink import sign_ink
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Problem
from playthrough.music.signs import Heading, Rank, RepeatEnd, Sign, printed

Drawn = Patch | Caption

_SIZE = 6.5  # points
_ORANGE, _GREY = (0.85, 0.45, 0.0), (0.4, 0.4, 0.4)


def overlay(
    layout: Layout, builder: RoadmapBuilder, order: PlayOrder, problems: Sequence[Problem]
) -> list[list[Drawn]]:
    """The things to draw on each page."""
    pages: list[list[Drawn]] = [[] for _ in layout.pages]
    doubted = {problem.bar - 1 for problem in problems}
    for number, bar in enumerate(layout.bars):
        colour = RED if number in doubted else BLUE if order.totals[number] else _GREY
        for span in bar.spans:
            box, name = span.box, order.roadmap.name(number)
            pages[span.system.page] += [Patch(box, colour, 0.15 if number % 2 else 0.07)]
            pages[span.system.page] += _tag(
                name, box.x - text_width(name, _SIZE) / 2, box.top - _SIZE / 2, colour, False
            )
    for system, signs in sign_ink(layout, builder).items():
        pages[system.page] += [Patch(around(sign.boxes).grown(1.5, 1.5), _ORANGE, 0.3) for sign in signs]
    for page, things in _tags(layout, order):
        pages[page] += things
    return pages


def _tags(layout: Layout, order: PlayOrder) -> Iterator[tuple[int, list[Drawn]]]:
    """The names of the signs and the ends of the legs, stacked under the edge of the bar at which they act."""
    wanted: list[tuple[int, bool, str, Colour]] = []
    for mark in order.roadmap.marks:
        if not isinstance(mark.sign, Heading):
            wanted.append((mark.bar, mark.rank >= Rank.TARGET, _named(mark.sign), _ORANGE))
    starts, stops = defaultdict(list), defaultdict(list)
    for number, leg in enumerate(order.legs, 1):
        starts[leg.bars.start].append(str(number))
        stops[leg.bars[-1]].append(str(number + 1) if number < len(order.legs) else "the end")
    wanted += [(bar, True, f"leg {_listed(legs)}", GREEN) for bar, legs in starts.items()]
    wanted += [(bar, False, f"to {_listed(legs)}", GREEN) for bar, legs in stops.items()]
    placed: defaultdict[int, list[Box]] = defaultdict(list)
    for bar, at_start, text, colour in wanted:
        span, width = layout.bars[bar].spans[0 if at_start else -1], text_width(text, _SIZE) + 3
        left = span.start + 1 if at_start else span.cell.right - width - 1
        box = Box(left, span.box.bottom + 2, left + width, span.box.bottom + _SIZE + 4)
        while any(box.meets(other) for other in placed[span.system.page]):
            box = box._replace(top=box.top + _SIZE + 3, bottom=box.bottom + _SIZE + 3)
        placed[span.system.page].append(box)
        yield span.system.page, _tag(text, box.left + 1.5, box.top, colour, is_solid=True)


def _tag(text: str, x: float, top: float, colour: Colour, is_solid: bool) -> list[Drawn]:
    box = Box(x - 1.5, top, x + text_width(text, _SIZE) + 1.5, top + _SIZE + 2)
    ground, ink = (colour, WHITE) if is_solid else (WHITE, colour)
    return [Patch(box, ground, 0.9), Caption(text, x, top + _SIZE, _SIZE, ink)]


def _named(sign: Sign) -> str:
    return f"end repeat, {sign.times} times" if isinstance(sign, RepeatEnd) and sign.times else printed(sign)


def _listed(legs: Sequence[str]) -> str:
    return ", ".join([*legs[:5], "..."] if len(legs) > 6 else legs)
