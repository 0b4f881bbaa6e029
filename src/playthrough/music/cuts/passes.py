"""Which time through a visit is, for whatever is marked "2nd time only"."""

from bisect import bisect_left
from collections.abc import Collection

from playthrough.music.order import PlayOrder


class Hearings(tuple[int, ...]):
    """Passes given as hearings of their bar. Times through come again in each round, but "last time" does not."""

    __slots__ = ()


def time_through(order: PlayOrder, visit: int) -> int:
    """The time through, from 1, as a player counts it.

    Under an ending the pass is ahead of the hearing, and after a jump it is behind, so the later of the two counts.
    Each round counts anew, but at a bar that has no passes of its own the times through are the rounds.
    """
    if order.presentation.whole:
        return order.passes[visit]  # as they were counted before the order was folded
    if len(order.rounds) > 1 and _has_passes(order, visit):
        return max(order.hearing_in_round(visit), order.passes[visit])
    return max(order.hearings[visit], order.passes[visit])


def _has_passes(order: PlayOrder, visit: int) -> bool:
    return len(order.visits_in_round(visit)) > 1 or order.bars[visit] in order.roadmap.under_endings


def counts_on(order: PlayOrder, passes: Collection[int], visit: int) -> bool:
    """Whether a mark for these passes is obeyed on a visit. One for no passes in particular always is."""
    if not passes:
        return True
    return (order.hearings[visit] if isinstance(passes, Hearings) else time_through(order, visit)) in passes


def counted_when_last_played(order: PlayOrder, passes: Collection[int], bar: int, visit: int) -> bool:
    """Whether a mark was obeyed when its bar was last played before a visit, or else would be the first time."""
    visits = order.visits.get(bar, ())
    earlier = bisect_left(visits, visit)
    return counts_on(order, passes, visits[earlier - 1]) if earlier else not passes or 1 in passes


def times_through(order: PlayOrder, bar: int) -> set[int]:
    """Every time through on which a written bar is played."""
    return {time_through(order, visit) for visit in order.visits.get(bar, ())}
