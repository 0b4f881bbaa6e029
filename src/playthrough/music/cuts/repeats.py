"""The repeats that an order takes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.order import PlayOrder
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending, Jump, RepeatEnd, RepeatStart


class Repeat(NamedTuple):
    """The written bars from a start repeat to its last end repeat, and the visits that its signs lead back to."""

    bars: range
    closings: frozenset[int]
    returns: frozenset[int]


def closing_bars(roadmap: Roadmap) -> list[int]:
    """The bars in which a repeat closes."""
    return sorted({each.bar for each in roadmap.marks if isinstance(each.sign, RepeatEnd)})


def repeats_taken(order: PlayOrder) -> list[Repeat]:
    """The end repeats under the endings of one start make one repeat."""
    in_endings = _under_endings(order.roadmap)
    found: defaultdict[tuple[int, int | None], list[tuple[int, int]]] = defaultdict(list)
    for visit, left, entered in _returns(order):
        found[entered, None if left in in_endings else left].append((left, visit))
    repeats = []
    for (start, _), returns in found.items():
        closings, visits = map(frozenset, zip(*returns, strict=True))
        repeats.append(Repeat(range(start, max(closings) + 1), closings, visits))
    return repeats


def _under_endings(roadmap: Roadmap) -> set[int]:
    closings, bars = [*closing_bars(roadmap), len(roadmap)], set[int]()
    for mark in roadmap.marks:
        if isinstance(mark.sign, Ending):
            next_closing = closings[bisect_right(closings, mark.bar - 1)]
            bars.update(range(mark.bar, mark.bar + mark.sign.length if mark.sign.length else next_closing + 1))
    return bars


def _returns(order: PlayOrder) -> Iterator[tuple[int, int, int]]:
    """Each visit that an end repeat leads back to, with the bars left and entered.

    A stated order names no cause, so there the signs decide. A return to another verse that was asked for is none:
    between repeat signs, all verses would be sung.
    """
    marks, turns = order.roadmap.marks, order.singing.turns
    closings = set(closing_bars(order.roadmap))
    starts = [0, *(each.bar for each in marks if isinstance(each.sign, RepeatStart))]
    jumps = {each.bar for each in marks if isinstance(each.sign, Jump)}
    for (_, before), (visit, leg) in pairwise(order.entries.items()):
        left, entered = before.bars[-1], leg.bars.start
        if entered > left or left not in closings or leg.move == "jump":
            continue
        if turns and turns[visit].number != turns[visit - 1].number:
            continue
        own_start = starts[bisect_right(starts, left) - 1]
        if leg.move == "repeat" or entered == own_start or (entered > own_start and left not in jumps):
            yield visit, left, entered
