"""What a recording sounds like, frame by frame: the pitches that sound, and those that are newly struck."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 11_200  # samples a second
FRAME_RATE = 50
BANDS = np.arange(28, 104)  # MIDI pitches, from the double bass's E upwards

_HOP = RATE // FRAME_RATE
_PITCH_WINDOW, _ATTACK_WINDOW = 2048, 1024
_BLOCK_FRAMES = 500
_TUNING_FRAMES = 600
_TUNING_HERTZ = 200, 2_500  # lower peaks are too coarse, and higher partials too sharp
_LEVEL_FRAMES = 2 * FRAME_RATE + 1
_QUIETEST = 0.03  # of the usual level; what is quieter is not turned up any further
_NEIGHBOURS = 13
_ATTACK_FRAMES = 75
_WEAK_SOUND, _WEAK_ATTACK = 0.5, 0.3  # frames below these lengths stay shorter than the rest


class Features(NamedTuple):
    """A row for each frame, as `profiles` makes them."""

    sounding: Floats
    attacks: Floats
    strength: Floats  # how far the sounding notes stand out
    tuning: float  # semitones above A = 440, from -0.5 to 0.5


def make_features(samples: Floats, report: Callable[[float], object]) -> Features:
    """The features of mono sound at `RATE`. `report` is told the share that is done."""
    tuning = _tuning(samples)
    sounding = peaks(_compressed(_bands(samples, _PITCH_WINDOW, tuning)))
    report(0.6)
    sharp = _compressed(_bands(samples, _ATTACK_WINDOW, tuning))
    padded = np.pad(sharp, ((1, 1), (0, 0)))
    rises = np.maximum(padded[2:] - padded[:-2], 0)  # from the frame before to the frame after
    strongest = _around(np.linalg.norm(rises, axis=1), _ATTACK_FRAMES).max(axis=1)
    rises /= np.maximum(strongest, 1)[:, None]
    strength = np.linalg.norm(sounding, axis=1)
    return Features(profiles(sounding, _WEAK_SOUND), profiles(rises, _WEAK_ATTACK), strength, tuning)


def peaks(bands: Floats) -> Floats:
    """What each band has more than its neighbours, which leaves out noise and the colour of the instrument."""
    near = np.abs(BANDS[:, None] - BANDS) <= _NEIGHBOURS // 2
    averaging = (near / near.sum(axis=0)).astype(np.float32)
    above: Floats = np.maximum(bands - bands @ averaging, 0)
    return above


def profiles(bands: Floats, weak: float = 1e-6) -> Floats:
    """Each row as bands and then as 12 pitch classes, so that the product of two rows is their likeness, up to 1."""
    chroma = bands @ (BANDS[:, None] % 12 == np.arange(12)).astype(np.float32)
    halves = []
    for half in (bands, chroma):
        centred = half - half.mean(axis=1, keepdims=True)
        lengths = np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), weak)
        halves.append(centred / (lengths * 2**0.5))
    return np.hstack(halves)


def _spectra(samples: Floats, window: int, hop: int) -> Iterator[Floats]:
    """Magnitudes, a block of frames at a time. Frame n is centred on sample n * hop."""
    frames = sliding_window_view(np.pad(samples, window // 2), window)[::hop]
    taper = np.hanning(window).astype(np.float32)
    for start in range(0, len(frames), _BLOCK_FRAMES):
        # With a norm, NumPy stays in single precision, which is four times as fast.
        yield np.abs(np.fft.rfft(frames[start : start + _BLOCK_FRAMES] * taper, norm="ortho"))


def _pitch(hertz: NDArray[np.floating]) -> NDArray[np.floating]:
    pitches: NDArray[np.floating] = 69 + 12 * np.log2(hertz / 440)
    return pitches


def _tuning(samples: Floats) -> float:
    """The mean distance of the spectral peaks from the semitones, taken round a circle."""
    low, high = (hertz * _PITCH_WINDOW // RATE for hertz in _TUNING_HERTZ)
    total = 0j
    for spectra in _spectra(samples, _PITCH_WINDOW, max(len(samples) // _TUNING_FRAMES, _HOP)):
        logs = np.log(spectra[:, low - 1 : high + 1] + 1e-9)
        below, middle, above = logs[:, :-2], logs[:, 1:-1], logs[:, 2:]
        strong = middle > middle.max(axis=1, keepdims=True) - 2.5
        found = strong & (middle > below + 1e-3) & (middle >= above)
        below, middle, above = below[found], middle[found], above[found]
        summits = low + np.nonzero(found)[1] + (below - above) / (2 * (below - 2 * middle + above))  # of a parabola
        total += np.sum(np.exp(middle / 2) * np.exp(2j * np.pi * _pitch(summits * RATE / _PITCH_WINDOW)))
    return float(np.angle(total) / (2 * np.pi))


def _bands(samples: Floats, window: int, tuning: float) -> Floats:
    """The magnitude in each semitone."""
    hertz = np.fft.rfftfreq(window, 1 / RATE)[:, None]
    centres = 440 * 2 ** ((BANDS + tuning - 69) / 12)
    widths = np.maximum(centres * (2 ** (1 / 12) - 1), RATE / window)
    weights = np.maximum(1 - np.abs(hertz - centres) / widths, 0).astype(np.float32)
    return np.concatenate([np.sqrt(np.square(spectra) @ weights) for spectra in _spectra(samples, window, _HOP)])


def _compressed(bands: Floats) -> Floats:
    """On a logarithmic scale, and against the level around each frame, so that soft passages count like loud ones."""
    levels = _around(bands.max(axis=1), _LEVEL_FRAMES).mean(axis=1)
    least = max(_QUIETEST * float(np.quantile(levels, 0.9)), 1e-3 * float(levels.max()), 1e-9)
    compressed: Floats = np.log1p(10 * bands / np.maximum(levels, least)[:, None])
    return compressed


def _around(values: Floats, count: int) -> Floats:
    """For each value, the odd `count` of values that it is the middle of."""
    return sliding_window_view(np.pad(values, count // 2, "edge"), count)
