"""Values that replace those of a game file, by full keys such as `spells.fireball.hit`."""

import tomllib
from collections.abc import Mapping

from playthrough.errors import PlaythroughError, suggestion
from playthrough.settings import Table


def overridden(top: Table, overrides: Mapping[str, object]) -> Table:
    """The tables with these values in place. The tables given are not changed."""
    paths = {split_key(key): value for key, value in overrides.items()}
    values = {path: _typed(path[-1], value) for path, value in paths.items()}
    for path, value in values.items():
        if path[0] != "rules" and not _is_new_spell(path, values):
            section, name = top.table(path[0]), path[1]
            if name not in section.values:
                raise section.error(name, f"there is no such table to override{suggestion(name, section.values)}")
        top = Table(_with_value(top, path, value), top.file)
    return top


def split_key(key: str) -> tuple[str, ...]:
    """The parts of a full key. The name in the middle may hold dots, with or without quotes."""
    section, _, rest = str(key).strip().partition(".")
    name, _, last = rest.rpartition(".")
    if section == "rules" and rest:
        return section, rest
    if section in ("spells", "players") and name:
        return section, _unquoted(name), last
    raise PlaythroughError(f"'{key}' is no full key; write rules.KEY, spells.NAME.KEY or players.NAME.KEY")


def _is_new_spell(path: tuple[str, ...], values: Mapping[tuple[str, ...], object]) -> bool:
    """Whether an override also gives this spell to a player. Any other unknown name is taken for a slip."""
    lists = [names for key, names in values.items() if key[-1] == "spells" and isinstance(names, list | tuple)]
    return path[0] == "spells" and any(path[1] in names for names in lists)


def _with_value(table: Table, path: tuple[str, ...], value: object) -> dict[str, object]:
    key, rest = path[0], path[1:]
    return {**table.values, key: _with_value(table.table(key), rest, value) if rest else value}


def _typed(key: str, value: object) -> object:
    """What text means for this key: as in TOML, except that words need no quotes and lists no brackets."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if key == "name":
        return _unquoted(text)
    try:
        parsed = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        parsed = text
    if key == "spells" and not isinstance(parsed, list):
        names = text.removeprefix("[").removesuffix("]").split(",")
        return [_unquoted(name.strip()) for name in names if name.strip()]
    return parsed


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
