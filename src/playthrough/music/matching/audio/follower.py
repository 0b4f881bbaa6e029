"""Which alignments to make of a recording, and whether the best of them is better than chance."""

from collections.abc import Sequence

import numpy as np

from playthrough.music.matching.audio.aligner import POINTS, Frames, SoundAligner
from playthrough.music.matching.audio.features import FRAME_RATE, Features
from playthrough.music.matching.audio.hearing import STEP_RATE, chance_likeness, coarse, hear
from playthrough.music.matching.audio.pace import local_paces
from playthrough.music.matching.audio.templates import Templates, in_best_octave, likely_shifts, make_templates
from playthrough.music.matching.audio.times import struck_frames
from playthrough.music.matching.chords import Chords
from playthrough.music.matching.evidence import Evidence, Floats, Ints
from playthrough.music.matching.follower import Attempt, Follower, Report, Verdict
from playthrough.music.routes.graph import Graph

_NEAR, _FAR = 30 * STEP_RATE, 240 * STEP_RATE  # reaches
_PACE_CHORDS = 24
_SURE_KEY = 3  # the gain a frame that spares trying other keys
_SAMPLED = 4  # one frame in so many tells the octave
_FLOOR = 0.5  # of a chord's length at the local pace; without it, a whole repeat can be squeezed into applause
_OUT_OF_TUNE = 0.65  # semitones that are a matter of tuning, not of key

_LEAST_GAIN = 60  # about half a second of music that fits
_CLEAR_GAIN = 2.2  # a frame; a clean recording gains 2 to 5, and another piece about 1
_WELL_HEARD, _MOSTLY_HEARD, _HALF_HEARD = 0.8, 0.7, 0.5  # shares of the written notes
_BEYOND_CHANCE, _FAR_BEYOND_CHANCE = 2.2, 4  # times what the score gains backwards


class SoundFollower(Follower):
    """Follows a recording through a score.

    Its places are frames at `STEP_RATE`.
    """

    def __init__(self, graph: Graph, chords: Chords, lengths: Sequence[float], features: Features) -> None:
        super().__init__(graph, chords)
        self._lengths, self._features = lengths, features
        self._sounding, self._attacks, self._clarity = coarse(features)
        self.end = len(self._sounding)
        self._floors = np.ones(len(chords.offsets), np.int64)
        self._keys: dict[int, tuple[Templates, Frames]] = {}

    def first_attempt(self, report: Report) -> Attempt:
        """A rough alignment finds the key and the pace; the next one holds the chords to that pace."""
        shifts, everything = likely_shifts(self.chords, self._sounding), range(self.end)
        attempts = []
        for shift in shifts:
            attempts.append(self._within_reach(everything, shift, _NEAR))
            report(len(attempts) / (len(shifts) + 1))
            if attempts[-1].gain >= _SURE_KEY * self.end:
                break
        rough = self._widened(max(attempts, key=lambda each: (each.gain, -abs(each.shift))))
        self._floors = self._floors_at_pace(rough.evidence)
        alignment = rough.evidence.alignment
        frames = np.flatnonzero(alignment.takers >= 0)[::_SAMPLED]
        played = alignment.chords[alignment.takers[frames]]
        return self.attempt(everything, in_best_octave(self.chords, rough.shift, played, self._sounding[frames]))

    def attempt(self, window: range, shift: int) -> Attempt:
        return self._widened(self._within_reach(window, shift, _NEAR))

    def unbroken_attempt(self, window: range, shift: int) -> Attempt:
        return self._within_reach(window, shift, self._wide_reach(window), unbroken=True)

    def verdict(self, attempt: Attempt) -> Verdict:
        heard = attempt.evidence.share_heard
        frames = np.count_nonzero(attempt.evidence.alignment.takers >= 0)
        if attempt.gain < _LEAST_GAIN or not heard:
            return "another piece"
        if heard >= _MOSTLY_HEARD and attempt.gain >= _CLEAR_GAIN * frames:
            return "this piece"
        times_chance = attempt.gain / max(self._chance_gain(attempt), _LEAST_GAIN)
        if heard >= _WELL_HEARD:
            return "this piece" if times_chance >= _FAR_BEYOND_CHANCE else "doubtful"
        least = _BEYOND_CHANCE if heard >= _HALF_HEARD else _FAR_BEYOND_CHANCE
        return "doubtful" if times_chance >= least else "another piece"

    def seconds(self, place: int) -> float:
        return place / STEP_RATE

    def transposition(self, attempt: Attempt) -> int:
        return attempt.shift if abs(attempt.shift + self._features.tuning) > _OUT_OF_TUNE else 0

    def chord_times(self, attempt: Attempt) -> tuple[Ints, Floats]:
        evidence = attempt.evidence
        templates, _ = self._in_key(attempt.shift)
        struck, (quarters, _) = evidence.struck, evidence.quarters(self._lengths)
        places = evidence.heard.places
        frames = []
        after_aside = evidence.alignment.takers[places[struck[1:]] - attempt.window.start - 1] < 0
        for passage in np.split(struck, np.flatnonzero(after_aside) + 1):
            chords, estimates = evidence.alignment.chords[passage], places[passage] * FRAME_RATE // STEP_RATE
            frames.append(struck_frames(self._features, templates, chords, quarters[passage], estimates))
        return struck, np.maximum.accumulate(np.concatenate(frames)) / FRAME_RATE

    def _chance_gain(self, attempt: Attempt) -> int:
        """What the score gains backwards: it keeps its key and its chords, but is another piece."""
        templates, frames = self._in_key(attempt.shift)
        backwards = Templates(templates.sounding[::-1].copy(), templates.attacks[::-1].copy())
        aligner = SoundAligner(self.chords, backwards, self._floors[::-1], frames.within(attempt.window))
        return self.align(aligner, attempt.reach)[0]

    def _in_key(self, shift: int) -> tuple[Templates, Frames]:
        if shift not in self._keys:
            templates = make_templates(self.chords, shift)
            chance = chance_likeness(templates, self._sounding)
            self._keys[shift] = templates, Frames(self._sounding, self._attacks, chance)
        return self._keys[shift]

    def _widened(self, attempt: Attempt) -> Attempt:
        """The better of this and a wider alignment, if it may have lost its way."""
        evidence, window = attempt.evidence, attempt.window
        untaken = np.count_nonzero(evidence.alignment.takers < 0)
        if len(window) > _NEAR and (evidence.begins_late or untaken > _NEAR):
            reach = self._wide_reach(window)
            return max(attempt, self._within_reach(window, attempt.shift, reach), key=lambda each: each.gain)
        return attempt

    def _wide_reach(self, window: range) -> int:
        return len(window) * POINTS if self.is_affordable(window) else _FAR

    def _within_reach(self, window: range, shift: int, reach: int, *, unbroken: bool = False) -> Attempt:
        templates, frames = self._in_key(shift)
        aligner = SoundAligner(self.chords, templates, self._floors, frames.within(window), unbroken=unbroken)
        gain, alignment = self.align(aligner, reach)
        evidence = Evidence(self.chords, alignment, hear(aligner, alignment, window, self._clarity))
        return Attempt(gain, shift, window, reach, evidence)

    def _floors_at_pace(self, evidence: Evidence) -> Ints:
        """The fewest frames of each written chord. Beside a change of tempo, the faster side decides."""
        struck = evidence.struck
        if len(struck) < 2:
            return self._floors
        quarters, places = evidence.quarters(self._lengths)[0][struck], evidence.heard.places[struck]
        before, after = local_paces(quarters, places, _PACE_CHORDS, 0), local_paces(quarters, places, 0, _PACE_CHORDS)
        slowest = np.zeros(len(self._floors))  # of a chord's visits, since one may have been squeezed in
        np.maximum.at(slowest, evidence.alignment.chords[struck], np.minimum(before, after))
        known = np.flatnonzero(slowest)
        if not len(known):
            return self._floors
        barlines = np.cumsum([0, *self._lengths])
        written = np.repeat(barlines[:-1], np.diff(self.chords.firsts)) + self.chords.offsets
        frames = np.diff(written, append=barlines[-1]) * np.interp(np.arange(len(slowest)), known, slowest[known])
        floors: Ints = np.clip(_FLOOR * frames, 1, STEP_RATE).astype(np.int64)
        return floors
