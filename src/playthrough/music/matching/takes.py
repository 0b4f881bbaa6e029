"""Playing that the signs do not allow: a false start, an extra pass, a second time through.

One walk explains as much of a performance as it can, so it would take a second time through for a repeat. Wherever a
walk has a seam, the performance is therefore parted, and each side aligned alone.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playthrough.music.matching.evidence import Evidence
from playthrough.music.matching.follower import Attempt, Follower

_MOST_PARTINGS = 8
_MOST_SEAMS = 4  # tried for each parting
_MOST_EXTRAS = 3
_RESTART = 0.03  # of the first side's gain: the longer a pass, the more of it must be missing to make it a false start
_AS_GOOD = 0.8  # of a later take's gain, with which an earlier one is preferred


class Extra(NamedTuple):
    """Playing outside the route."""

    places: range
    replay: Evidence | None  # what it plays of the score, if anything


def main_take(follower: Follower, attempt: Attempt) -> Attempt:
    """One time through the piece, if the performance holds more than that; or else the attempt itself."""
    for _ in range(_MOST_PARTINGS):
        takes = (_parted(follower, attempt, seam) for seam in islice(_seams(attempt), _MOST_SEAMS))
        take = next(filter(None, takes), None)
        if take is None:
            break
        attempt = take
    return attempt


def extras(follower: Follower, take: Attempt) -> list[Extra]:
    """The longest stretches that the take leaves out, in order of time. A short one counts only if it is a replay."""
    strays = sorted(take.evidence.heard.strays, key=lambda stray: -len(stray.places))
    found = []
    for places, long in strays[:_MOST_EXTRAS]:
        alone = follower.attempt(places, take.shift)
        if follower.verdict(alone) != "another piece":
            found.append(Extra(places, alone.evidence))
        elif long:
            found.append(Extra(places, None))
    return sorted(found, key=lambda extra: extra.places.start)


def _seams(attempt: Attempt) -> Iterator[int]:
    """Places at which the player may have begun again, the likeliest first."""
    evidence, window = attempt.evidence, attempt.window
    if not len(evidence.struck):
        return
    first, last = evidence.heard.places[evidence.struck[[0, -1]]]
    strays = sorted((stray.places for stray in evidence.heard.strays), key=len, reverse=True)
    seams = [evidence.place_of(run.stop) for run in evidence.unheard()]
    for stray in strays:
        if stray.start < last:
            seams += [stray.stop, stray.start] if stray.start > first else [stray.stop]
    yield from (seam for seam in dict.fromkeys(seams) if seam is not None and window.start < seam < window.stop)


def _parted(follower: Follower, attempt: Attempt, seam: int) -> Attempt | None:
    """The side that is the whole piece, if the two sides explain more than the one walk does."""
    before = follower.attempt(range(attempt.window.start, seam), attempt.shift)
    after = follower.attempt(range(seam, attempt.window.stop), attempt.shift)
    if before.gain * (1 - _RESTART) + after.gain <= attempt.gain:
        return None
    whole = [side for side in (before, after) if side.evidence.complete]
    return next((side for side in whole if side.gain >= _AS_GOOD * whole[-1].gain), None)
