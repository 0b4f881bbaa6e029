"""How a side chooses its spell. `options` are values by spell, own position and the foe's position."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playthrough.rpg.blows import Floats, damage_chances
from playthrough.rpg.play import Kind
from playthrough.rpg.positions import Side

TIE = 1e-12
MARGIN = 1e-9  # choices within `TIE` add up over a duel, so to be called better a spell must lead by more
UNCASTABLE = -2.0  # the value of a spell that cannot be paid for: less than a certain loss
_RIVALLED = np.uint8(128)  # added to a choice when another spell is as good

Shares: TypeAlias = Floats | NDArray[np.bool_]


class BestPlay:
    """The spell of the highest value, and of equals the first. It keeps one byte for each state."""

    def __init__(self, side: Side, foe: Side) -> None:
        self._spells = len(side.paid)
        self._choices = np.zeros((side.size, foe.size), np.uint8)

    def choose(self, options: Floats, mine: slice, theirs: slice) -> Floats:
        """Record the choices, and give their values."""
        if self._spells == 1:
            return options.reshape(options.shape[1:])
        highest = options.max(axis=0)
        good_enough = highest - TIE
        choice, undecided = np.zeros(highest.shape, np.uint8), np.ones(highest.shape, bool)
        for option in options[:-1]:
            undecided &= option < good_enough
            choice += undecided
        rivalled = (options >= highest - MARGIN).sum(axis=0, dtype=np.uint8) > 1
        self._choices[mine, theirs] = choice + rivalled * _RIVALLED
        chosen: Floats = options.take(choice * np.intp(choice.size) + np.arange(choice.size).reshape(choice.shape))
        return chosen

    def shares(self, mine: slice, theirs: slice) -> Iterator[Shares]:
        """For each spell, the chance that it is cast in each state."""
        choice = self._choices[mine, theirs] & ~_RIVALLED
        return (choice == spell for spell in range(self._spells))

    def is_better(self, spell: int, cast: Floats, mine: slice, theirs: slice) -> bool:
        """Whether the spell beats all others in some state where it has a chance of being `cast`."""
        return bool(cast[self._choices[mine, theirs] == spell].any())


class Habit:
    """Play that looks only at what it can pay for: the hardest-hitting spell, or any at random."""

    def __init__(self, side: Side, kind: Kind) -> None:
        self._side, self._kind = side, kind
        means = [float(wounds @ chances) for wounds, chances in map(damage_chances, side.fighter.spells)]
        self._means = np.array(means).reshape(-1, 1)

    def choose(self, options: Floats, mine: slice, theirs: slice) -> Floats:
        values: Floats = np.einsum("sm,smt->mt", self._by_position(mine), options)
        return values

    def shares(self, mine: slice, theirs: slice) -> Iterator[Shares]:
        return iter(self._by_position(mine)[:, :, None])

    def is_better(self, spell: int, cast: Floats, mine: slice, theirs: slice) -> bool:
        return False  # a habit compares no values

    def _by_position(self, mine: slice) -> Floats:
        chosen = self._side.can_cast(mine)
        if self._kind == "hardest":
            hardest = np.where(chosen, self._means, 0).max(axis=0)
            chosen &= self._means >= hardest * (1 - TIE)
            chosen &= chosen.cumsum(axis=0) == 1  # of equals, the first
        shares: Floats = chosen / chosen.sum(axis=0)
        return shares
