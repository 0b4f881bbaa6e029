"""The repeats that an order takes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.order import PlayOrder
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Jump, RepeatEnd, RepeatStart


class Repeat(NamedTuple):
    """The written bars from a start repeat to its last end repeat, and the visits that its signs lead back to."""

    bars: range
    closings: frozenset[int]
    returns: frozenset[int]


def closing_bars(roadmap: Roadmap) -> list[int]:
    """The bars in which a repeat closes."""
    return sorted(roadmap.bars_with(RepeatEnd))


def repeats_taken(order: PlayOrder) -> list[Repeat]:
    """The end repeats under the endings of one start make one repeat."""
    in_endings = order.roadmap.under_endings
    found: defaultdict[tuple[int, int | None], list[tuple[int, int]]] = defaultdict(list)
    for visit, left, entered in _returns(order):
        found[entered, None if left in in_endings else left].append((left, visit))
    repeats = []
    for (start, _), returns in found.items():
        closings, visits = map(frozenset, zip(*returns, strict=True))
        repeats.append(Repeat(range(start, max(closings) + 1), closings, visits))
    return repeats


def _returns(order: PlayOrder) -> Iterator[tuple[int, int, int]]:
    """Each visit that an end repeat leads back to, with the bars left and entered.

    A stated order names no cause, so there the signs decide. A return to another verse that was asked for is none:
    between repeat signs, all verses would be sung.
    """
    roadmap, turns = order.roadmap, order.singing.turns
    closings, jumps = roadmap.bars_with(RepeatEnd), roadmap.bars_with(Jump)
    starts = [0, *sorted(roadmap.bars_with(RepeatStart))]
    for (_, before), (visit, leg) in pairwise(order.entries.items()):
        left, entered = before.bars[-1], leg.bars.start
        if entered > left or left not in closings or leg.move in ("jump", "round"):
            continue
        if turns and turns[visit].number != turns[visit - 1].number:
            continue
        own_start = starts[bisect_right(starts, left) - 1]
        if leg.move == "repeat" or entered == own_start or (entered > own_start and left not in jumps):
            yield visit, left, entered
