"""Which signs for "as the bar before" lose their meaning, and must give way to their notes."""

from playthrough.music.order import PlayOrder


def displaced(order: PlayOrder, bar: int, reach: int, ahead: int = 0) -> list[int]:
    """The visits of a bar that do not come straight after the `reach` bars written before it.

    A sign that several bars share also needs the `ahead` bars that are written after this one.
    """
    first, last = max(bar - reach, 0), bar + ahead
    if not order.edges_between(first, last):
        return []
    meant = list(range(first, last + 1))
    visits = order.visits.get(bar, ())
    return [visit for visit in visits if order.bars[max(visit - bar + first, 0) : visit + ahead + 1] != meant]
