"""What a user should know about a match, in sentences."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.aligner import STRAY
from playthrough.music.matching.evidence import Evidence
from playthrough.music.matching.midi import Performance
from playthrough.music.roadmap import Roadmap
from playthrough.text import as_clock

_STRAY_NOTES = 24  # in a row, bar chance hits, are more than an ornament or a slip
_SILENT_BARS = 3
_MOST_OF_A_KIND = 3


def remarks(evidence: Evidence, performance: Performance, roadmap: Roadmap, shift: int) -> Iterator[str]:
    bars, visits = evidence.bars, evidence.visits
    if shift:
        interval = f"{abs(shift)} semitone{'s' * (abs(shift) > 1)}"
        yield f"the performance is {interval} {'higher' if shift > 0 else 'lower'} than the score"
    if evidence.begins_late:
        yield f"the performance begins in bar {roadmap.name(bars[visits[0]])}"
    if evidence.breaks_off:
        yield f"the performance breaks off in bar {roadmap.name(bars[visits[-1]])}"
    for run in islice(_stray_runs(evidence.gains), _MOST_OF_A_KIND):
        start, stop = (as_clock(performance.seconds[note]) for note in (run[0], run[-1]))
        yield f"the notes from {start} to {stop} fit no bar of the route"
    for run in islice(_silent_runs(evidence), _MOST_OF_A_KIND):
        yield f"bars {roadmap.ranges(bars[run.start : run.stop])} are on the route, but few of their notes were played"


def _stray_runs(gains: NDArray[np.int64]) -> Iterator[range]:
    if len(gains) >= _STRAY_NOTES:
        window = np.ones(_STRAY_NOTES)
        poor = np.convolve(gains, window, "valid") < STRAY * _STRAY_NOTES * 0.6
        for run in _runs(np.convolve(poor, window) > 0):
            strays = np.flatnonzero(gains[run.start : run.stop] < 0) + run.start
            yield range(strays[0], strays[-1] + 1)


def _silent_runs(evidence: Evidence) -> Iterator[range]:
    visits = np.array(evidence.visits)
    visits = visits[evidence.written[visits] > 0]
    for run in _runs(evidence.hits[visits] < evidence.written[visits] * 0.15):
        if len(run) >= _SILENT_BARS:
            yield range(visits[run[0]], visits[run[-1]] + 1)


def _runs(flags: NDArray[np.bool_]) -> Iterator[range]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return map(range, edges[::2], edges[1::2])
