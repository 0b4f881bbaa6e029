"""A game as values: spells, and the fighters who cast them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from playthrough.errors import PlaythroughError, suggestion
from playthrough.rpg.dice import Dice
from playthrough.rpg.player import Player, cast_spell, revive


@dataclass(frozen=True, slots=True)
class Spell:
    """One `[spells.NAME]` table. `hit` and `crit` are chances."""

    name: str
    cost: int
    hit: float
    damage: Dice | None
    crit: float
    crit_factor: Fraction

    @property
    def dice(self) -> Dice:
        """What a hit deals: the spell's own damage, or else what `cast_spell` gives."""
        return self.damage or Dice(bonus=cast_spell(Player(mana=self.cost), self.cost)[1])

    @property
    def wounds(self) -> set[int]:
        """Every damage above 0 that it can deal."""
        if not self.hit:
            return set()
        totals = {total for total in self.dice.totals if total > 0}
        return totals | set(map(self.critical, totals)) if self.crit else totals

    def critical(self, damage: int) -> int:
        """What a roll deals on a critical hit, rounded down."""
        return damage * self.crit_factor.numerator // self.crit_factor.denominator

    def cast_by(self, player: Player) -> Player | None:
        """The player after paying, or None for one who cannot cast it."""
        after, _ = cast_spell(player, self.cost)
        return None if after == player else after


@dataclass(frozen=True, slots=True)
class Fighter:
    """One `[players.KEY]` table, with the arguments of `revive` that the game sets."""

    key: str
    player: Player
    lives: int
    spells: tuple[Spell, ...]
    revival: Mapping[str, int] = field(hash=False)

    @property
    def warnings(self) -> tuple[str, ...]:
        harmless = ", ".join(spell.name for spell in self.spells if spell.damage is not None and spell.wounds)
        if self.player.mana is not None or not harmless:
            return ()
        until = " until revival gives it one" if self.lives > 1 and self.revived(None).mana else ""
        return (
            f"players.{self.key} has no mana pool{until}, so it pays in health and deals no damage with {harmless}",
        )

    def revived(self, mana: int | None) -> Player:
        """The player who comes back after falling with this much mana."""
        player = revive(replace(self.player, health=0, mana=mana), **self.revival)
        assert player is not None
        return player


@dataclass(frozen=True, slots=True, repr=False)
class Game:
    """A game file, as `load` gives it."""

    file: str | None
    spells: tuple[str, ...]
    fighters: Mapping[str, Fighter]
    revival: Mapping[str, int]
    tables: Mapping[str, object] = field(compare=False)  # as read, for overriding

    def __repr__(self) -> str:
        return f"<Game of {', '.join(self.fighters)}>"

    def player(self, key: str) -> Player:
        """The player of the table `[players.KEY]`, as it starts a duel."""
        return find_fighter(self, key).player

    def revive(self, player: Player) -> Player | None:
        """What `revive` gives under this game's `[rules]`."""
        return revive(player, **self.revival)


def find_fighter(game: Game, key: str) -> Fighter:
    if key not in game.fighters:
        raise PlaythroughError(f"there is no player '{key}'{suggestion(str(key), game.fighters)}", file=game.file)
    return game.fighters[key]


def warnings_of(game: Game) -> list[str]:
    return [warning for fighter in game.fighters.values() for warning in fighter.warnings]
