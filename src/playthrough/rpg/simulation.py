"""One duel played out with dice, each side casting its best spells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING

from playthrough.rpg.game import Spell
from playthrough.rpg.player import Player

if TYPE_CHECKING:
    from playthrough.rpg.solver import Solution


@dataclass(frozen=True, slots=True)
class Turn:
    """One cast, or with no `spell` a pass. `fell`: it took a life. `players` and `lives` are A's and B's after it."""

    side: str
    spell: str | None
    hit: bool
    damage: int
    paid_in_health: bool
    fell: bool
    players: tuple[Player, Player]
    lives: tuple[int, int]


def play(solution: "Solution", seed: int) -> Iterator[Turn]:
    random, sides = Random(seed), solution.sides
    players, lives = [side.fighter.player for side in sides], [side.fighter.lives for side in sides]
    mover = 0
    while all(lives):
        foe = 1 - mover
        mine, theirs = (sides[side].position(lives[side], players[side]) for side in (mover, foe))
        choice = solution.choice(mover, mine, theirs)
        if choice is None and solution.choice(foe, theirs, mine) is None:
            return
        name, damage, bled = None, None, False
        if choice is not None:
            spell, bled = sides[mover].fighter.spells[choice], players[mover].mana is None
            name, damage = spell.name, None if bled else _roll(spell, random)
            players[mover] = spell.cast_by(players[mover]) or players[mover]
            players[foe] = replace(players[foe], health=max(players[foe].health - (damage or 0), 0))
        victim = mover if bled else foe
        if fell := players[victim].health == 0:
            lives[victim] -= 1
            if lives[victim]:
                players[victim] = sides[victim].fighter.revived(players[victim].mana)
        standing = (players[0], players[1]), (lives[0], lives[1])
        yield Turn("ab"[mover], name, damage is not None, damage or 0, bled, fell, *standing)
        mover = foe


def _roll(spell: Spell, random: Random) -> int | None:
    """The damage, or None for a miss. Python promises the same numbers in every release for `random()` alone."""
    if random.random() >= spell.hit:
        return None
    dice = spell.dice
    return max(sum(1 + int(random.random() * dice.sides) for _ in range(dice.count)) + dice.bonus, 0)
