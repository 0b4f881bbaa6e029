"""When each chord of a known route is struck: a second alignment, on finer frames and near the first one's times."""

import numpy as np

from playthrough.music.matching.audio.features import FRAME_RATE, Features
from playthrough.music.matching.audio.pace import local_paces
from playthrough.music.matching.audio.templates import Templates
from playthrough.music.matching.evidence import Floats, Ints

_LEEWAY = FRAME_RATE  # frames to either side of the estimate
_PACE_CHORDS = 8
_CHANCE = 0.3
_ATTACK_WEIGHT = 6
_STEADINESS = 4  # the cost of a chord that is e times as long as the tempo around it asks
_MOST_UNSTEADY = 6  # so that a pause can be of any length
_BLUR = 3  # frames added to both lengths, since short ones are inexact


def struck_frames(features: Features, templates: Templates, chords: Ints, quarters: Floats, estimates: Ints) -> Ints:
    """The frame at which each of these written chords is struck, in a passage that has no aside."""
    last_frame = len(features.sounding) - 1
    lows, highs = np.maximum(estimates - _LEEWAY, 0), np.minimum(estimates + _LEEWAY, last_frame) + 1
    expected = np.diff(quarters) * local_paces(quarters, estimates, _PACE_CHORDS, _PACE_CHORDS)[:-1]

    def attack(index: int) -> Floats:
        likeness: Floats = features.attacks[lows[index] : highs[index]] @ templates.attacks[chords[index]]
        return _ATTACK_WEIGHT * likeness

    def running_fit(index: int, stop: int) -> Floats:
        """What the chord gains from the first frame at which it may start up to each frame before `stop`."""
        frames = features.sounding[lows[index] : stop - 1]
        fits = frames @ templates.sounding[chords[index]] - _CHANCE * np.linalg.norm(frames, axis=1)
        return np.concatenate([[0], np.cumsum(fits)])

    gains, ways_back = attack(0), []
    for index in range(len(chords) - 1):
        low, starts, stops = lows[index], highs[index] - lows[index], range(lows[index + 1], highs[index + 1])
        sums = running_fit(index, stops.stop)
        # A row for each frame at which the next chord may start, and a column for each at which this one may.
        lengths = np.arange(stops.stop - 1 - low, stops.start - low - starts, -1)
        costs = np.lib.stride_tricks.sliding_window_view(_unsteadiness(lengths, expected[index]), starts)[::-1]
        ways = gains - sums[:starts] - costs
        ways_back.append(ways.argmax(axis=1).astype(np.int16))
        gains = ways[np.arange(len(stops)), ways_back[-1]] + sums[stops.start - low :] + attack(index + 1)
    columns = [int((gains - running_fit(len(chords) - 1, highs[-1])).argmax())]
    for way_back in reversed(ways_back):
        columns.append(int(way_back[columns[-1]]))
    frames: Ints = lows + np.array(columns[::-1])
    return frames


def _unsteadiness(lengths: Ints, expected: float) -> Floats:
    ratios = (np.maximum(lengths, 0) + _BLUR) / (expected + _BLUR)
    costs = np.minimum(_STEADINESS * np.log(ratios) ** 2, _MOST_UNSTEADY)
    return np.where(lengths > 0, costs, 1e6)
