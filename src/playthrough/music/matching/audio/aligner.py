"""How well frames of sound fit written chords, and one step of the alignment that adds the fits up.

A chord gains its likeness to each frame that it takes, less what any chord would reach there by chance, and on entry
its likeness to the attack. Frames outside the walk gain nothing, so routes of all lengths compete for the same sound.
"""

from typing import NamedTuple

import numpy as np

from playthrough.music.matching.audio.features import Floats
from playthrough.music.matching.audio.templates import Templates
from playthrough.music.matching.chords import Chords
from playthrough.music.matching.evidence import Ints
from playthrough.music.matching.rows import ASIDE, ORIGIN, PARTIAL, UNIT, Aligner, Cells, Row, running_maximum

POINTS = 10  # for a frame that is just like its chord
_ATTACK_WEIGHT, _CHANCE_ATTACK = 3, 0.35
_LEFT_OUT, _LEFT_OUT_A_FRAME = -5, -1.0  # a whole chord, and each frame of its floor
_GRAIN = UNIT // 4  # gains are whole multiples of this, which leaves the low bits of a cell alone


class Frames(NamedTuple):
    """A stretch of a recording."""

    sounding: Floats
    attacks: Floats
    chance: Floats  # the likeness that gains nothing

    def within(self, window: range) -> "Frames":
        return Frames(*(each[window.start : window.stop] for each in self))


class SoundAligner(Aligner):
    """Aligns written chords with frames of sound.

    `floors` gives the fewest frames that each chord takes, unless it is left out.
    """

    usual_gain = 2

    def __init__(
        self, chords: Chords, templates: Templates, floors: Ints, frames: Frames, *, unbroken: bool = False
    ) -> None:
        self.chords, self._templates, self.floors, self.frames = chords, templates, floors, frames
        self.end, self.unbroken = len(frames.chance), unbroken
        self._left_out = np.rint(_LEFT_OUT + _LEFT_OUT_A_FRAME * floors).astype(np.int64) * UNIT
        self._ends_bar = np.isin(np.arange(len(floors)) + 1, chords.firsts)

    def opening(self, width: int) -> Row:
        return Row(0, np.zeros(width, np.int64))

    def places_for(self, chords: range) -> int:
        return 4 * int(self.floors[chords.start : chords.stop].sum())

    def step(self, row: Row, chords: range, *, late: bool, by_chord: bool = False) -> Cells:
        frames, span = slice(row.start, row.stop - 1), slice(chords.start, chords.stop)
        fits = self._templates.sounding[span] @ self.frames.sounding[frames].T - self.frames.chance[frames]
        attacks = self._templates.attacks[span] @ self.frames.attacks[frames].T - _CHANCE_ATTACK
        # With the running sum of a chord's gains taken off, its best first frame is a running maximum.
        sums = np.zeros((len(chords), len(row.cells)), dtype=np.int64)
        np.cumsum(_as_cells(fits, POINTS), axis=1, out=sums[:, 1:])
        entering = _as_cells(attacks, POINTS * _ATTACK_WEIGHT) - sums[:, :-1]
        places = np.arange(row.start, row.stop)
        before = row.cells & ~ORIGIN | places
        for chord, after, entry in zip(chords, sums, entering, strict=True):
            if by_chord:
                before = before & ~ORIGIN | places
            floor = min(self.floors[chord], len(after))
            entry += before[:-1]
            after[floor:] += running_maximum(entry, out=entry)[: len(after) - floor]
            skipped = before + self._left_out[chord]
            after[:floor] = skipped[:floor]
            np.maximum(after, skipped, out=after)
            if self._ends_bar[chord] and not self.unbroken:
                np.maximum(after, running_maximum(after) + ASIDE * UNIT, out=after)
            if late and row.start == 0:
                np.maximum(after, PARTIAL * UNIT, out=after)
            before = after
        return sums

    def break_off(self, start: int, rows: Cells) -> tuple[int, int, int]:
        index, column = divmod(int(rows.argmax()), rows.shape[1])
        return int(rows[index, column]) + PARTIAL * UNIT, index, start + column

    def close(self, row: Row) -> tuple[int, int]:
        best = int(row.cells.argmax())
        return int(row.cells[best]), row.start + best

    def taken(self, row: Row) -> range:
        begins_after_it = row.cells[-1] == PARTIAL * UNIT
        return range(0) if begins_after_it else super().taken(row)

    def gains(self, chords: Ints, frames: Ints) -> Floats:
        """The points of each of the frames for its chord, with the attack where the chord changes."""
        fits = _products(self._templates.sounding[chords], self.frames.sounding[frames]) - self.frames.chance[frames]
        entries = np.flatnonzero(np.diff(chords, prepend=-1))
        attacks = _products(self._templates.attacks[chords[entries]], self.frames.attacks[frames[entries]])
        fits[entries] += _ATTACK_WEIGHT * (attacks - _CHANCE_ATTACK)
        return fits * POINTS


def _as_cells(likeness: Floats, points: float) -> Cells:
    grains: Cells = np.rint(likeness * (points * UNIT / _GRAIN)).astype(np.int64)
    return grains * _GRAIN


def _products(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", left, right)
    return products
