"""Telling a table of season totals from a table of games."""

from collections.abc import Sequence

from playthrough.bowling.reading.headings import Columns, heading_key
from playthrough.bowling.reading.rows import Row, cell_at, whole_number
from playthrough.bowling.scoring.game import PERFECT

_SAMPLE = 200
_COUNTS = {"games", "gms", "gp", "gamesplayed", "gamesbowled", "totalgames", "numgames", "noofgames", "numberofgames"}
_AVERAGES = {"average", "avg", "ave"}
_HIGH_GAMES = {"highgame", "higame", "hg", "hsg", "high", "bestgame"}


def holds_totals(columns: Columns, rows: Sequence[Row]) -> bool:
    """Whether the one score of each row is the sum of many games."""
    if columns.used != set(columns.named.values()) or not columns.named.keys().isdisjoint(("notation", "frame")):
        return False
    totals = [(row, total) for row in rows[:_SAMPLE] if (total := _number(row, columns.named["total"]))]
    beyond_a_game = sum(total > PERFECT for _, total in totals)
    return _shows_a_sum(columns, totals) or (beyond_a_game > 1 and 2 * beyond_a_game > len(totals))


def _shows_a_sum(columns: Columns, totals: Sequence[tuple[Row, float]]) -> bool:
    """Whether a count of games, an average or a high game shows that some row's total is more than one game."""
    count, average, high = (_column(columns, known) for known in (_COUNTS, _AVERAGES, _HIGH_GAMES))
    names = [cell_at(row, columns.named.get("bowler")) for row, _ in totals]
    a_row_each = len(set(names)) == len(names)  # where a name recurs, a Games column may only number them
    for row, total in totals:
        games = _number(row, count)
        if games > 1 and (a_row_each or abs(total / games - _number(row, average)) <= 1):
            return True
        if a_row_each and 0 < _number(row, high) < total:
            return True
    return False


def _column(columns: Columns, keys: set[str]) -> int | None:
    return next((column for column, heading in enumerate(columns.headings) if heading_key(heading) in keys), None)


def _number(row: Row, column: int | None) -> float:
    """The whole part of a cell's number, or 0."""
    return whole_number(cell_at(row, column).replace(",", ".").partition(".")[0]) or 0
