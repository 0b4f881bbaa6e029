"""What every adapter must know at a cut, where the next bar played is not the next bar written.

Visits are indexes into `order.bars`, and boundaries count from 0: boundary `n` lies before bar `n`.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from playthrough.music.order import PlayOrder


class Cut(NamedTuple):
    """`visit` is the first after the cut. At the ends of a route that omits bars, one side is None."""

    visit: int
    left: int | None  # the bar played before
    entered: int | None


@lru_cache(maxsize=1)  # every rule asks
def cuts(order: PlayOrder) -> Sequence[Cut]:
    found, visit, left = [], 0, None
    for leg in order.legs:
        if left is not None or leg.bars.start:
            found.append(Cut(visit, left, leg.bars.start))
        visit, left = visit + len(leg.bars), leg.bars[-1]
    if left is not None and left != len(order.roadmap) - 1:
        found.append(Cut(visit, left, None))
    return found
