"""TOML files that people write by hand: every mistake names its key."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from playthrough.errors import PlaythroughError, located, suggestion
from playthrough.files import MEGABYTE, Readable, decode, name_of, read_bytes

MAX_SETTINGS_BYTES = MEGABYTE


@dataclass(frozen=True, slots=True)
class Table:
    """One TOML table. A getter without a default requires its key."""

    values: Mapping[str, object]
    file: str
    path: str = ""

    def error(self, key: str, cause: str) -> PlaythroughError:
        return PlaythroughError(cause, file=self.file, place=self._place(key))

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"unknown key{suggestion(key, keys)}")

    def get(self, key: str, default: object = None) -> object:
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, "this key is required")
        return value

    def whole(self, key: str, default: int | None = None, *, least: int = 0, most: int | None = None) -> int:
        value = self.get(key, default)
        if type(value) is not int or value < least or (most is not None and value > most):
            bounds = f"{least} or more" if most is None else f"{least} to {most}"
            raise self.error(key, f"must be a whole number, {bounds}, not {value!r}")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        if not isinstance(value, str):
            raise self.error(key, f"must be text in quotes, not {value!r}")
        return value

    def table(self, key: str) -> "Table":
        """A table inside this one; an absent one is empty."""
        value = self.get(key, {})
        if not isinstance(value, dict):
            raise self.error(key, f"must be a table, written [{self._place(key)}]")
        return Table(value, self.file, self._place(key))

    def _place(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key


def read_settings(source: Readable) -> Table:
    with located(file=name_of(source)):
        text, _ = decode(read_bytes(source, MAX_SETTINGS_BYTES))
        try:
            return Table(tomllib.loads(_as_typed(text)), name_of(source))
        except ValueError as error:
            raise PlaythroughError(f"not valid TOML: {error}") from None
        except RecursionError:
            raise PlaythroughError("not valid TOML: its brackets nest too deeply") from None


def _as_typed(text: str) -> str:
    """Text pasted from a page may bring its code fence and no-break spaces along."""
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    return re.sub(r""""[^"\n]*"|'[^'\n]*'|\xa0""", lambda found: found[0] if len(found[0]) > 1 else " ", text)
