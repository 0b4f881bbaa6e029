"""Orders that follow no chart: one that is given bar by bar, and those made from another order."""

from collections.abc import Container, Sequence
from itertools import pairwise

from playthrough.music.limits import refuse_long_route
from playthrough.music.order import Leg, PlayOrder
from playthrough.music.roadmap import Roadmap

AS_ORDERED = Leg(range(0), "order", None)  # the way into a leg that no sign accounts for
_AT_THE_BEGINNING = Leg(range(0), None, None)


def add_bar(legs: list[Leg], bar: int, entry: Leg) -> None:
    """Let the last leg run on into a bar. After a cut, begin a new one with the move and cause of `entry`."""
    if legs and legs[-1].bars.stop == bar:
        legs[-1] = legs[-1]._replace(bars=range(legs[-1].bars.start, bar + 1))
    else:
        legs.append(entry._replace(bars=range(bar, bar + 1)))


def order_through(roadmap: Roadmap, bars: Sequence[int]) -> PlayOrder:
    """The order through bars that are given outright; each hearing counts as a pass."""
    legs: list[Leg] = []
    for bar in bars:
        add_bar(legs, bar, AS_ORDERED if legs or bar else _AT_THE_BEGINNING)
    order = PlayOrder(roadmap, legs, ())
    order.passes = order.hearings
    return order


def in_rounds(order: PlayOrder, rounds: int) -> PlayOrder:
    """The whole order, so many times through."""
    if rounds == 1 or not order.legs:
        return order
    refuse_long_route(len(order.bars) * rounds)
    again = [order.legs[0]._replace(move="round", cause=None), *order.legs[1:]]
    turns = order.singing.turns
    renumbered = [
        turn._replace(number=turn.number + each * (turns[-1].number + 1)) for each in range(rounds) for turn in turns
    ]
    singing = order.singing._replace(turns=renumbered)
    repeated = PlayOrder(order.roadmap, [*order.legs, *again * (rounds - 1)], [*order.passes] * rounds, singing)
    repeated.decisions = order.decisions
    return repeated


def without_visits(order: PlayOrder, gone: Container[int]) -> PlayOrder:
    """The order less some visits. What led to the first of a run that is gone leads to the visit after it."""
    kept = [visit for visit in range(len(order.bars)) if visit not in gone]
    legs: list[Leg] = []
    for before, visit in pairwise([-1, *kept]):
        add_bar(legs, order.bars[visit], order.entries.get(before + 1) or order.entries.get(visit, AS_ORDERED))
    turns = [order.singing.turns[visit] for visit in kept] if order.singing.turns else ()
    return PlayOrder(order.roadmap, legs, [order.passes[visit] for visit in kept], order.singing._replace(turns=turns))
