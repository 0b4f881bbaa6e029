"""The numbers of the bars as played, and where the movements end."""

from collections.abc import Callable, Container, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.options import Numbers
from playthrough.music.order import PlayOrder
from playthrough.music.signs import MovementEnd

_TOLERANCE = 1e-6
_MOST_STRETCHES = 4


class PlayedBar(NamedTuple):
    """How one visit is numbered, and how it meets the next."""

    label: str
    uncounted: bool  # an upbeat, or a later stretch of a bar
    joins_next: bool  # the bar goes on, so its barline is invisible
    ends_movement: bool  # the only place for a final barline


def number_bars(order: PlayOrder, fill: Callable[[int], float], numbers: Numbers) -> list[PlayedBar]:
    """One entry a visit. Numbers start again with each movement.

    `fill` gives a written bar's length as a share of its metre (1 where there is none). It is asked only near
    signs and cuts, so it may be slow.
    """
    fill = cache(fill)
    bars, labels = order.bars, order.roadmap.labels
    endings = movement_ends(order)
    may_go_on = _may_go_on(order)
    played: list[PlayedBar] = []
    number, joined = 0, 0  # the visits still to come that complete the bar begun
    begins = True  # a movement
    for visit, (bar, following) in enumerate(pairwise([*bars, -1])):
        last = visit in endings
        if begins:
            upbeat = not last and (labels[bar] == "0" or 0 < fill(bar) < 1 - _TOLERANCE)
            number = 0 if upbeat else 1
        elif not joined:
            number += 1
        uncounted = bool(joined or not number)
        if joined:
            joined -= 1
        elif (following != bar + 1 or bar in may_go_on) and number and not last:
            joined = _completing(fill, bars, visit, endings)
        played.append(_played_bar(labels[bar] if numbers == "written" else number, uncounted, joined > 0, last))
        begins = last
    return played


@lru_cache(maxsize=4096)  # the pieces of a book number their bars alike
def _played_bar(label: int | str, uncounted: bool, joins_next: bool, ends_movement: bool) -> PlayedBar:
    return PlayedBar(str(label), uncounted, joins_next, ends_movement)


def movement_ends(order: PlayOrder) -> set[int]:
    """The visits after which play enters a movement not yet heard in its round, or stops."""
    starts = order.roadmap.boundaries_with(MovementEnd)
    ends = {len(order.bars) - 1}
    entries = [visit for bar in starts for visit in order.visits.get(bar, ()) if order.hearing_in_round(visit) == 1]
    if entries:  # after the last of several movements, another round begins with the first
        ends |= {visits.stop - 1 for visits in order.rounds}
    return ends | {visit - 1 for visit in entries}


def _may_go_on(order: PlayOrder) -> set[int]:
    """The bars that the next one written may complete: a sign stands between, or the numbers do not count on."""
    pairs = enumerate(pairwise(order.roadmap.labels))
    uncounted = {bar for bar, (label, following) in pairs if label == following or not following.isdecimal()}
    return uncounted | {each.at - 1 for each in order.roadmap.marks}


def _completing(fill: Callable[[int], float], bars: Sequence[int], visit: int, endings: Container[int]) -> int:
    """How many visits after this one make a full bar with it; 0 if none do."""
    total = 0.0
    for count in range(_MOST_STRETCHES):
        if (share := fill(bars[visit + count])) <= 0:
            break
        total += share
        if total > 1 - _TOLERANCE:
            return count if total < 1 + _TOLERANCE else 0
        if visit + count in endings:
            break
    return 0
