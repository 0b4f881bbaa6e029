"""What the written chords would sound like, and the keys in which a recording may play them."""

from typing import NamedTuple

import numpy as np

from playthrough.music.matching.audio.features import BANDS, Floats, peaks, profiles
from playthrough.music.matching.chords import PITCHES, Chords
from playthrough.music.matching.evidence import Ints

_PARTIALS = {0: 1.0, 12: 0.6, 19: 0.35, 24: 0.25, 28: 0.12, 31: 0.08}  # by semitones above the note
_FADING = 0.5  # what is left of a note at each later chord
_RINGING_CHORDS = 4
_SHIFTS = range(-6, 6)
_RIVAL = 0.25  # how far behind the best correlation a key is still worth an alignment
_MOST_TRIED = 3
_OCTAVES = -24, -12, 12, 24
_CLEARLY = 1.2  # times the likeness; a weak fundamental alone makes no other octave


class Templates(NamedTuple):
    """A row for each written chord, to be compared with the features of the same name."""

    sounding: Floats
    attacks: Floats


def make_templates(chords: Chords, shift: int) -> Templates:
    intervals = BANDS - (np.arange(PITCHES)[:, None] + shift)
    notes = np.sum([weight * (intervals == interval) for interval, weight in _PARTIALS.items()], axis=0)
    struck = chords.pitches.astype(np.float32) @ notes.astype(np.float32)
    sounding = struck.copy()
    for age in range(1, _RINGING_CHORDS + 1):
        np.maximum(sounding[age:], struck[:-age] * _FADING**age, out=sounding[age:])
    return Templates(profiles(peaks(sounding)), profiles(struck))


def likely_shifts(chords: Chords, sounding: Floats) -> list[int]:
    """Semitones above the score, from how much each pitch class sounds. The written pitch is always among them."""
    written = make_templates(chords, 0).sounding[:, len(BANDS) :].mean(axis=0)
    heard = sounding[:, len(BANDS) :].mean(axis=0)
    scale = max(float(np.linalg.norm(written) * np.linalg.norm(heard)), 1e-9)
    fits = {shift: float(np.roll(written, shift) @ heard) / scale for shift in _SHIFTS}
    ranked = sorted(fits, key=lambda shift: -fits[shift])[:_MOST_TRIED]
    return list(dict.fromkeys([*(shift for shift in ranked if fits[shift] >= fits[ranked[0]] - _RIVAL), 0]))


def in_best_octave(chords: Chords, shift: int, played: Ints, sounding: Floats) -> int:
    """The shift, or the same key in an octave that fits clearly better. `played` is the chord at each frame."""

    def likeness(semitones: int) -> float:
        written = make_templates(chords, semitones).sounding[played]
        return float(np.sum(written[:, : len(BANDS)] * sounding[:, : len(BANDS)]))

    others = {shift + octave: likeness(shift + octave) for octave in _OCTAVES}
    best = max(others, key=others.__getitem__)
    return best if others[best] > _CLEARLY * abs(likeness(shift)) else shift
