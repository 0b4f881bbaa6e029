"""Reading the game file. A mistake names its key."""

import re
from collections.abc import Mapping

from playthrough.errors import PlaythroughError, suggestion
from playthrough.files import StrPath
from playthrough.rpg.game import Dice, Fighter, Game, Spell
from playthrough.rpg.player import Player
from playthrough.settings import Table, read_settings

MAX_NUMBER = 10**12
MAX_DICE_TOTAL = 1000
MAX_LIVES = 100
MAX_PLAYERS = 100
MAX_SPELLS_KNOWN = 50

# The keys of [rules] that go to `revive`, with their least values. The defaults stay with `revive`.
_REVIVAL = {"revive_health": 1, "revive_mana": 0, "revive_mana_level": 0}
_DICE = re.compile(r"\s*(\d{0,12})\s*d\s*(\d{1,12})\s*(?:([-+−–])\s*(\d{1,12})\s*)?", re.IGNORECASE)
_CHANCE = re.compile(r"(\d{0,20}\.?\d{1,20})\s*(?:/\s*(\d{1,20})|(%))?")


def load(source: StrPath | Mapping[str, object]) -> Game:
    """Read a game file, or take the same tables as a dictionary."""
    top = Table(source, "") if isinstance(source, Mapping) else _read(source)
    top.allow(("rules", "spells", "players"))
    rules, book, players = top.table("rules"), top.table("spells"), top.table("players")
    rules.allow(("lives", *_REVIVAL))
    lives = rules.whole("lives", 1, least=1, most=MAX_LIVES)
    revival = {
        key.removeprefix("revive_"): _number(rules, key, least=least)
        for key, least in _REVIVAL.items()
        if key in rules.values
    }
    spells = {name: _spell(name, book.table(name)) for name in book.values}
    if len(players.values) > MAX_PLAYERS:
        raise top.error("players", f"there are {len(players.values)}, and the limit is {MAX_PLAYERS}")
    fighters = {}
    for key in players.values:
        table = players.table(key)
        table.allow(("name", "level", "health", "mana", "lives", "spells"))
        own_lives = table.whole("lives", lives, least=1, most=MAX_LIVES)
        fighters[key] = Fighter(key, _player(table), own_lives, _spells_known(table, spells), revival)
    return Game(top.file or None, tuple(spells), fighters, revival)


def _read(path: StrPath) -> Table:
    try:
        return read_settings(path)
    except PlaythroughError as error:
        if re.search("Expected newline|Invalid value", error.cause):
            error.cause += '; dice, fractions and words need quotes, as in "2d6", "2/3" and "none"'
        raise


def _number(table: Table, key: str, default: int | None = None, *, least: int = 0) -> int:
    number = table.whole(key, default, least=least)
    if number > MAX_NUMBER:
        raise table.error(key, f"is above the limit of {MAX_NUMBER:,}")
    return number


def _spell(name: str, table: Table) -> Spell:
    table.allow(("cost", "hit", "damage"))
    damage = _damage(table) if "damage" in table.values else None
    return Spell(name, _number(table, "cost", least=1), _hit(table), damage)


def _hit(table: Table) -> float:
    chance = written = table.get("hit", 1)
    if isinstance(written, str) and (match := _CHANCE.fullmatch(written.strip())):
        out_of = 100 if match[3] else int(match[2] or 1)
        chance = float(match[1]) / out_of if out_of else None
    if isinstance(chance, bool) or not isinstance(chance, int | float) or not 0 <= chance <= 1:
        raise table.error("hit", f'must be a chance from 0 to 1, such as 0.7, "2/3" or "70%", not {written!r}')
    return float(chance)


def _damage(table: Table) -> Dice:
    written = table.get("damage")
    if not isinstance(written, str):
        return Dice(bonus=_number(table, "damage"))
    if re.fullmatch(r"\d{1,12}", written.strip()):
        return Dice(bonus=int(written))
    match = _DICE.fullmatch(written)
    if not match or not (count := int(match[1] or 1)) or not (sides := int(match[2])):
        raise table.error(
            "damage", f'must be a whole number, or one kind of dice such as "d6" or "2d6+3", not {written!r}'
        )
    if count * sides > MAX_DICE_TOTAL:
        raise table.error("damage", f"these dice can show {count * sides:,}, and the limit is {MAX_DICE_TOTAL:,}")
    return Dice(count, sides, int(match[4] or 0) * (1 if match[3] == "+" else -1))


def _player(table: Table) -> Player:
    name = table.text("name") if "name" in table.values else None
    return Player(name, _number(table, "level", 1), _number(table, "health", least=1), _mana(table))


def _mana(table: Table) -> int | None:
    written = table.get("mana")
    if not isinstance(written, str):
        return _number(table, "mana")
    if written.strip().lower() != "none":
        raise table.error("mana", f'must be a whole number without quotes, or "none" for no pool, not {written!r}')
    return None


def _spells_known(table: Table, spells: Mapping[str, Spell]) -> tuple[Spell, ...]:
    names = table.get("spells")
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise table.error("spells", f'must be a list of names, such as ["spark", "fireball"], not {names!r}')
    known = dict.fromkeys(names)
    if len(known) > MAX_SPELLS_KNOWN:
        raise table.error("spells", f"there are {len(known)}, and the limit is {MAX_SPELLS_KNOWN}")
    for name in known:
        if name not in spells:
            raise table.error("spells", f"there is no table [spells.{name}]{suggestion(name, spells)}")
    return tuple(spells[name] for name in known)
