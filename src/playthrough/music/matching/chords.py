"""The written notes as chords: all that is struck at one instant, be it a single note."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playthrough.errors import PlaythroughError
from playthrough.music.sound.onsets import Onset

PITCHES = 128


class Chords(NamedTuple):
    """The chords of a piece, in written order."""

    pitches: NDArray[np.bool_]  # a row for each chord, a column for each MIDI pitch
    offsets: Sequence[float]  # in quarter notes from the start of the bar
    firsts: Sequence[int]  # the first chord of each bar, and then the number of chords

    def of(self, bars: range) -> range:
        return range(self.firsts[bars.start], self.firsts[bars.stop])


def make_chords(onsets: Sequence[Sequence[Onset]]) -> Chords:
    offsets: list[float] = []
    firsts, rows, columns = [0], [], []
    for bar in onsets:
        for offset, pitch in sorted(bar):
            if 0 <= pitch < PITCHES:
                if len(offsets) == firsts[-1] or offset - offsets[-1] > 1e-3:
                    offsets.append(offset)
                rows.append(len(offsets) - 1)
                columns.append(pitch)
        firsts.append(len(offsets))
    if not offsets:
        raise PlaythroughError("the score has no pitched notes to match a performance with")
    pitches = np.zeros((len(offsets), PITCHES), dtype=np.bool_)
    pitches[rows, columns] = True
    return Chords(pitches, offsets, firsts)
