"""What a user should know about a match, in sentences."""

from collections.abc import Iterator, Sequence
from itertools import islice

from playthrough.music.matching.follower import Attempt, Follower, Verdict
from playthrough.music.matching.takes import Extra
from playthrough.text import as_clock

_MOST_OF_A_KIND = 3


def remarks(follower: Follower, take: Attempt, verdict: Verdict, extras: Sequence[Extra]) -> Iterator[str]:
    roadmap, evidence = follower.graph.chart.roadmap, take.evidence
    if verdict == "doubtful":
        yield "the performance fits the score only loosely: it may be another piece, and the route may be wrong"
    if shift := follower.transposition(take):
        interval = f"{abs(shift)} semitone{'s' * (abs(shift) > 1)}"
        yield f"the performance is {interval} {'higher' if shift > 0 else 'lower'} than the score"
    if evidence.begins_late:
        yield f"the performance begins in bar {roadmap.name(evidence.covered_bars[0])}"
    if evidence.breaks_off:
        yield f"the performance breaks off in bar {roadmap.name(evidence.covered_bars[-1])}"
    for extra in extras:
        yield _about_extra(follower, extra)
    for run in islice(evidence.unheard(), _MOST_OF_A_KIND):
        bars = roadmap.ranges(evidence.bars[run.start : run.stop])
        if len(run) == 1:
            yield f"bar {bars} is on the route, but few of its notes were played"
        else:
            yield f"bars {bars} are on the route, but few of their notes were played"


def _about_extra(follower: Follower, extra: Extra) -> str:
    start, stop = (as_clock(follower.seconds(place)) for place in (extra.places[0], extra.places[-1]))
    notes = f"the notes from {start} to {stop}"
    if extra.replay is None:
        return f"{notes} fit no bar of the route"
    if extra.replay.complete:
        return f"{notes} are left out of the route: they play the whole piece another time"
    bars = extra.replay.covered_bars
    named = f"bar{'s' * (len(bars) > 1)} {follower.graph.chart.roadmap.ranges(bars)}"
    return f"{notes} are left out of the route: they play {named}, as a false start or an extra pass would"
