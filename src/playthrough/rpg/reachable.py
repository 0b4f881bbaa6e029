"""The healths and manas that two fighters can come to, and the limits on how many."""

import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from math import gcd

from playthrough.errors import PlaythroughError
from playthrough.rpg.game import Fighter
from playthrough.rpg.player import Player

MAX_STATES = 100_000_000
MAX_OWN_STATES = 1_000_000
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


def spaces(a: Fighter, b: Fighter) -> tuple[Space, Space]:
    """Both sides of a duel. One past the limits is refused before any table is made."""
    lives = (1, 1)  # a revival may bring the mana with which to take another life
    while (reached := (len(_floors(a, b, lives[1])), len(_floors(b, a, lives[0])))) != lives:
        lives = reached
    pair = _space(a, b, lives[1]), _space(b, a, lives[0])
    _check(*pair)
    return pair


def count_states(a: Space, b: Space) -> int:
    return 2 * a.size * b.size  # either may be the one to move


def _mana_to_spend(fighter: Fighter, lives: int) -> int:
    return (fighter.player.mana or 0) + (lives - 1) * (fighter.revived(None).mana or 0)


def _floors(fighter: Fighter, foe: Fighter, foe_lives: int) -> list[int]:
    """The least health in each life that the fighter can come to, if the foe always deals the most for its mana."""
    mana = _mana_to_spend(foe, foe_lives)
    damage = max([0, *(mana * spell.dice.totals[-1] // spell.cost for spell in foe.spells if spell.hit)])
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
    wounds = {total for spell in foe.spells if spell.hit and most_hits for total in spell.dice.totals if total > 0}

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


def _check(a: Space, b: Space) -> None:
    states = count_states(a, b)
    larger = max(a, b, key=lambda space: space.size)
    widest = max(a, b, key=_most_values)
    if states > MAX_STATES:
        culprit, limit = larger, f"the limit is {MAX_STATES:,}"
    elif larger.size > MAX_OWN_STATES:
        culprit, limit = larger, f"one player's {larger.size:,} are above the limit of {MAX_OWN_STATES:,}"
    elif _most_values(widest) > MAX_VALUES:
        culprit, limit = widest, f"the limit is {MAX_VALUES:,} values of health, or of mana, in one life"
    else:
        return
    raise PlaythroughError(
        f"the duel has up to {states:,} states, and {limit}; {_advice(culprit)}",
        place=f"{a.fighter.key} against {b.fighter.key}",
    )


def _most_values(space: Space) -> int:
    return max(len(values) for life in space.lives for values in (life.healths, life.manas))


def _advice(space: Space) -> str:
    """The keys that weigh most."""
    first, own = space.lives[0], f"players.{space.fighter.key}"
    life, keys = first, [f"{own}.health", f"{own}.mana"]
    if space.size > 2 * first.size:
        refilled = space.fighter.revived(None).mana is not None
        life, keys = space.lives[1], ["rules.revive_health", "rules.revive_mana" if refilled else f"{own}.mana"]
    counts = zip(keys, (len(life.healths), len(life.manas)), strict=True)
    parts = [f"{key} ({_default_of(key, space.fighter)}{count:,} values)" for key, count in counts if count > 1]
    if len(space.lives) > 1:
        parts.append(f"the {space.fighter.lives} lives of {space.fighter.key}")
    return f"lower {' or '.join(parts)}, or make all costs multiples of a larger number"


def _default_of(key: str, fighter: Fighter) -> str:
    """A designer who never wrote a key of [rules] would look for it in vain."""
    field = key.removeprefix("rules.revive_")
    return "" if field == key or field in fighter.revival else f"{getattr(fighter.revived(None), field)} by default, "
