"""The healths and manas that two fighters can come to."""

import sys
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from math import gcd

from playthrough.rpg.game import Fighter
from playthrough.rpg.player import Player

MAX_VALUES = 10_000
_LONG_SEARCH = 20_000


@dataclass(frozen=True, slots=True, eq=False)
class Life:
    """What a fighter can hold during one life, in rising order. With no pool, `manas` is empty."""

    healths: Sequence[int]
    manas: Sequence[int]

    @property
    def pools(self) -> Sequence[int | None]:
        return self.manas or [None]

    @property
    def size(self) -> int:
        return len(self.healths) * len(self.pools)


@dataclass(frozen=True, slots=True)
class Space:
    """A fighter's own states in one duel: its lives, from the first to the last that it can come to."""

    fighter: Fighter
    lives: Sequence[Life]

    @property
    def size(self) -> int:
        return sum(life.size for life in self.lives)

    def window(self, life: Life, *, casting: bool) -> int:
        """How many states of a life the solver holds at once, in the table for this side's casts or for the foe's.

        That is one mana, or all those too low for any spell; when `casting`, also those that one cast leads to.
        """
        costs = [spell.cost for spell in self.fighter.spells]
        manas = max(1, bisect_left(life.manas, min(costs, default=0)))
        if casting:
            dearest = max(costs, default=0)
            for place, mana in enumerate(life.manas):
                manas = max(manas, 1 + place - bisect_left(life.manas, mana - dearest))
        return manas * len(life.healths)


def spaces(a: Fighter, b: Fighter) -> tuple[Space, Space]:
    """Both sides of a duel."""
    lives = (1, 1)  # a revival may bring the mana with which to take another life
    while (reached := (len(_floors(a, b, lives[1])), len(_floors(b, a, lives[0])))) != lives:
        lives = reached
    return _space(a, b, lives[1]), _space(b, a, lives[0])


def count_states(a: Space, b: Space) -> int:
    return 2 * a.size * b.size  # either may be the one to move


def _mana_to_spend(fighter: Fighter, lives: int) -> int:
    return (fighter.player.mana or 0) + (lives - 1) * (fighter.revived(None).mana or 0)


def _floors(fighter: Fighter, foe: Fighter, foe_lives: int) -> list[int]:
    """The least health in each life that the fighter can come to, if the foe always deals the most for its mana."""
    mana = _mana_to_spend(foe, foe_lives)
    damage = max((mana * max(spell.wounds, default=0) // spell.cost for spell in foe.spells), default=0)
    floors: list[int] = []
    for player in [fighter.player, *[fighter.revived(fighter.player.mana)] * (fighter.lives - 1)]:
        if player.mana is not None:  # one with no pool can fall by its own casts
            if damage < player.health:
                return [*floors, player.health - damage]
            damage -= player.health
        floors.append(1)
    return floors


def _manas(fighter: Fighter, starts: Iterable[int | None]) -> Sequence[int]:
    def after_a_cast(mana: int) -> Iterable[int]:
        return (player.mana or 0 for player in _casts(fighter, Player(mana=mana)))

    pools = {mana for mana in starts if mana is not None}
    return _reach(pools, after_a_cast, [spell.cost for spell in fighter.spells], least=0)


def _space(fighter: Fighter, foe: Fighter, foe_lives: int) -> Space:
    most_hits = max((_mana_to_spend(foe, foe_lives) // spell.cost for spell in foe.spells), default=0)
    wounds = {wound for spell in foe.spells if most_hits for wound in spell.wounds}

    def life(health: int, pools: Sequence[int], floor: int) -> Life:
        def after_a_hit(health: int) -> Iterable[int]:
            return [health - wound for wound in wounds if health - wound >= floor]

        def after_a_hit_or_cast(health: int) -> Iterable[int]:
            paid = (player.health for player in _casts(fighter, Player(health=health, mana=None)))
            return [*after_a_hit(health), *filter(None, paid)]

        if pools:
            return Life(_reach({health}, after_a_hit, wounds, least=floor, rounds=most_hits), pools)
        steps = wounds | {spell.cost for spell in fighter.spells}
        return Life(_reach({health}, after_a_hit_or_cast, steps, least=floor), pools)

    floor, *later_floors = _floors(fighter, foe, foe_lives)
    first = life(fighter.player.health, _manas(fighter, [fighter.player.mana]), floor)
    if not later_floors:
        return Space(fighter, [first])
    pools = _manas(fighter, (fighter.revived(mana).mana for mana in first.pools[-MAX_VALUES:]))
    later = {floor: life(fighter.revived(None).health, pools, floor) for floor in set(later_floors)}
    return Space(fighter, [first, *(later[floor] for floor in later_floors)])


def _casts(fighter: Fighter, player: Player) -> Iterable[Player]:
    return filter(None, (spell.cast_by(player) for spell in fighter.spells))


def _reach(
    starts: set[int],
    following: Callable[[int], Iterable[int]],
    steps: Collection[int],
    *,
    least: int,
    rounds: int = sys.maxsize,
) -> Sequence[int]:
    """The values that follow from `starts`, going down by `steps`; or, if they are many, a range that holds them."""
    if not starts or not steps:
        return sorted(starts)
    top = max(starts)
    stride = gcd(*steps, *(top - start for start in starts))
    grid = range(top, max(least, top - rounds * max(steps)) - 1, -stride)[::-1]
    # This many are certain without a search. When they fill most of the range, a long search would gain little.
    certain = max(
        min(rounds, (top - least) // step) * ways for step, ways in ((min(steps), 1), (max(steps), len(steps)))
    )
    if certain > MAX_VALUES or (certain * len(steps) > _LONG_SEARCH and 2 * certain > len(grid)):
        return grid
    seen, newest = set(starts), starts
    while newest and rounds:
        found: set[int] = set()
        for value in newest:
            found.update(after for after in following(value) if after not in seen)
            if len(seen) + len(found) > MAX_VALUES:
                return grid
        seen |= found
        newest, rounds = found, rounds - 1
    return sorted(seen)
