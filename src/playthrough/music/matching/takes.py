"""Playing that the signs do not allow: a false start, an extra pass, a second time through.

One walk explains as much of a performance as it can, so it would take a second time through for a repeat. Wherever a
walk has a seam, the performance is therefore parted, and each side aligned alone.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from playthrough.music.matching.evidence import Evidence, Stray
from playthrough.music.matching.follower import Attempt, Follower
from playthrough.music.matching.rows import ASIDE, PARTIAL

_MOST_PARTINGS = 8
_MOST_SEAMS = 4  # tried for each parting
_MOST_EXTRAS = 3
_NEAR_VISITS = 4
_RESTART = 0.03  # of the first side's gain: the longer a pass, the more of it must be missing to make it a false start
_AS_GOOD = 0.1  # of the best take's gain: an earlier one that falls short by less is preferred
_HEARD = 0.7  # of its notes, for a side to be music of this score


class Extra(NamedTuple):
    """Playing outside the route."""

    places: range
    replay: Evidence | None  # what it plays of the score, if anything


class _Seam(NamedTuple):
    """A place at which the player may have begun again."""

    place: int
    given_up: bool  # the bars before it were not played, so that breaking off there needs no further proof


def main_take(follower: Follower, attempt: Attempt) -> Attempt:
    """One time through the piece, if the performance holds more than that; or else the attempt itself."""
    for _ in range(_MOST_PARTINGS):
        takes = _other_takes(follower, attempt)
        if not takes:
            break
        best = max(take.gain for take in takes)
        as_good = [take for take in takes if take.gain >= best - _AS_GOOD * abs(best)]
        attempt = min(as_good, key=_first_place)
    return attempt


def extras(follower: Follower, take: Attempt) -> list[Extra]:
    """The longest stretches that the take leaves out, in order of time. A short one counts only if it is a replay."""
    found = []
    for places, long in _longest(take.evidence.heard.strays):
        replay = follower.replay(places, take.shift)
        if replay or long:
            found.append(Extra(places, replay))
    return sorted(found, key=lambda extra: extra.places.start)


def _first_place(attempt: Attempt) -> int:
    return int(attempt.evidence.heard.places[attempt.evidence.struck[0]])


def _other_takes(follower: Follower, attempt: Attempt) -> list[Attempt]:
    """Whole walks through less of the performance, each of which is likelier than this one."""
    if not len(attempt.evidence.struck):
        return []
    seams = islice(_seams(follower, attempt), _MOST_SEAMS)
    takes = [side for seam in seams for side in _whole_sides(follower, attempt, seam)]
    if _is_interrupted(attempt):
        # An extra pass fits as well in the middle of a walk as beside it, and there it would upset the times.
        unbroken = follower.unbroken_attempt(attempt.window, attempt.shift)
        is_same = unbroken.evidence.bars == attempt.evidence.bars and unbroken.gain >= attempt.gain + ASIDE
        if _is_flawless(unbroken) and (takes or is_same):
            takes.append(unbroken)
    return takes


def _is_flawless(attempt: Attempt) -> bool:
    return attempt.evidence.complete and not any(attempt.evidence.unheard()) and not _is_interrupted(attempt)


def _is_interrupted(attempt: Attempt) -> bool:
    return any(stray.long and _is_inside(attempt, stray) for stray in attempt.evidence.heard.strays)


def _is_inside(attempt: Attempt, stray: Stray) -> bool:
    last = attempt.evidence.heard.places[attempt.evidence.struck[-1]]
    return bool(_first_place(attempt) < stray.places.start < last)


def _seams(follower: Follower, attempt: Attempt) -> Iterator[_Seam]:
    """After bars that were not played, at both ends of a replay within the walk, and after a long one before it."""
    evidence, window = attempt.evidence, attempt.window
    for run in evidence.unheard():
        if (place := evidence.place_of(_next_turn(evidence.bars, run.stop))) is not None and place > window.start:
            yield _Seam(place, True)
    for stray in _longest(stray for stray in evidence.heard.strays if stray.places[-1] in window):
        places, is_inside = stray.places, _is_inside(attempt, stray)
        leads_in = stray.long and window.start < places.stop - 1 < _first_place(attempt)
        if (is_inside or leads_in) and follower.replay(places, attempt.shift):
            yield _Seam(places.stop, False)
            if is_inside:
                yield _Seam(places.start, False)


def _next_turn(bars: Sequence[int], visit: int) -> int:
    """The visit at which the walk turns back, if that is near; or else this one."""
    near = range(visit, min(visit + _NEAR_VISITS, len(bars)))
    return next((each for each in near if bars[each] <= bars[each - 1]), visit)


def _longest(strays: Iterable[Stray]) -> list[Stray]:
    return sorted(strays, key=lambda stray: -len(stray.places))[:_MOST_EXTRAS]


def _whole_sides(follower: Follower, attempt: Attempt, seam: _Seam) -> list[Attempt]:
    """The sides that are the whole piece, if the two sides explain more than the one walk does."""
    if seam.place >= attempt.window.stop:
        return []
    before = follower.attempt(range(attempt.window.start, seam.place), attempt.shift)
    after = follower.attempt(range(seam.place, attempt.window.stop), attempt.shift)
    together = before.gain * (1 - _RESTART) + after.gain
    # To part the sides must gain more than being rid of an aside; a pass that was given up may break off for nothing.
    needed = attempt.gain + (PARTIAL if seam.given_up else -ASIDE)
    if together <= needed or min(before.evidence.share_heard, after.evidence.share_heard) < _HEARD:
        return []
    return [side for side in (before, after) if side.evidence.complete]
