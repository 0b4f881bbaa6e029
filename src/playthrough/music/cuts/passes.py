"""Which time through a visit is, for whatever is marked "2nd time only"."""

from bisect import bisect_left

from playthrough.music.order import PlayOrder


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


def time_last_played(order: PlayOrder, bar: int, visit: int) -> int:
    """The time through on which a bar was last played before a visit; 1 if it has not been played."""
    visits = order.visits.get(bar, ())
    earlier = bisect_left(visits, visit)
    return time_through(order, visits[earlier - 1]) if earlier else 1


def times_through(order: PlayOrder, bar: int) -> set[int]:
    """Every time through on which a written bar is played."""
    return {time_through(order, visit) for visit in order.visits.get(bar, ())}
