"""Which alignments to make of played notes, and whether the best of them is better than chance."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from playthrough.music.matching.chords import PITCHES, Chords
from playthrough.music.matching.evidence import Evidence, Floats, Heard, Ints, Stray, runs
from playthrough.music.matching.follower import Attempt, Follower, Report, Verdict
from playthrough.music.matching.midi.aligner import SINGLE_NOTE, STRAY, NoteAligner
from playthrough.music.matching.midi.reading import Performance
from playthrough.music.matching.midi.transposition import likely_shifts
from playthrough.music.matching.traceback import Alignment
from playthrough.music.routes.graph import Graph

_NEAR, _FAR = 200, 1_600  # reaches

_LEAST_PLAYED, _LEAST_WRITTEN = 0.4, 0.6  # shares of the notes; a piece that only quotes the theme has fewer
_CLEAR_GAIN = 10  # a note; a fair performance gains about 20, and a few notes of another piece may reach 6
_LUCKY_GAIN = 40  # times the square root of the notes: what the best place in the best key may gain by luck
_TIMES_CHANCE = 2.5

_STRAY_NOTES = 24  # in a row, bar chance hits, are more than an ornament or a slip
_FEWEST_ASIDE = 6  # notes that could be told to be bars of the score


class NoteFollower(Follower):
    """Follows the notes of a MIDI performance through the score."""

    def __init__(self, graph: Graph, chords: Chords, performance: Performance) -> None:
        super().__init__(graph, chords)
        self._performance = performance
        self.end = len(performance.seconds)

    def first_attempt(self, report: Report) -> Attempt:
        shifts = likely_shifts(self.chords, self._performance)
        attempts = []
        for shift in shifts:
            attempts.append(self._within_reach(range(self.end), shift, _NEAR))
            report(len(attempts) / (len(shifts) + 1))
        return self._widened(max(attempts, key=lambda each: (each.gain, -abs(each.shift))))

    def attempt(self, window: range, shift: int) -> Attempt:
        near = self._within_reach(window, shift, _NEAR)
        return near if len(window) <= _NEAR else self._widened(near)

    def unbroken_attempt(self, window: range, shift: int) -> Attempt:
        return self._within_reach(window, shift, self._wide_reach(window), unbroken=True)

    def verdict(self, attempt: Attempt) -> Verdict:
        gain, shift, window, reach, evidence = attempt
        played = len(window)
        # A whole route may come with an accompaniment, or with other pieces around it.
        is_whole = evidence.complete and evidence.share_heard > _LEAST_WRITTEN
        if evidence.hits.sum() < _LEAST_PLAYED * played and not is_whole:
            return "another piece"
        beyond_luck = gain >= _LUCKY_GAIN * sqrt(played)
        if gain >= _CLEAR_GAIN * played:
            return "this piece" if beyond_luck or evidence.complete else "another piece"
        if not beyond_luck:
            return "another piece"
        # Played backwards, the notes keep their key and texture, so they show what chance gains on this score.
        seconds, pitches = self._notes(window)
        chance, _ = self.align(NoteAligner(self.chords, Performance(-seconds[::-1], pitches[::-1]), shift), reach)
        if gain < _TIMES_CHANCE * chance:
            return "another piece"
        return "this piece" if evidence.share_heard > _LEAST_WRITTEN else "doubtful"

    def seconds(self, place: int) -> float:
        return float(self._performance.seconds[place])

    def chord_times(self, attempt: Attempt) -> tuple[Ints, Floats]:
        struck, heard = attempt.evidence.struck, attempt.evidence.heard
        return struck, self._performance.seconds[heard.places[struck]]

    def _notes(self, window: range) -> Performance:
        seconds, pitches = self._performance
        return Performance(seconds[window.start : window.stop], pitches[window.start : window.stop])

    def _widened(self, attempt: Attempt) -> Attempt:
        """The better of this and a wider alignment, if it may have lost its way."""
        evidence, notes = attempt.evidence, len(attempt.window)
        unexplained = notes - evidence.hits.sum()
        if evidence.begins_late or (unexplained > _NEAR and (evidence.breaks_off or 4 * unexplained > notes)):
            reach = self._wide_reach(attempt.window)
            return max(attempt, self._within_reach(attempt.window, attempt.shift, reach), key=lambda each: each.gain)
        return attempt

    def _wide_reach(self, window: range) -> int:
        return len(window) * SINGLE_NOTE if self.is_affordable(window) else _FAR

    def _within_reach(self, window: range, shift: int, reach: int, *, unbroken: bool = False) -> Attempt:
        aligner = NoteAligner(self.chords, self._notes(window), shift, unbroken=unbroken, parted=window.start > 0)
        gain, alignment = self.align(aligner, reach)
        evidence = Evidence(self.chords, alignment, self._heard(aligner, alignment, window))
        return Attempt(gain, shift, window, reach, evidence)

    def _heard(self, aligner: NoteAligner, alignment: Alignment, window: range) -> Heard:
        chords, takers = alignment.chords, alignment.takers
        taken = np.flatnonzero(takers >= 0)
        gains = np.full(len(window), STRAY)  # of each played note
        gains[taken] = aligner.fits[chords[takers[taken]], aligner.pitches[taken]]
        # A written note is hit once, however often a trill or tremolo strikes it.
        right = np.flatnonzero(gains > 0)
        hits = np.sort(right[np.unique(takers[right] * PITCHES + aligner.pitches[right], return_index=True)[1]])
        struck, first, count = np.unique(takers[hits], return_index=True, return_counts=True)
        # The middle note stands for its chord, so that a grace note or an early bass does not move the barline.
        places = np.zeros(len(chords), np.int64)
        places[struck] = window.start + hits[first + count // 2]
        spare = (int(hits[0]), len(window) - 1 - int(hits[-1])) if len(hits) else (0, 0)
        strays = list(_strays(np.pad(gains, (window.start, self.end - window.stop), constant_values=STRAY)))
        return Heard(np.bincount(takers[hits], minlength=len(chords)), places, spare, strays)


def _strays(gains: Ints) -> Iterator[Stray]:
    """Long stretches that fit badly, and short ones that do not fit at all."""
    in_long = np.zeros(len(gains), np.bool_)
    if len(gains) >= _STRAY_NOTES:
        window = np.ones(_STRAY_NOTES)
        poor = np.convolve(gains, window, "valid") < STRAY * _STRAY_NOTES * 0.6
        in_long = np.convolve(poor, window) > 0
    for run in runs(in_long | (gains == STRAY)):
        long = bool(in_long[run.start : run.stop].any())
        if long or len(run) >= _FEWEST_ASIDE:
            bounds = _without_fitting_ends(gains[run.start : run.stop])
            yield Stray(run[bounds], long)


def _without_fitting_ends(gains: Ints) -> slice:
    """The stretch that loses most, so that a stray does not take in the good notes beside a slip."""
    sums = np.r_[0, np.cumsum(gains)]
    stop = int((sums - np.maximum.accumulate(sums)).argmin())
    return slice(int(sums[:stop].argmax()), stop)
