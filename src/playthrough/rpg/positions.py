"""One fighter's states as array positions, and where casts and revivals lead among them.

Position 0 is defeat. The rest rise by lives left, then mana, then health, so that every change leads downwards.
A *stage* is the positions that differ in health alone.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playthrough.rpg.blows import Blow
from playthrough.rpg.game import Spell
from playthrough.rpg.player import Player
from playthrough.rpg.reachable import Life, Space

Positions: TypeAlias = NDArray[np.intp]

DEFEAT = 0
CANNOT = -1


class Move(Enum):
    """What a fighter does on its turn: nothing, pay in mana, or pay in health."""

    PASS = auto()
    SPEND = auto()
    BLEED = auto()


@dataclass(frozen=True, slots=True)
class Run:
    """Neighbouring positions of one life, in which the fighter makes the same kind of move."""

    start: int
    stop: int
    move: Move
    stage: int  # the positions in a stage
    blows: Sequence[Blow]  # one for each of the foe's spells

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def span(self) -> slice:
        return slice(self.start, self.stop)

    def split(self, size: int) -> Iterator["Run"]:
        for start in range(self.start, self.stop, size):
            yield Run(start, min(start + size, self.stop), self.move, self.stage, self.blows)


class Side:
    """One fighter's states as positions.

    For each position: its `health`, where each spell is `paid` to, and where the fighter is `revived`.
    """

    def __init__(self, space: Space, foe_spells: Sequence[Spell]) -> None:
        self.space, self.fighter, self.size = space, space.fighter, space.size + 1
        self.health = np.zeros(self.size, np.intp)
        self.revived = np.zeros(self.size, np.intp)
        self.paid = np.full((len(self.fighter.spells), self.size), CANNOT, np.int32)
        self.runs: list[Run] = []
        self.lives: dict[int, tuple[int, Life]] = {}  # by lives left, with the first position
        blows = {life: [Blow(spell, np.array(life.healths)) for spell in foe_spells] for life in set(space.lives)}
        for lost, life in reversed(list(enumerate(space.lives))):
            self._add(self.fighter.lives - lost, life, blows[life])
        self.start = self.position(self.fighter.lives, self.fighter.player)

    def can_cast(self, span: slice) -> NDArray[np.bool_]:
        """For each spell, and each of these positions, whether it can be cast."""
        able: NDArray[np.bool_] = self.paid[:, span] != CANNOT
        return able

    def position(self, lives: int, player: Player) -> int:
        """Where a player stands. A fallen one stands where it is revived."""
        if player.health == 0:
            return self.position(lives - 1, self.fighter.revived(player.mana)) if lives - 1 in self.lives else DEFEAT
        start, life = self.lives[lives]
        stage = bisect_left(life.manas, player.mana or 0)
        return start + stage * len(life.healths) + bisect_left(life.healths, player.health)

    def _add(self, lives: int, life: Life, blows: Sequence[Blow]) -> None:
        start, width = self.runs[-1].stop if self.runs else 1, len(life.healths)
        self.lives[lives], stop = (start, life), start + life.size
        self.health[start:stop] = np.tile(life.healths, len(life.pools))
        revivals = [self.position(lives, Player(health=0, mana=mana)) for mana in life.pools]
        self.revived[start:stop] = np.repeat(revivals, width)

        # Paying from a pool leaves health alone, so one cast speaks for its whole stage.
        if life.manas:
            casters = [replace(self.fighter.player, health=life.healths[0], mana=mana) for mana in life.manas]
        else:
            casters = [replace(self.fighter.player, health=health, mana=None) for health in life.healths]
        for paid, spell in zip(self.paid, self.fighter.spells, strict=True):
            targets = np.array(
                [[self.position(lives, after) if after else CANNOT] for after in map(spell.cast_by, casters)]
            )
            offsets = np.arange(life.size // len(casters))
            paid[start:stop] = np.where(targets == CANNOT, CANNOT, targets + offsets).ravel()

        dry = start + int(np.count_nonzero((self.paid[:, start:stop] == CANNOT).all(axis=0)))
        casting = Move.SPEND if life.manas else Move.BLEED
        self.runs += filter(len, [Run(start, dry, Move.PASS, width, blows), Run(dry, stop, casting, width, blows)])
