"""The chance of each damage that a spell deals, and what that does to the foe's healths."""

from functools import lru_cache
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playthrough.rpg.dice import Roll
from playthrough.rpg.game import Spell

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]

_TILE = 128  # healths to a matrix: with more, most of its entries would be 0


class Blow:
    """What one spell does to the healths of a life, hit or miss, as a banded matrix."""

    def __init__(self, spell: Spell, healths: Integers) -> None:
        wounds, chances = damage_chances(spell)
        fatal = np.append(np.cumsum(chances[::-1])[::-1], 0)[np.searchsorted(wounds, healths)]
        self.fatal = fatal[: np.count_nonzero(fatal)]
        self.tiles: list[tuple[slice, slice | Integers, Floats]] = []
        for start in range(0, len(healths), _TILE):
            before = slice(start, start + _TILE)
            left = healths[before, None] - wounds
            row, outcome = np.nonzero(left > 0)
            # A health that is not listed would take more than the foe can deal, so any neighbour will do.
            after, column = np.unique(np.searchsorted(healths, left[row, outcome]), return_inverse=True)
            matrix = np.zeros((len(after), len(left)))
            np.add.at(matrix, (column, row), chances[outcome])
            if self.tiles and np.array_equal(matrix, self.tiles[-1][2]):
                matrix = self.tiles[-1][2]  # evenly spaced healths repeat one matrix
            unbroken = after[-1] - after[0] < len(after)
            self.tiles.append((before, slice(after[0], after[-1] + 1) if unbroken else after, matrix))

    def expect(self, alive: Floats, fallen: Floats) -> Floats:
        """From the values after the blow, a stage to a row, to their expectations before it."""
        values = np.empty_like(alive)
        for before, after, matrix in self.tiles:
            np.matmul(alive[:, after], matrix, out=values[:, before])
        values[:, : len(self.fatal)] += fallen.reshape(-1, 1) * self.fatal
        return values

    def spread(self, chances: Floats) -> tuple[Floats, Floats]:
        """From the chances before the blow, a stage to a row, to those of living on and of falling."""
        alive = np.zeros_like(chances)
        for before, after, matrix in self.tiles:
            alive[:, after] += chances[:, before] @ matrix.T
        return alive, chances[:, : len(self.fatal)] @ self.fatal


def damage_chances(spell: Spell) -> tuple[Integers, Floats]:
    """Each damage in rising order, beginning with 0, and its chance."""
    hits = np.array([spell.hit])
    for roll in spell.dice.rolls:
        hits = np.convolve(hits, _roll_chances(roll)[:: roll.sign])
    totals = [max(total, 0) for total in spell.dice.totals]
    damages, chances = [0, *totals], np.append(1 - spell.hit, hits * (1 - spell.crit))
    if spell.crit:
        damages, chances = [*damages, *map(spell.critical, totals)], np.append(chances, hits * spell.crit)
    distinct, places = np.unique(damages, return_inverse=True)
    return distinct, np.bincount(places, chances).astype(np.float64)


@lru_cache(maxsize=256)
def _roll_chances(roll: Roll) -> Floats:
    """The chance of each sum of the kept dice, from the least to the most."""
    if roll.keep < roll.count:
        highest = _highest_chances(roll.count, roll.sides, roll.keep)
        return highest if roll.highest else highest[::-1]
    chances: Floats = np.ones(1)
    for _ in range(roll.count):
        chances = np.convolve(chances, np.full(roll.sides, 1 / roll.sides))
    return chances


def _highest_chances(count: int, sides: int, keep: int) -> Floats:
    """The same for the `keep` highest of `count` dice. It settles how many dice show each face, from the top down."""
    sums = np.zeros((keep + 1, keep * sides + 1))  # by the dice kept so far, and their sum
    sums[0, 0] = 1
    for face in range(sides, 0, -1):
        before, sums = sums, np.zeros_like(sums)
        sums[keep] = before[keep]
        for kept in range(keep):
            rest = count - kept  # each of these shows this face or a lower one
            for showing in range(rest + 1):
                chance = comb(rest, showing) * (1 / face) ** showing * (1 - 1 / face) ** (rest - showing)
                taken = min(showing, keep - kept)
                sums[kept + taken, taken * face :] += chance * before[kept, : sums.shape[1] - taken * face]
    chances: Floats = sums[keep, keep:]
    return chances
