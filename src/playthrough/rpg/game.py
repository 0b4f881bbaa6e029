"""A game as values: spells, and the fighters who cast them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from playthrough.errors import PlaythroughError, suggestion
from playthrough.rpg.player import Player, cast_spell, revive


@dataclass(frozen=True, slots=True)
class Dice:
    """`2d6+3`. Fixed damage is no dice and a bonus."""

    count: int = 0
    sides: int = 1
    bonus: int = 0

    @property
    def totals(self) -> range:
        return range(self.count + self.bonus, self.count * self.sides + self.bonus + 1)


@dataclass(frozen=True, slots=True)
class Spell:
    name: str
    cost: int
    hit: float
    damage: Dice | None

    @property
    def dice(self) -> Dice:
        """What a hit deals: the spell's own damage, or else what `cast_spell` gives."""
        return self.damage or Dice(bonus=cast_spell(Player(mana=self.cost), self.cost)[1])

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
    revival: Mapping[str, int]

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

    def __repr__(self) -> str:
        return f"<Game of {', '.join(self.fighters)}>"

    def player(self, key: str) -> Player:
        """The player of the table `[players.KEY]`, as it starts a duel."""
        return find_fighter(self, key).player


def find_fighter(game: Game, key: str) -> Fighter:
    if key not in game.fighters:
        raise PlaythroughError(f"there is no player '{key}'{suggestion(str(key), game.fighters)}", file=game.file)
    return game.fighters[key]
