"""Changes to single tokens, each for one visit."""

from collections import defaultdict
from typing import NamedTuple

from playthrough.music.formats.kern.syntax import Records

# What may follow a tie or slur sign to place or hide it. Left behind, it would move or hide the note.
QUALIFIERS = r"[<>]?(?:y(?!y))?"


class Place(NamedTuple):
    """Where a token stands in the file."""

    line: int
    column: int


class Edits:
    """The lines that differ from the written ones, visit by visit."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self.rows: defaultdict[int, dict[int, list[str]]] = defaultdict(dict)  # by visit and line

    def row(self, visit: int, line: int) -> list[str]:
        """The tokens of a line, to be changed in place."""
        rows = self.rows[visit]
        if line not in rows:
            rows[line] = self._records.tokens(line)
        return rows[line]

    def get(self, visit: int, place: Place) -> str:
        return self.row(visit, place.line)[place.column]

    def put(self, visit: int, place: Place, token: str) -> None:
        self.row(visit, place.line)[place.column] = token or "."
