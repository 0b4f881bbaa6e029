"""A player and the three things that it does. Every duel is played through these."""

from dataclasses import dataclass, replace
from numbers import Integral

from playthrough.errors import PlaythroughError


def whole(name: str, value: object, *, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        raise PlaythroughError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


@dataclass(frozen=True, slots=True)
class Player:
    """A player, as a value that never changes.

    A `mana` of None is no mana pool; a pool of 0 is still a pool.
    """

    name: str | None = None
    level: int = 1
    health: int = 100
    mana: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str | None):
            raise PlaythroughError(f"name must be text or None, not {self.name!r}")
        for field in ("level", "health") if self.mana is None else ("level", "health", "mana"):
            value = getattr(self, field)
            if type(value) is not int or value < 0:
                object.__setattr__(self, field, whole(field, value))  # a NumPy integer becomes a plain one


def introduce(player: Player) -> str:
    """The player's name, or `Mighty Magician` for one who has none."""
    return "Mighty Magician" if player.name is None else player.name


def revive(player: Player, *, health: int = 100, mana: int = 100, mana_level: int = 10) -> Player | None:
    """A dead player brought back with `health`, and from level `mana_level` with `mana`; None for a living one."""
    health, mana, mana_level = whole("health", health, least=1), whole("mana", mana), whole("mana_level", mana_level)
    if player.health > 0:
        return None
    return replace(player, health=health, mana=mana if player.level >= mana_level else player.mana)


def cast_spell(player: Player, cost: int) -> tuple[Player, int]:
    """The player after casting, and the damage dealt. One with no mana pool pays in health and deals nothing."""
    cost = whole("cost", cost)
    if player.mana is None:
        return Player(player.name, player.level, max(player.health - cost, 0), None), 0
    if player.mana < cost:
        return player, 0
    return Player(player.name, player.level, player.health, player.mana - cost), 2 * cost
