"""What an alignment shows of each visit: whether it was played, how well, and when."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.chords import Chords
from playthrough.music.matching.traceback import Alignment

_MISSING_CHORDS = 5  # this many at either end, or two whole bars, are no slip of the fingers
_MISSING_BARS = 2
_FEW_NOTES = 0.15  # of those written in a bar
_UNHEARD_BARS = 3
_PACE_CHORDS = 8  # that set the tempo before the first note and after the last
_PLAIN_PACE = 0.5  # seconds a quarter note, where one chord is all there is

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Stray(NamedTuple):
    """Playing that the walk does not explain."""

    places: range
    long: bool  # more than an ornament or a slip could be


class Heard(NamedTuple):
    """What a performance holds of a walk's chords. Places count from the start of the whole performance."""

    hits: Ints  # for each chord, how many of its notes
    places: Ints  # for each chord with a hit, where it is struck
    spare: tuple[int, int]  # the notes that are played before the first hit, and after the last
    strays: Sequence[Stray]


class Evidence:
    """Visits are counted along the whole walk; `visits` are those that the performance covers."""

    def __init__(self, chords: Chords, alignment: Alignment, heard: Heard) -> None:
        self._chords, self.alignment, self.heard = chords, alignment, heard
        self.bars = [bar for edge in alignment.walk for bar in edge.choice.bars]
        counts = np.diff(chords.firsts)[self.bars]
        self._visit_of = np.repeat(np.arange(len(self.bars)), counts)[: len(alignment.chords)]
        self._sizes = chords.pitches.sum(axis=1)[alignment.chords]
        self.hits = np.bincount(self._visit_of, heard.hits, len(self.bars))
        self.written = np.bincount(self._visit_of, self._sizes, len(self.bars))
        self.struck = np.flatnonzero(heard.hits)  # chords, counted along the walk
        self.begins_late = self.breaks_off = False
        self.visits = range(len(self.bars))
        if len(self.struck):
            self._find_ends(int(self.struck[0]), int(self.struck[-1]))
        self.complete = bool(len(self.struck)) and not (self.begins_late or self.breaks_off)

    def _find_ends(self, first: int, last: int) -> None:
        before, after = self.heard.spare
        self.begins_late = self._is_missing(slice(first), first, before)
        self.breaks_off = not self.alignment.whole or self._is_missing(slice(last + 1, None), last, after)
        self.visits = range(
            self._visit_of[first] if self.begins_late else 0,
            self._visit_of[last] + 1 if self.breaks_off else len(self.bars),
        )

    def _is_missing(self, silent: slice, heard: int, spare_notes: int) -> bool:
        """Whether the chords at one end, beyond the nearest that is heard, were left out and not just played badly."""
        visits = self._visit_of[silent]
        whole_bars = len(set(visits.tolist()) - {self._visit_of[heard]})
        much = whole_bars >= (1 if len(visits) >= _MISSING_CHORDS else _MISSING_BARS)
        return much and bool(2 * spare_notes < self._sizes[silent].sum())

    @property
    def covered_bars(self) -> Sequence[int]:
        return self.bars[self.visits.start : self.visits.stop]

    @property
    def share_heard(self) -> float:
        """Of the notes that are written in the covered visits."""
        return float(self.hits.sum() / max(self.written[self.visits].sum(), 1))

    def unheard(self) -> Iterator[range]:
        """Runs of visits of which few notes were played: several, or even one before the route turns back."""
        visits = np.array(self.visits, dtype=np.int64)
        visits = visits[self.written[visits] > 0]
        for run in runs(self.hits[visits] < self.written[visits] * _FEW_NOTES):
            found = range(visits[run[0]], visits[run[-1]] + 1)
            turns_back = found.stop < self.visits.stop and self.bars[found.stop] <= self.bars[found.stop - 1]
            if len(run) >= _UNHEARD_BARS or (turns_back and self.written[found].sum() >= _MISSING_CHORDS):
                yield found

    def place_of(self, visit: int) -> int | None:
        """Where the first chord that is heard from this visit on is struck."""
        later = self.struck[self._visit_of[self.struck] >= visit]
        return int(self.heard.places[later[0]]) if len(later) else None

    def quarters(self, lengths: Sequence[float]) -> tuple[Floats, Floats]:
        """How far along the walk each chord stands, and each barline, in quarter notes."""
        starts = np.array(list(accumulate((lengths[bar] for bar in self.bars), initial=0.0)))
        offsets = np.array(self._chords.offsets)[self.alignment.chords]
        visits = self._visit_of
        return np.clip(starts[visits] + offsets, starts[visits], starts[visits + 1]), starts

    def barlines(self, lengths: Sequence[float], chords: Ints, seconds: Floats) -> list[float]:
        """The seconds at which each of `visits` starts and the last one ends, from those of some of the chords."""
        quarters, starts = self.quarters(lengths)
        quarters = quarters[chords]
        wanted = starts[self.visits.start : self.visits.stop + 1]
        opening = seconds[0] - (quarters[0] - wanted[0]) * _pace(quarters[:_PACE_CHORDS], seconds[:_PACE_CHORDS])
        close = seconds[-1] + (wanted[-1] - quarters[-1]) * _pace(quarters[-_PACE_CHORDS:], seconds[-_PACE_CHORDS:])
        found = np.interp(wanted, np.r_[wanted[0], quarters, wanted[-1]], np.r_[max(opening, 0), seconds, close])
        return [round(each, 3) for each in found.tolist()]


def _pace(quarters: Floats, seconds: Floats) -> float:
    covered = quarters[-1] - quarters[0]
    return float((seconds[-1] - seconds[0]) / covered) if covered else _PLAIN_PACE


def runs(flags: NDArray[np.bool_]) -> Iterator[range]:
    """The stretches over which the flags are set."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return map(range, edges[::2], edges[1::2])
