"""Which alignments to make, and whether the best of them is better than chance."""

from math import sqrt
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.matching.aligner import SINGLE_NOTE, UNIT, Aligner
from playthrough.music.matching.chords import Chords
from playthrough.music.matching.evidence import Evidence
from playthrough.music.matching.midi import Performance
from playthrough.music.matching.search import Search
from playthrough.music.matching.traceback import trace
from playthrough.music.matching.transposition import likely_shifts
from playthrough.music.routes.graph import Graph

MAX_CHORDS = 300_000
_NEAR, _FAR = 200, 1_600  # reaches
_AFFORDABLE_CELLS = 100_000_000

_LEAST_PLAYED, _LEAST_WRITTEN = 0.4, 0.6  # shares of the notes; a piece that only quotes the theme has fewer
_CLEAR_GAIN = 10  # a note; a fair performance gains about 20, and a few notes of another piece may reach 6
_LUCKY_GAIN = 40  # times the square root of the notes: what the best place in the best key may gain by luck
_TIMES_CHANCE = 2.5


class Attempt(NamedTuple):
    gain: int
    shift: int
    reach: int
    evidence: Evidence


def best_attempt(graph: Graph, chords: Chords, performance: Performance) -> Attempt:
    """One alignment for each likely transposition, and a wider one if the best of them may have lost its way."""
    rows = sum(len(chords.of(edge.choice.bars)) for edge in graph.edges())
    if rows > MAX_CHORDS:
        raise PlaythroughError(f"the passes through the score hold more than the limit of {MAX_CHORDS:,} chords")
    attempts = (_attempt(graph, chords, performance, shift, _NEAR) for shift in likely_shifts(chords, performance))
    best = max(attempts, key=lambda each: (each.gain, -abs(each.shift)))
    notes = len(performance.seconds)
    unexplained = notes - best.evidence.hits.sum()
    if best.evidence.begins_late or (unexplained > _NEAR and (best.evidence.breaks_off or 4 * unexplained > notes)):
        unbounded = notes * SINGLE_NOTE
        reach = unbounded if rows * notes <= _AFFORDABLE_CELLS else _FAR
        return max(best, _attempt(graph, chords, performance, best.shift, reach), key=lambda each: each.gain)
    return best


def is_this_piece(graph: Graph, chords: Chords, performance: Performance, attempt: Attempt) -> bool:
    gain, shift, reach, evidence = attempt
    played = len(performance.seconds)
    hits = evidence.hits.sum()
    # A whole route may come with an accompaniment, or with other pieces around it.
    if hits < _LEAST_PLAYED * played and not (evidence.complete and hits > _LEAST_WRITTEN * evidence.written.sum()):
        return False
    beyond_luck = gain >= _LUCKY_GAIN * sqrt(played)
    if gain >= _CLEAR_GAIN * played:
        return beyond_luck or evidence.complete
    # Played backwards, the notes keep their key and texture, so they show what chance gains on this score.
    backwards = Performance(-performance.seconds[::-1], performance.pitches[::-1])
    return beyond_luck and gain >= _TIMES_CHANCE * _attempt(graph, chords, backwards, shift, reach).gain


def _attempt(graph: Graph, chords: Chords, performance: Performance, shift: int, reach: int) -> Attempt:
    aligner = Aligner(chords, performance, shift)
    search = Search(graph, aligner, reach)
    gain = round(max(finish.gain for finish in search.finishes) / UNIT)
    return Attempt(gain, shift, reach, Evidence(aligner, performance, trace(search)))
