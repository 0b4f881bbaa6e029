"""One duel played out with dice, each side casting by its kind of play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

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
    critical: bool = False


def simulate(solution: "Solution", opener: int, seed: int) -> Iterator[Turn]:
    random, order = Random(seed), (opener, 1 - opener)
    sides = [solution.sides[side] for side in order]
    players, lives = [side.fighter.player for side in sides], [side.fighter.lives for side in sides]
    mover = 0
    while all(lives):
        foe = 1 - mover
        mine, theirs = (sides[side].position(lives[side], players[side]) for side in (mover, foe))
        choices = solution.choices(order[mover], mine, theirs)
        if not choices and not solution.choices(order[foe], theirs, mine):
            return
        name, blow, bled = None, _MISS, False
        if choices:
            spell, bled = sides[mover].fighter.spells[_pick(choices, random)], players[mover].mana is None
            name, blow = spell.name, _MISS if bled else _strike(spell, random)
            players[mover] = spell.cast_by(players[mover]) or players[mover]
            players[foe] = replace(players[foe], health=max(players[foe].health - blow.damage, 0))
        victim = mover if bled else foe
        if fell := players[victim].health == 0:
            lives[victim] -= 1
            if lives[victim]:
                players[victim] = sides[victim].fighter.revived(players[victim].mana)
        standing = (players[0], players[1]), (lives[0], lives[1])
        yield Turn("ab"[mover], name, blow.hit, blow.damage, bled, fell, *standing, blow.critical)
        mover = foe


class _Strike(NamedTuple):
    """What the dice make of one cast."""

    hit: bool
    damage: int
    critical: bool


_MISS = _Strike(False, 0, False)


def _pick(choices: list[int], random: Random) -> int:
    """One of the choices. Only a real choice draws a number, so that a seed keeps telling the same duel."""
    return choices[0] if len(choices) == 1 else choices[int(random.random() * len(choices))]


def _strike(spell: Spell, random: Random) -> _Strike:
    if random.random() >= spell.hit:
        return _MISS
    damage = max(spell.dice.throw(random), 0)
    critical = spell.crit > 0 and random.random() < spell.crit
    return _Strike(True, spell.critical(damage) if critical else damage, critical)
