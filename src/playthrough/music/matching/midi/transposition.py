"""By how much a performance may be transposed, from the short figures that it shares with the score."""

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.chords import Chords
from playthrough.music.matching.midi.reading import Performance

MAX_SEMITONES = 36
_FIGURE = 256 ** np.arange(4)  # four notes in a row, as one number
_CHORD_SECONDS = 0.04
_RIVAL = 0.6  # the share of the best count that is still worth an alignment
_MOST_TRIED = 4


def likely_shifts(chords: Chords, performance: Performance) -> list[int]:
    """Semitones above the score, the likeliest first. The written pitch is always among them."""
    instants = np.cumsum(np.diff(performance.seconds, prepend=0) > _CHORD_SECONDS)
    played = _figures(performance.pitches[np.lexsort((performance.pitches, instants))])
    written = _figures(np.nonzero(chords.pitches)[1])
    counts = {
        shift: _count_shared(played - shift * _FIGURE.sum(), written)
        for shift in sorted(range(-MAX_SEMITONES, MAX_SEMITONES + 1), key=abs)
    }
    ranked = sorted(counts, key=lambda shift: -counts[shift])[:_MOST_TRIED]
    return list(dict.fromkeys([*(shift for shift in ranked if counts[shift] > _RIVAL * counts[ranked[0]]), 0]))


def _count_shared(played: NDArray[np.int64], written: NDArray[np.int64]) -> int:
    """Both are in order already, so this is quicker than `intersect1d`."""
    if not len(written):
        return 0
    return int(np.count_nonzero(written.take(np.searchsorted(written, played), mode="clip") == played))


def _figures(pitches: NDArray[np.int64]) -> NDArray[np.int64]:
    if len(pitches) < len(_FIGURE):
        return pitches[:0]
    return np.unique(np.lib.stride_tricks.sliding_window_view(pitches, len(_FIGURE)) @ _FIGURE)
