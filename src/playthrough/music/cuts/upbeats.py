"""How an upbeat joins the bar before it in a set of tunes, so that the dancers get no spare beat."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.order import PlayOrder
from playthrough.music.signs import Ending


class Join(NamedTuple):
    """What happens to the last bar before a join. Lengths are in quarter notes."""

    shares_bar: bool = False  # the upbeat completes it
    shortened: Fraction = Fraction()  # taken from its last note
    rest: Fraction = Fraction()  # added at its end
    drops_upbeat: bool = False


def strain_starts(order: PlayOrder) -> Iterator[int]:
    """The visits at which a strain or a round begins."""
    endings = order.roadmap.bars_with(Ending)
    for visit, (left, entered) in enumerate(pairwise(order.bars), 1):
        if entered not in endings and (entered <= left or entered - 1 in order.roadmap.double_bars):
            yield visit


def join(filled: Fraction, full: Fraction, last_note: Fraction, first: Fraction, first_full: Fraction) -> Join:
    """The join of a bar that is `filled` so far, of `full`, with a `first` bar whose metre has `first_full`.

    As players do, the last note gives way to an upbeat. If it is too short for that, the upbeat is left out.
    """
    if filled > full:
        return Join()
    is_upbeat = first < min(first_full, full) and (2 * first <= first_full or filled + first == full)
    if not is_upbeat:
        return Join(rest=full - filled)
    spare = filled + first - full
    if spare <= 0:
        return Join(shares_bar=True, rest=-spare)
    if spare < last_note:
        return Join(shares_bar=True, shortened=spare)
    return Join(rest=full - filled, drops_upbeat=True)
