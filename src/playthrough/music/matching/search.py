"""One alignment of a performance over the whole graph of choices.

Rows are cut down to the places that can still win, so the work grows with the length of the piece alone.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from playthrough.errors import PlaythroughError
from playthrough.music.matching.rows import ASIDE, NEVER, ORIGIN, UNIT, Aligner, Cells, Row
from playthrough.music.routes.graph import Edge, Graph

MAX_CELLS = 50_000_000
_STEP_CHORDS = 32
_NOT_AS_WRITTEN = ORIGIN + 1  # far less than a point: where the notes cannot tell, the signs decide


class Step(NamedTuple):
    """The search's way through the chords of one edge."""

    chords: range
    row: Row  # after the chords
    opening: int  # the first cell before them
    late: bool


class Trail(NamedTuple):
    """The steps along one edge, and the row that they bring to its target."""

    edge: Edge
    steps: Sequence[Step]
    row: Row


class Finish(NamedTuple):
    """A way for the performance to end: in the last step of the trail, at this place."""

    gain: int
    trail: Trail
    place: int
    whole: bool  # False if it breaks off


class Search:
    """`reach` is the number of stray or missing places in a row that the alignment is sure to get over."""

    def __init__(self, graph: Graph, aligner: Aligner, reach: int) -> None:
        self.graph, self.aligner, self._reach = graph, aligner, reach
        self.arrivals: list[list[Trail]] = [[] for _ in graph.leaving]
        self.finishes: list[Finish] = []
        self._slack = reach * aligner.usual_gain * UNIT
        self._front = np.full(aligner.end + 1, NEVER)  # the best gain so far at each place
        self._lost = True  # no walk has fitted for long, so the performance may yet begin further on
        self._cells = 0
        opening = aligner.opening(min(reach, aligner.end + 1))
        for node, edges in enumerate(graph.leaving):
            rows = [trail.row for trail in self.arrivals[node]] if node else [opening]
            if rows and edges:
                row = _merged(rows)
                for edge in edges:
                    self._follow(edge, row)
        for trail in self.arrivals[graph.end]:
            gain, place = aligner.close(trail.row)
            self.finishes.append(Finish(gain, trail, place, True))

    def _follow(self, edge: Edge, row: Row) -> None:
        if not edge.as_written:
            row = Row(row.start, row.cells - _NOT_AS_WRITTEN)
        steps: list[Step] = []
        best: tuple[int, int, Step] | None = None
        for chords in _in_steps(self.aligner.chords.of(edge.choice.bars)):
            row = self._widened(row, chords)
            opening, late = int(row.cells[0]), self._lost
            rows = self.aligner.step(row, chords, late=late)
            gain, last, place = self.aligner.break_off(row.start, rows)
            if best is None or gain > best[0]:
                cell = Row(place, rows[last, [place - row.start]])
                best = gain, len(steps), Step(chords[: last + 1], cell, opening, late)
            row = self._pruned(Row(row.start, rows[-1]))
            if not len(row.cells):
                break
            steps.append(Step(chords, row, opening, late))
        else:
            self.arrivals[edge.target].append(Trail(edge, steps, row))
        if best:
            gain, count, step = best
            self.finishes.append(Finish(gain, Trail(edge, [*steps[:count], step], step.row), step.row.start, False))

    def _widened(self, row: Row, chords: range) -> Row:
        """The row up to some way past its best place; further on, it has only an aside."""
        written = self.aligner.places_for(chords)
        best = int(row.cells.argmax()) + 1
        width = min(best + self._reach + written, self.aligner.end + 1 - row.start)
        aside = np.full(max(width - len(row.cells), 0), row.cells[-1] + ASIDE * UNIT)
        return Row(row.start, np.concatenate([row.cells[:width], aside]))

    def _pruned(self, row: Row) -> Row:
        """Without the first places, if other walks did far better by then."""
        front = self._front[row.start : row.stop]
        np.maximum(front, row.cells, out=front)
        self._lost = self._lost and row.cells.max() < self._slack
        hopeful = row.cells >= front - self._slack
        first = int(hopeful.argmax()) if hopeful.any() else len(hopeful)
        self._cells += len(hopeful) - first
        if self._cells > MAX_CELLS:
            raise PlaythroughError(f"the match needs more than the limit of {MAX_CELLS:,} comparisons held at once")
        return Row(row.start + first, row.cells[first:].copy())


def _in_steps(chords: range) -> Iterator[range]:
    return (chords[start : start + _STEP_CHORDS] for start in range(0, len(chords), _STEP_CHORDS))


def _merged(rows: Sequence[Row]) -> Row:
    if len(rows) == 1:
        return rows[0]
    start = min(row.start for row in rows)
    cells: Cells = np.full(max(row.stop for row in rows) - start, NEVER)
    for row in rows:
        part = cells[row.start - start : row.stop - start]
        np.maximum(part, row.cells, out=part)
    return Row(start, cells)
