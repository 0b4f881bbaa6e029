"""Games and statistics as sheets and tables."""

from collections.abc import Sequence
from itertools import groupby

from playthrough.bowling.output.grid import Cell, Figure, Grid
from playthrough.bowling.output.sheet import Sheet
from playthrough.bowling.records import Record
from playthrough.bowling.stats import Stats

_ROWS_A_SHEET = 12
_TREND_GAMES = 12
_BARS = "▁▂▃▄▅▆▇█"


def sheets(records: Sequence[Record]) -> list[Sheet]:
    """One sheet for each night, as long as it fits a page."""
    result = []
    for (_, week, date), group in groupby(records, lambda record: (record.file, record.week, record.date)):
        night = list(group)
        caption = ", ".join(filter(None, (week and f"Week {week}", date)))
        numbered = len({record.number for record in night}) > 1
        rows = [(_label(record, numbered), record.game or record.total) for record in night]
        result += [Sheet(caption, rows[start : start + _ROWS_A_SHEET]) for start in range(0, len(rows), _ROWS_A_SHEET)]
    return result


def _label(record: Record, numbered: bool) -> str:
    return f"{record.bowler} #{record.number}".strip() if numbered and record.number else record.bowler


def games_table(records: Sequence[Record]) -> Grid:
    def row(record: Record) -> list[Cell]:
        notation, note = record.game.notation if record.game else None, None if record.finished else "unfinished"
        return [record.week, record.date, record.bowler, record.number, notation, record.total, note]

    rows = list(map(row, records))
    return Grid("Games", ["Week", "Date", "Bowler", "Game", "Notation", "Score", "Note"], rows).filled()


def stats_table(bowlers: Sequence[Stats], *, bars: bool = False) -> Grid:
    def figure(value: float | None, *, percent: bool = True) -> Figure | None:
        return None if value is None else Figure(value, percent)

    headers = [
        "Bowler",
        "Games",
        "Average",
        "High",
        "Series",
        "Strike",
        "Spare",
        "One pin",
        "1st ball",
        "Clean",
        "Trend",
    ]
    rows: list[list[Cell]] = [
        [
            *(stats.bowler, stats.games, stats.average, stats.high_game, stats.high_series),
            *map(figure, (stats.strike_rate, stats.spare_rate, stats.single_pin_rate)),
            figure(stats.first_ball_average, percent=False),
            stats.clean_games,
            _bars(stats.scores[-_TREND_GAMES:]) if bars else None,
        ]
        for stats in bowlers
    ]
    return Grid("Bowlers", headers, rows).filled()


def _bars(scores: Sequence[int]) -> str:
    low, spread = min(scores), max(scores) - min(scores)
    return "".join(_BARS[(score - low) * (len(_BARS) - 1) // spread if spread else 3] for score in scores)
