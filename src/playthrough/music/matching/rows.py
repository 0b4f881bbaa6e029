"""What the search adds up, and what it asks of an aligner.

A place is a point in the performance: the number of notes played so far, or of frames of sound. A row holds, for each
place, the best gain with which a walk gets this far by then. A gain is roughly ten times the logarithm of how much
likelier the fit is than chance. A cell's low bits carry the place at which its step began, so that taking maxima also
keeps the way back.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.chords import Chords

UNIT = 1 << 24  # one point of gain
ORIGIN = (1 << 20) - 1  # the bits that carry a place; those between them and UNIT break ties
NEVER = -(1 << 60)

PARTIAL = -80  # beginning late, or breaking off
# Any amount of playing that fits no bar, as in a cadenza or a false start. If it cost by its length, a repeat that was
# never played would be the cheapest way to explain it.
ASIDE = -100

Cells = NDArray[np.int64]
running_maximum = np.fmax.accumulate  # on whole numbers the same as `maximum`, in a third of the time


class Row(NamedTuple):
    """One row of the alignment's table, as far as it is kept."""

    start: int  # the place that the first cell stands for
    cells: Cells

    @property
    def stop(self) -> int:
        return self.start + len(self.cells)

    def at(self, place: int) -> int | None:
        return int(self.cells[place - self.start]) if self.start <= place < self.stop else None


class Aligner(ABC):
    """How well one performance fits the written chords. Each chord takes the next few places, or none."""

    chords: Chords
    end: int  # the last place
    usual_gain: int  # what a place that fits may be expected to gain
    unbroken = False  # whether asides are allowed only before and after the walk

    @abstractmethod
    def opening(self, width: int) -> Row:
        """The row before the first bar."""

    @abstractmethod
    def places_for(self, chords: range) -> int:
        """About how many places these chords take."""

    @abstractmethod
    def step(self, row: Row, chords: range, *, late: bool, by_chord: bool = False) -> Cells:
        """The row after each of the chords. With `late`, the performance may begin at any of them.

        Cells tell the place at which the first chord began; with `by_chord`, the place at which their own did.
        """

    @abstractmethod
    def break_off(self, start: int, rows: Cells) -> tuple[int, int, int]:
        """The best gain of breaking off within the rows of a step, with the index of its chord, and its place."""

    @abstractmethod
    def close(self, row: Row) -> tuple[int, int]:
        """The best gain after the last bar, and its place."""

    def taken(self, row: Row) -> range:
        """The places of the chord that ends a row made `by_chord`, without an aside after it."""
        best = int(row.cells.argmax())
        aside = row.cells[-1] == row.cells[best] + ASIDE * UNIT
        return range(int(row.cells[-1]) & ORIGIN, row.start + best if aside else row.stop - 1)
