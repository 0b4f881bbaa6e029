"""Reading the game file. A mistake names its key."""

import re
from collections.abc import Mapping
from copy import deepcopy
from fractions import Fraction
from math import isfinite
from numbers import Rational

from playthrough.errors import PlaythroughError, suggestion
from playthrough.files import Readable
from playthrough.rpg.dice import Dice, read_dice
from playthrough.rpg.game import Fighter, Game, Spell
from playthrough.rpg.overrides import overridden
from playthrough.rpg.player import Player
from playthrough.settings import Table, read_settings

MAX_NUMBER = 10**12
MAX_CRITICAL_TOTAL = 2000
MAX_CRIT_FACTOR = 100
MAX_LIVES = 100
MAX_PLAYERS = 100
MAX_SPELLS_KNOWN = 50

# The keys of [rules] that go to `revive`, with their least values. The defaults stay with `revive`.
_REVIVAL = {"revive_health": 1, "revive_mana": 0, "revive_mana_level": 0}
_FRACTION = re.compile(r"(\d{0,20}\.?\d{1,20})\s*(?:/\s*(\d{1,20})|(%))?")


def load(source: Readable | Mapping[str, object] | Game, *, overrides: Mapping[str, object] | None = None) -> Game:
    """A game from a file (a path, bytes or a stream), from the same tables as a dictionary, or from another game.

    `overrides` replaces values by their full keys, such as `spells.fireball.hit`.
    """
    if isinstance(source, Game):
        top = Table(source.tables, source.file or "")
    else:
        top = Table(source, "") if isinstance(source, Mapping) else _read(source)
    return _game(overridden(top, overrides or {}))


def read_fraction(written: object) -> Fraction | None:
    """The exact number in `0.7`, `"2/3"` or `"70%"`; None for anything else."""
    if isinstance(written, str):
        match = _FRACTION.fullmatch(written.strip())
        if not match:
            return None
        out_of = 100 if match[3] else int(match[2] or 1)
        return Fraction(match[1]) / out_of if out_of else None
    if isinstance(written, float):
        return Fraction(str(written)) if isfinite(written) else None
    return Fraction(written) if isinstance(written, Rational) and not isinstance(written, bool) else None


def _game(top: Table) -> Game:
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
    return Game(top.file or None, tuple(spells), fighters, revival, deepcopy(dict(top.values)))


def _read(source: Readable) -> Table:
    try:
        return read_settings(source)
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
    table.allow(("cost", "hit", "damage", "crit", "crit_factor"))
    damage = _damage(table) if "damage" in table.values else None
    cost, hit, crit = _number(table, "cost", least=1), _chance(table, "hit", 1), _chance(table, "crit", 0)
    return Spell(name, cost, hit, damage, crit, _crit_factor(table, damage or Dice()))


def _chance(table: Table, key: str, default: int) -> float:
    written = table.get(key, default)
    chance = read_fraction(written)
    if chance is None or not 0 <= chance <= 1:
        raise table.error(key, f'must be a chance from 0 to 1, such as 0.7, "2/3" or "70%", not {written!r}')
    return float(chance)


def _crit_factor(table: Table, dice: Dice) -> Fraction:
    written = table.get("crit_factor", 2)
    factor = read_fraction(written)
    if factor is None or not 1 <= factor <= MAX_CRIT_FACTOR:
        raise table.error("crit_factor", f"must be a number from 1 to {MAX_CRIT_FACTOR}, such as 1.5, not {written!r}")
    if (most := int(dice.size * factor)) > MAX_CRITICAL_TOTAL:
        raise table.error("crit_factor", f"the dice can then show {most:,}, and the limit is {MAX_CRITICAL_TOTAL:,}")
    return factor


def _damage(table: Table) -> Dice:
    written = table.get("damage")
    if not isinstance(written, str):
        return Dice(bonus=_number(table, "damage"))
    try:
        return read_dice(written)
    except PlaythroughError as error:
        raise table.error("damage", error.cause) from None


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
