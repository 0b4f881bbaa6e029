"""A strip broken into lines and placed along them, in any unit: pixels or characters."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

from playthrough.music.maps.content import Arrow, Block, Strip, Tag

_T = TypeVar("_T")


class Placed(NamedTuple):
    """A block of bars, and where it stands on its line."""

    block: Block
    left: float
    right: float


class Span(NamedTuple):
    """The part of a bracket or an arrow that lies on one line."""

    left: float
    right: float
    begins: bool
    ends: bool


class Line(NamedTuple):
    """One line of a map, with what stands above and below it."""

    blocks: Sequence[Placed]
    tags: Sequence[Sequence[tuple[Tag, float]]]  # tiers from the bottom up; each tag with its left edge
    brackets: Sequence[Sequence[tuple[str, Span]]]  # likewise
    lanes: Sequence[tuple[Arrow, Span]]

    @property
    def bars(self) -> range:
        return range(self.blocks[0].block.bars.start, self.blocks[-1].block.bars.stop)


class Measures(NamedTuple):
    """The sizes of one medium."""

    line: float
    least: Callable[[Block], float]
    most: Callable[[Block], float]  # a block grows towards this where its line has room
    tag: Callable[[Tag], float]  # with the gap after it


def lay_out(strip: Strip, measures: Measures) -> list[Line]:
    tags = defaultdict(list)
    for tag in strip.tags:
        tags[tag.bar].append(tag)
    waiting = sorted(strip.brackets, key=lambda each: each.bars.start, reverse=True)
    brackets, lines = [], []
    for blocks in _broken(strip, measures):
        bars = range(blocks[0].bars.start, blocks[-1].bars.stop)
        while waiting and waiting[-1].bars.start < bars.stop:
            brackets.append(waiting.pop())
        brackets = [each for each in brackets if each.bars.stop > bars.start]
        own = strip._replace(tags=[tag for bar in bars for tag in tags.get(bar, ())], brackets=brackets)
        lines.append(_line(_placed(blocks, measures), own, measures))
    return lines


def _line(placed: Sequence[Placed], strip: Strip, measures: Measures) -> Line:
    """One line, from a strip that has only the tags and brackets of that line."""
    edges = {each.block.bars.start: each.left for each in placed} | {placed[-1].block.bars.stop: placed[-1].right}
    bars = range(min(edges), max(edges))
    tags = [_anchored(tag, edges, measures) for tag in strip.tags]
    brackets = [(each.text, span) for each in strip.brackets if (span := _span(each.bars, bars, edges))]
    return Line(
        placed,
        _in_tiers(tags, [(left, left + measures.tag(tag)) for tag, left in tags]),
        _in_tiers(brackets, [(span.left, span.right) for _, span in brackets]),
        [(arrow, span) for arrow in strip.arrows if (span := _span(arrow.bars, bars, edges))],
    )


def _in_tiers(items: Sequence[_T], extents: Sequence[tuple[float, float]]) -> list[list[_T]]:
    return [[items[index] for index in tier] for tier in _tiers(extents)]


def _broken(strip: Strip, measures: Measures) -> Iterator[Sequence[Block]]:
    """Lines of like length, each broken where the route crosses least, so that a repeat stays in one piece."""
    blocks, crossings = strip.blocks, _crossings(strip)
    reach = list(accumulate(map(measures.least, blocks), initial=0.0))
    start = 0
    while (rest := reach[-1] - reach[start]) > measures.line and start < len(blocks) - 1:
        even = reach[start] + rest / (rest // measures.line + 1)
        last = max(bisect_left(reach, reach[start] + measures.line + 1e-6) - 1, start + 1)
        first = min(bisect_left(reach, reach[start] + measures.line * 0.4), last)
        stop = min((crossings[blocks[i].bars.start], abs(reach[i] - even), i) for i in range(first, last + 1))[2]
        yield blocks[start:stop]
        start = stop
    yield blocks[start:]


def _crossings(strip: Strip) -> list[int]:
    """How often the route, its cuts included, passes over each boundary."""
    changes = [0] * (len(strip.order.roadmap) + 2)
    for arrow in strip.arrows:
        cut = () if arrow.then is None else (sorted((arrow.bars[-1], arrow.then)),)
        for low, high in ((arrow.bars[0], arrow.bars[-1]), *cut):
            changes[low + 1] += 1
            changes[high + 1] -= 1
    return list(accumulate(changes))


def _placed(blocks: Sequence[Block], measures: Measures) -> list[Placed]:
    least = [measures.least(block) for block in blocks]
    wanted = [max(measures.most(block) - width, 0) for block, width in zip(blocks, least, strict=True)]
    share = min(max(measures.line - sum(least), 0) / (sum(wanted) or 1), 1)
    edges = [round(x) for x in accumulate((a + share * b for a, b in zip(least, wanted, strict=True)), initial=0.0)]
    return list(map(Placed, blocks, edges, edges[1:]))


def _span(bars: range, line: range, edges: dict[int, float]) -> Span | None:
    start, stop = max(bars.start, line.start), min(bars.stop, line.stop)
    return Span(edges[start], edges[stop], start == bars.start, stop == bars.stop) if start < stop else None


def _anchored(tag: Tag, edges: dict[int, float], measures: Measures) -> tuple[Tag, float]:
    return tag, max(edges[tag.bar + 1] - measures.tag(tag), 0) if tag.at_end else edges[tag.bar]


def _tiers(extents: Iterable[tuple[float, float]]) -> list[list[int]]:
    """Which of these go side by side: each takes the lowest tier in which it is clear of the one before."""
    tiers: list[list[int]] = []
    ends: list[float] = []
    for index, (left, right) in sorted(enumerate(extents), key=lambda pair: pair[1][0]):
        tier = next((tier for tier, end in enumerate(ends) if end <= left), len(ends))
        if tier == len(ends):
            tiers.append([])
            ends.append(right)
        tiers[tier].append(index)
        ends[tier] = right
    return tiers
