"""How fast a recording goes, in frames a quarter note."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from playthrough.music.matching.evidence import Floats, Ints

_STRIDE = 4  # chords over which one pace is taken, since a frame is coarse beside a fast note


def local_paces(quarters: Floats, frames: Ints, before: int, after: int) -> Floats:
    """At each of some chords, the median pace from so many chords before it to so many after."""
    index = np.arange(len(quarters))
    first, last = np.maximum(index - _STRIDE // 2, 0), np.minimum(index + _STRIDE // 2, len(index) - 1)
    paces = (frames[last] - frames[first]) / np.maximum(quarters[last] - quarters[first], 1e-2)
    around = sliding_window_view(np.pad(paces, (before, after), "reflect"), before + after + 1)
    medians: Floats = np.median(around, axis=1)
    return medians
