"""The repeats that an order takes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from playthrough.music.engine.repeats import stated_returns
from playthrough.music.order import PlayOrder
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Jump, RepeatEnd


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


def returns_for_repeats(order: PlayOrder) -> set[int]:
    """The visits that a repeat leads back to."""
    returns = {visit for visit, leg in order.entries.items() if leg.move == "repeat"}
    if stated := _stated(order):
        returns |= stated & stated_returns(order.roadmap, order.bars)
    return returns


def returns_for_jumps(order: PlayOrder) -> list[int]:
    """The visits that a D.C. or D.S. leads to, in order."""
    jumps, repeats = order.roadmap.bars_with(Jump), returns_for_repeats(order)
    stated = {visit for visit in _stated(order) if order.bars[visit - 1] in jumps} - repeats
    return sorted(stated | {visit for visit, leg in order.entries.items() if leg.move == "jump"})


def _stated(order: PlayOrder) -> set[int]:
    """The visits after a cut that the user or the file states, with no sign for its cause."""
    return {visit for visit, leg in order.entries.items() if visit and leg.move in ("plan", "order")}


def _returns(order: PlayOrder) -> Iterator[tuple[int, int, int]]:
    """Each visit that an end repeat leads back to, with the bars left and entered.

    A return to another verse that was asked for is none: between repeat signs, all verses would be sung.
    """
    closings, turns = order.roadmap.bars_with(RepeatEnd), order.singing.turns
    for visit in sorted(returns_for_repeats(order)):
        left, entered = order.bars[visit - 1], order.bars[visit]
        is_next_verse = turns and turns[visit].number != turns[visit - 1].number
        if entered <= left and left in closings and not is_next_verse:
            yield visit, left, entered
