"""What a recording holds of a walk's chords, and which of its sound fits none of them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.audio.aligner import SoundAligner
from playthrough.music.matching.audio.features import FRAME_RATE, Features, Floats
from playthrough.music.matching.audio.templates import Templates
from playthrough.music.matching.evidence import Heard, Ints, Stray, runs
from playthrough.music.matching.traceback import Alignment

STEP_RATE = FRAME_RATE // 2
_SAMPLE_CHORDS = 256
_CHANCE_SHARE, _CHANCE_LEAST = 0.5, 0.1
_SILENT = 0.25  # of the cost of other sound: a chord may be held through a rest, but does not begin in one
_PICKED = 0.4
_PASSAGE, _AS_ELSEWHERE = 33, 0.35  # chords, and the share that they must gain of what their best visit does
_DRAGGED, _THIN = 5, 2  # times a chord's floor, and the gain a frame
_SAME_SOUND = 0.5  # the likeness of two frames of one chord
_DRAGGED_CHORDS = 5
_EDGE = 3  # frames at either end, in which a cut may leave a scrap of another note
_NEIGHBOURS = 9  # chords that are judged together
_MOMENT = 4  # frames
_PITCHED = 0.2  # of the clarity of the sound that fits; applause and hiss have less
_SHORT_STRAY, _LONG_STRAY = STEP_RATE, 4 * STEP_RATE
_GAP = 2 * STEP_RATE  # frames without notes that part other playing from the piece
_ECHO = 2 * STEP_RATE  # frames for which the last chord may ring on

Flags = NDArray[np.bool_]


def coarse(features: Features) -> tuple[Floats, Floats, Floats]:
    """What sounds, what is struck, and the clarity, at `STEP_RATE`."""
    even = len(features.sounding) // 2 * 2
    sounding = (features.sounding[:even:2] + features.sounding[1:even:2]) / 2
    first, second = features.attacks[:even:2], features.attacks[1:even:2]
    attacks = (first + second) / 2
    longest = np.maximum(np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1))
    attacks *= (longest / np.maximum(np.linalg.norm(attacks, axis=1), 1e-6))[:, None]
    # Notes last, while the chance peaks of noise are gone a moment later.
    notes = sounding * features.strength[:even:2, None]
    lasting = np.einsum("ij,ij->i", notes[:-_MOMENT], notes[_MOMENT:])
    return sounding, attacks, _smoothed(np.pad(lasting, _MOMENT // 2), STEP_RATE // 2)


def chance_likeness(templates: Templates, sounding: Floats) -> Floats:
    """For each frame, the likeness that a wrong chord of this score may have."""
    sample = templates.sounding[np.linspace(0, len(templates.sounding) - 1, _SAMPLE_CHORDS).astype(np.int64)]
    likeness = sounding @ sample.T
    rank = _SAMPLE_CHORDS * 9 // 10
    high: Floats = np.partition(likeness, rank, axis=1)[:, rank]
    presence = np.maximum(np.linalg.norm(sounding, axis=1), _SILENT)
    chance: Floats = _CHANCE_SHARE * high + _CHANCE_LEAST * presence
    # An alignment can pick its frames, so wrong music wins some of what the best chords would.
    chance += _PICKED * _smoothed(np.maximum(likeness.max(axis=1) - chance, 0), 2 * STEP_RATE)
    return chance


def hear(aligner: SoundAligner, alignment: Alignment, window: range, clarity: Floats) -> Heard:
    chords, takers = alignment.chords, alignment.takers
    frames = np.flatnonzero(takers >= 0)
    entered, first = np.unique(takers[frames], return_index=True)
    places = np.zeros(len(chords), np.int64)
    places[entered] = window.start + frames[first]
    gains = np.bincount(takers[frames], aligner.gains(chords[takers[frames]], frames), len(chords))
    is_heard = _are_heard(gains, np.isin(np.arange(len(chords)), takers[_EDGE:-_EDGE]))
    is_heard &= ~_fit_elsewhere(chords, gains)
    pitched = clarity > _PITCHED * np.median(clarity[window.start + frames]) if len(frames) else clarity > 0
    moving = pitched[window.start : window.stop] & _changes(aligner.frames.sounding)
    is_heard &= ~_dragged(np.bincount(takers[frames], moving[frames], len(chords)), aligner.floors[chords], gains)
    hits = aligner.chords.pitches.sum(axis=1)[chords] * is_heard
    if not is_heard.any():
        return Heard(hits, places, (0, 0), [])
    fitting = np.zeros(len(clarity), np.bool_)
    fitting[window.start + frames] = is_heard[takers[frames]]
    start, last = np.flatnonzero(fitting)[[0, -1]]
    notes_a_frame = hits.sum() / fitting.sum()
    before = round(notes_a_frame * _adjoining(pitched[window.start : start][::-1]))
    after = round(notes_a_frame * max(_adjoining(pitched[last + 1 : window.stop]) - _ECHO, 0))
    return Heard(hits, places, (before, after), list(_strays(fitting, pitched)))


def _are_heard(gains: NDArray[np.number], sounds: Flags) -> Flags:
    """Of the chords that take any frames, those that fit. A lucky one among many that are left out does not count."""
    fits = (gains > 0) | (_smoothed(gains, _NEIGHBOURS) > 0)
    has_company = _smoothed(np.where(sounds, 1, -1), _NEIGHBOURS) > 0
    return sounds & fits & has_company


def _fit_elsewhere(chords: Ints, gains: NDArray[np.number]) -> Flags:
    """The passages that fit far better on another visit. Other music in the same key can pass for them by itself."""
    around = _smoothed(gains, _PASSAGE)
    best = np.zeros(chords.max(initial=0) + 1)
    np.maximum.at(best, chords, around)
    worse: Flags = (around < _AS_ELSEWHERE * best[chords]) & (best[chords] > 0)
    return worse


def _changes(sounding: Floats) -> Flags:
    """The frames after which other notes soon sound."""
    later = sounding[np.minimum(np.arange(len(sounding)) + 2 * _MOMENT, len(sounding) - 1)]
    changed: Flags = np.einsum("ij,ij->i", sounding, later) < _SAME_SOUND
    return changed


def _dragged(moving: NDArray[np.number], floors: Ints, gains: NDArray[np.number]) -> Flags:
    """The chords that fit poorly and are held while the music moves on for long, given their `moving` frames.

    A bar can be drawn out over a whole strain in its key.
    """
    around = _smoothed(moving, _DRAGGED_CHORDS)
    is_long = around > _DRAGGED * _smoothed(floors, _DRAGGED_CHORDS)
    is_thin: Flags = _smoothed(gains, _DRAGGED_CHORDS) < _THIN * around
    return is_long & is_thin


def _adjoining(pitched: Flags) -> int:
    """How many frames are pitched before the first long gap."""
    gaps = (run.start for run in runs(~pitched) if len(run) >= _GAP)
    return int(pitched[: next(gaps, None)].sum())


def _strays(fitting: Flags, pitched: Flags) -> Iterator[Stray]:
    for run in runs(~fitting):
        notes = run.start + np.flatnonzero(pitched[run.start : run.stop])
        if len(notes) >= _SHORT_STRAY:
            yield Stray(range(notes[0], notes[-1] + 1), len(notes) >= _LONG_STRAY)


def _smoothed(values: NDArray[np.generic], count: int) -> Floats:
    sums = np.convolve(values.astype(np.float32), np.ones(count, np.float32))
    return (sums[count // 2 : count // 2 + len(values)] / count).astype(np.float32)
