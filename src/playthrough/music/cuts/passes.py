"""Which time through a visit is, for whatever is marked "2nd time only"."""

from playthrough.music.order import PlayOrder


def time_through(order: PlayOrder, visit: int) -> int:
    """The time through, from 1, as a player counts it.

    Under an ending the pass is ahead of the hearing, and after a jump it is behind, so the later of the two counts.
    """
    return max(order.hearings[visit], order.passes[visit])


def times_through(order: PlayOrder, bar: int) -> set[int]:
    """Every time through on which a written bar is played."""
    return {time_through(order, visit) for visit in order.visits.get(bar, ())}
