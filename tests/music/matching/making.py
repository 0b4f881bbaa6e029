"""Made-up pieces, and made-up performances of any piece."""

import math
import random
from fractions import Fraction

import mido

from playthrough.music.formats.document import BarTime, Document
from playthrough.music.formats.notes import Note, Notes
from playthrough.music.formats.parts import Part
from playthrough.music.routed import play
from playthrough.music.sound.onsets import Onset, struck_notes
from playthrough.music.stated import stated_order
from tests.music.notation import roadmap

SCALE = [octave + step for octave in (48, 60, 72) for step in (0, 2, 4, 5, 7, 9, 11)]


class MadeUp(Document):
    def __init__(self, written, bars, times):
        super().__init__(b"")
        self.roadmaps, self._bars, self._times = [written], bars, times

    def write(self, paths, style):
        raise NotImplementedError

    def timing(self, piece):
        return self._times

    def parts(self, piece):
        return [Part()]

    def notes(self, piece):
        notes = Notes(len(self._bars))
        for bar, onsets in enumerate(self._bars):
            notes.add(bar, [Note(offset, 0.25, pitch) for offset, pitch in onsets])
        return notes


def piece(written, *, seed=0, bars=None, quarters=None, **details):
    """A tune in quavers over a bass, different in every bar unless `bars` gives the pitches of each."""
    signs, dice = roadmap(written, **details), random.Random(seed)
    if bars is None:
        onsets = [
            [Onset(step / 2, dice.choice(SCALE[7:])) for step in range(8)]
            + [Onset(beat, dice.choice(SCALE[:7])) for beat in (0, 2)]
            for _ in signs.labels
        ]
    else:
        onsets = [[Onset(4 * step / len(bar), pitch) for step, pitch in enumerate(bar)] for bar in bars]
    times = [BarTime(Fraction(length), (4, 4)) for length in quarters or [4] * len(signs)]
    return play("made-up", MadeUp(signs, onsets, times), 0, {})


def perform(playing, order, *, seed=0, shift=0, wrong=0.0, missing=0.0, trills=0.0, rubato=0.3, start=1.0):
    """The notes as (seconds, pitch), and the seconds of each barline. The shares are chances for each note."""
    dice = random.Random(seed)
    struck, times = struck_notes(playing), playing.document.timing(playing.piece)

    def clock(quarters):
        return start + 0.55 * (quarters + rubato * 3 * math.sin(quarters / 3))

    notes, barlines, reached = [], [], 0.0
    for bar in stated_order(playing.roadmap, order) if isinstance(order, str) else order:
        barlines.append(clock(reached))
        for offset, pitch in sorted({(note.offset, note.pitch) for note in struck[bar]}):
            seconds = max(clock(reached + offset) + dice.gauss(0, 0.01), 0)
            pitch += shift + (dice.choice([-5, -2, -1, 1, 2, 6]) if dice.random() < wrong else 0)
            if dice.random() >= missing:
                notes.append((seconds, pitch))
                if dice.random() < trills:
                    notes += [(seconds + 0.05 * turn, pitch + 2 * (turn % 2)) for turn in range(1, 5)]
        reached += float(times[bar].length)
    return sorted(notes), [*barlines, clock(reached)]


def save(path, notes):
    """At the default tempo, 500 ticks a quarter note make a tick a millisecond."""
    events = [(round(seconds * 1000) + held, velocity, pitch) for seconds, pitch in notes for held, velocity in _KEY]
    track, now = mido.MidiTrack(), 0
    for tick, velocity, pitch in sorted(events):
        track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=tick - now))
        now = tick
    mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(path)
    return path


_KEY = (0, 64), (40, 0)
