"""What an alignment shows of each visit: whether it was played, how well, and when."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.aligner import LEFT_OUT, PARTIAL, STRAY, Aligner
from playthrough.music.matching.chords import PITCHES
from playthrough.music.matching.midi import Performance
from playthrough.music.matching.traceback import Alignment

_MISSING_CHORDS = PARTIAL // LEFT_OUT + 1  # this many at either end, or two whole bars, are no slip of the fingers
_MISSING_BARS = 2
_PACE_CHORDS = 8  # that set the tempo before the first note and after the last
_PLAIN_PACE = 0.5  # seconds a quarter note, where one chord is all there is

Floats = NDArray[np.float64]


class Evidence:
    """Visits are counted along the whole walk; `visits` are those that the performance covers."""

    def __init__(self, aligner: Aligner, performance: Performance, alignment: Alignment) -> None:
        self._aligner, self._performance, self.alignment = aligner, performance, alignment
        chords, takers = alignment.chords, alignment.takers
        self.bars = [bar for edge in alignment.walk for bar in edge.choice.bars]
        counts = np.diff(aligner.chords.firsts)[self.bars]
        self._visit_of = np.repeat(np.arange(len(self.bars)), counts)[: len(chords)]
        self._sizes = aligner.chords.pitches.sum(axis=1)[chords]
        taken = np.flatnonzero(takers >= 0)
        self.gains = np.full(aligner.notes, STRAY)  # of each played note
        self.gains[taken] = aligner.fits[chords[takers[taken]], aligner.pitches[taken]]
        # A written note is hit once, however often a trill or tremolo strikes it.
        right = np.flatnonzero(self.gains > 0)
        self._hits = np.sort(right[np.unique(takers[right] * PITCHES + aligner.pitches[right], return_index=True)[1]])
        self.hits = np.bincount(self._visit_of[takers[self._hits]], minlength=len(self.bars))
        self.written = np.bincount(self._visit_of, self._sizes, len(self.bars))
        self.begins_late = self.breaks_off = False
        self.visits = range(len(self.bars))
        if len(self._hits):
            self._find_ends(int(self._hits[0]), int(self._hits[-1]))
        self.complete = not (self.begins_late or self.breaks_off)

    def _find_ends(self, first_note: int, last_note: int) -> None:
        first, last = self.alignment.takers[[first_note, last_note]]
        self.begins_late = self._is_missing(slice(first), first, first_note)
        spare = self._aligner.notes - 1 - last_note
        self.breaks_off = not self.alignment.whole or self._is_missing(slice(last + 1, None), last, spare)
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

    def barlines(self, lengths: Sequence[float]) -> list[float]:
        """The seconds at which each of `visits` starts, and at which the last one ends."""
        starts = np.array(list(accumulate((lengths[bar] for bar in self.bars), initial=0.0)))
        chords, first, count = np.unique(self.alignment.takers[self._hits], return_index=True, return_counts=True)
        # The middle note stands for its chord, so that a grace note or an early bass does not move the barline.
        seconds = self._performance.seconds[self._hits[first + count // 2]]
        offsets = np.array(self._aligner.chords.offsets)[self.alignment.chords[chords]]
        visits = self._visit_of[chords]
        quarters = np.clip(starts[visits] + offsets, starts[visits], starts[visits + 1])
        wanted = starts[self.visits.start : self.visits.stop + 1]
        opening = seconds[0] - (quarters[0] - wanted[0]) * _pace(quarters[:_PACE_CHORDS], seconds[:_PACE_CHORDS])
        close = seconds[-1] + (wanted[-1] - quarters[-1]) * _pace(quarters[-_PACE_CHORDS:], seconds[-_PACE_CHORDS:])
        found = np.interp(wanted, np.r_[wanted[0], quarters, wanted[-1]], np.r_[max(opening, 0), seconds, close])
        return [round(each, 3) for each in found.tolist()]


def _pace(quarters: Floats, seconds: Floats) -> float:
    covered = quarters[-1] - quarters[0]
    return float((seconds[-1] - seconds[0]) / covered) if covered else _PLAIN_PACE
