"""Finding a table's header, which may stand under titles and take two rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.headings import HEADINGS, Columns, heading_key, read_headings
from playthrough.bowling.reading.roles import HINT, position_of, renamed
from playthrough.bowling.reading.rows import Row, whole_number
from playthrough.errors import suggestion

HEADER_WITHIN = 30
SAMPLE = 10
_GROUP = re.compile(r"([^\W\d_]*)\W* ?(\d\d?)|(\d\d?)\W* ?([^\W\d_]+)")  # Game 1, or 1. Spiel
_OUTSIDE_GROUPS = {key for role in ("bowler", "first", "last", "team", "date", "week") for key in HEADINGS[role]}
_NO_HEADER = (
    "no header row found; head the columns Bowler and one of: Score, Notation, Game 1 to Game 3, "
    f"Frame 1 to Frame 10, or Ball 1 to Ball 21. Or {HINT}"
)


class Header(NamedTuple):
    """A header's columns, and the rows that it takes: from `start` up to `end`."""

    columns: Columns
    start: int
    end: int

    @property
    def merit(self) -> tuple[int, int, int]:
        """The header that explains most columns is likeliest, then the fuller, then the first."""
        return len(self.columns.used), self.end - self.start, -self.start


def find_header(rows: Sequence[Row], roles: Mapping[str, str]) -> Header | None:
    return max(_candidates(rows, roles), key=lambda header: header.merit, default=None)


def no_header(rows: Sequence[Row], roles: Mapping[str, str]) -> BowlingError:
    """Why none of these rows is a header."""
    for heading in filter(None, roles.values()):
        if all(position_of(heading, row.cells) is None for row in rows):
            widest = max((row.cells for row in rows), key=len, default=[])
            hint = suggestion(heading, (cell[:40] for cell in widest[:100] if cell))
            return BowlingError(f"no column is headed {shown(heading)}{hint}")
    return BowlingError(_NO_HEADER)


def _candidates(rows: Sequence[Row], roles: Mapping[str, str]) -> Iterator[Header]:
    for start in range(min(len(rows), HEADER_WITHIN)):
        upper = rows[start].cells
        if columns := _columns(upper, rows[start + 1 : start + 1 + SAMPLE], roles):
            yield Header(columns, start, start + 1)
        if start + 1 < len(rows) and sum(map(bool, upper)) > 1:
            lower = rows[start + 1].cells
            joined = _columns(_joined(upper, lower), rows[start + 2 : start + 2 + SAMPLE], roles)
            if joined and _needs_both(joined, upper, lower):
                yield Header(joined, start, start + 2)


def _columns(headings: list[str], below: Sequence[Row], roles: Mapping[str, str]) -> Columns | None:
    usual = renamed(headings, roles)
    if usual is None:
        return None
    columns = read_headings(usual, [row.cells for row in below])
    return replace(columns, written=headings) if columns.hold_scores else None


def _needs_both(joined: Columns, upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether each row adds to the header, so that the upper is no title and the lower is no game."""
    if joined.weeks:
        return len(set(joined.weeks.values())) > 1
    if _takes_scores_for_headings(joined, [*upper, *lower]):
        return False
    used = joined.used
    lower_serves = all(column < len(lower) and lower[column] == joined.written[column] for column in used)
    return _fills_any(upper, used) and _fills_any(lower, used) and not lower_serves


def _takes_scores_for_headings(joined: Columns, cells: Sequence[str]) -> bool:
    """Whether the rows hold numbers that do not count games, frames or balls one after another."""
    numbers = set((joined.boxes or joined.frames or joined.balls or joined.games).values())
    if not numbers:
        return any(map(whole_number, cells))
    return len(numbers) == 1 or max(numbers) - min(numbers) >= len(numbers)


def _fills_any(cells: Sequence[str], columns: set[int]) -> bool:
    return any(cell and column in columns for column, cell in enumerate(cells))


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """One heading for each column. An upper heading spans the columns up to the next."""
    groups: list[tuple[str, list[str]]] = []
    for above, below in zip_longest(upper, lower, fillvalue=""):
        if above or not groups:
            groups.append((above, []))
        groups[-1][1].append(below)
    return [heading for above, below in groups for heading in _group_headings(above, below)]


def _group_headings(above: str, below: list[str]) -> list[str]:
    """The heading of each column under one upper heading."""
    if not any(below):
        return [above, *below[1:]]
    keys = [heading_key(heading) for heading in below]
    group = _GROUP.fullmatch(above[:40])
    is_numbered = sum(map(str.isdigit, keys)) > 1  # as with 1, 2 and 3 under Game

    def joined(heading: str, key: str) -> str:
        belongs = group or (is_numbered and key.isdigit())
        return f"{above} {heading}".strip() if key and belongs and key not in _OUTSIDE_GROUPS else heading

    headings = list(map(joined, below, keys))
    total = next((keys.index(key) for key in HEADINGS["total"] if key in keys), None)
    if group and total is not None:
        headings[total] = _total_heading(group, keys) or headings[total]
    return headings


def _total_heading(group: re.Match[str], keys: Sequence[str]) -> str | None:
    """The game that a total stands for under a heading such as `Game 2` or `Week 3`."""
    word, number = heading_key(group[1] or group[4] or ""), group[2] or group[3]
    if word in HEADINGS["week"]:
        has_one_game = not any(map(str.isdigit, "".join(keys)))
        return f"Week {number} Game 1" if has_one_game else None
    return None if word in ("frame", "fr", "f") else f"Game {number}"
