"""How well played notes fit written chords, and one step of the alignment that adds the fits up."""

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.chords import PITCHES, Chords
from playthrough.music.matching.midi.reading import Performance
from playthrough.music.matching.rows import ASIDE, ORIGIN, PARTIAL, UNIT, Aligner, Cells, Row, running_maximum

SINGLE_NOTE = 30  # the notes of a chord gain less each, down to THICK_CHORD
THICK_CHORD = 12
OUT_OF_TURN = 0  # a note of the chord before or after
ORNAMENT = -10  # within a tone of a written note
STRAY = -20
FILLING = -8  # a stray that is struck with another note, as when a tune is given chords
LEFT_OUT = -20  # a whole chord
_LAST_NOTES = 24  # are no aside, so that a badly played close is not taken for breaking off

# By the seconds since the note before: what it costs to stay in a chord, and to go on to the next.
_TOGETHER = 0.04
_STAYING = (_TOGETHER, 0.15), (0, -20)
_MOVING = (0.015, 0.05), (-10, 0)


class NoteAligner(Aligner):
    """Notes that are `parted` from earlier ones may begin with a scrap of those, which costs nothing."""

    usual_gain = 15

    def __init__(
        self, chords: Chords, performance: Performance, shift: int, *, unbroken: bool = False, parted: bool = False
    ) -> None:
        self.chords, self.unbroken = chords, unbroken
        self._lead_in = 0 if parted else ASIDE
        self.pitches = np.clip(performance.pitches - shift, 0, PITCHES - 1)
        self.end = len(self.pitches)
        self.fits = _fits(chords.pitches)
        gaps = np.diff(performance.seconds, prepend=-np.inf)
        together = gaps < _TOGETHER
        self._least = np.where(together | np.roll(together, -1), FILLING, STRAY).astype(np.int8)
        self._staying = np.interp(gaps, *_STAYING).astype(np.int8)
        self._moving = (np.interp(gaps, *_MOVING).astype(np.int64) - self._staying) * UNIT

    def opening(self, width: int) -> Row:
        return Row(0, np.where(np.arange(width), self._lead_in * UNIT, 0))

    def places_for(self, chords: range) -> int:
        return int(np.count_nonzero(self.chords.pitches[chords.start : chords.stop]))

    def step(self, row: Row, chords: range, *, late: bool, by_chord: bool = False) -> Cells:
        notes = slice(row.start, row.stop - 1)
        fits = self.fits[chords.start : chords.stop].take(self.pitches[notes], axis=1)
        np.maximum(fits, self._least[notes], out=fits)
        fits += self._staying[notes]
        # With the running sum of a chord's gains taken off, its best first note is a running maximum.
        sums = np.zeros((len(chords), len(row.cells)), dtype=np.int64)
        np.cumsum(fits * np.int64(UNIT), axis=1, out=sums[:, 1:])
        entering = self._moving[notes] - sums[:, :-1]
        places = np.arange(row.start, row.stop)
        asides = 0 if self.unbroken else max(self.end - _LAST_NOTES - row.start, 0)
        before = row.cells & ~ORIGIN | places
        for after, entry in zip(sums, entering, strict=True):
            if by_chord:
                before = before & ~ORIGIN | places
            entry += before[:-1]
            after[1:] += running_maximum(entry, out=entry)
            skipped = before + LEFT_OUT * UNIT
            np.maximum(after, skipped, out=after)
            after[0] = max(skipped[0], PARTIAL * UNIT) if late and row.start == 0 else skipped[0]
            if asides:
                early = after[:asides]
                np.maximum(early, running_maximum(early) + ASIDE * UNIT, out=early)
            before = after
        return sums

    def break_off(self, start: int, rows: Cells) -> tuple[int, int, int]:
        index, place = int(rows[:, -1].argmax()), start + rows.shape[1] - 1
        return int(rows[index, -1]) + (PARTIAL + STRAY * (self.end - place)) * UNIT, index, place

    def close(self, row: Row) -> tuple[int, int]:
        """Any notes that follow are an aside."""
        best = int(row.cells.argmax())
        early, full = int(row.cells[best]) + ASIDE * UNIT, row.at(self.end)
        return (early, row.start + best) if full is None or full < early else (full, self.end)


def _fits(pitches: NDArray[np.bool_]) -> NDArray[np.int8]:
    """For each chord, the gain of each pitch."""
    fits = np.full(pitches.shape, STRAY, dtype=np.int8)
    for interval in (1, 2):
        fits[:, interval:][pitches[:, :-interval]] = fits[:, :-interval][pitches[:, interval:]] = ORNAMENT
    fits[1:][pitches[:-1]] = fits[:-1][pitches[1:]] = OUT_OF_TURN
    own = np.maximum(SINGLE_NOTE - 10 * np.log(pitches.sum(axis=1)), THICK_CHORD).astype(np.int8)
    return np.where(pitches, own[:, None], fits)
