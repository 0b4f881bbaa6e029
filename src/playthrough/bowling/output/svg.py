"""Score sheets and trends as SVG, alone or on a printable page."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from playthrough.bowling.output.grid import render
from playthrough.bowling.output.sheet import Box, Sheet, boxes
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.stats import Stats

_PLOT = (44, 34, 640, 150)  # left, top, width, height


class _SheetRow(NamedTuple):
    """One bowler's row of a drawn sheet."""

    name: str
    name_width: int
    boxes: list[Box]
    total: int | None


class _Trend(NamedTuple):
    """One bowler's plot, in the picture's coordinates."""

    caption: str
    games: list[tuple[float, float, int]]
    average: list[tuple[float, float]]
    levels: list[tuple[float, int]]
    ticks: list[tuple[float, int]]


def sheets_svg(sheets: Sequence[Sheet]) -> str:
    return render("sheets.svg", sheets=_drawn(sheets))


def sheets_page(sheets: Sequence[Sheet], notes: Sequence[str]) -> str:
    return render("sheets.html", title="Score sheet", sheets=_drawn(sheets), notes=notes)


def _drawn(sheets: Sequence[Sheet]) -> list[tuple[str, list[_SheetRow]]]:
    return [(sheet.caption, [_row(*entry) for entry in sheet.rows]) for sheet in sheets]


def _row(name: str, game: Game | int) -> _SheetRow:
    from rich.cells import cell_len

    if isinstance(game, int):
        return _SheetRow(name, cell_len(name), boxes(Game()), game)
    return _SheetRow(name, cell_len(name), boxes(game), game.total if game.finished else None)


def trends_svg(bowlers: Sequence[Stats]) -> str:
    return render("trends.svg", trends=trends(bowlers))


def trends(bowlers: Sequence[Stats]) -> list[_Trend]:
    """A plot for each bowler, all on one scale: every game, and the average up to it."""
    low = min((min(stats.scores) for stats in bowlers), default=0) // 50 * 50
    high = max(low + 50, -(-max((stats.high_game for stats in bowlers), default=0) // 50) * 50)
    return [_trend(stats, low, high) for stats in bowlers]


def _trend(stats: Stats, low: int, high: int) -> _Trend:
    left, top, width, height = _PLOT

    def x(game: int) -> float:
        return round(left + width * (game - 0.5) / stats.games, 1)

    def y(score: float) -> float:
        return round(top + height * (high - score) / (high - low), 1)

    step = next(size * 10**power for power in range(9) for size in (1, 2, 5) if stats.games <= 12 * size * 10**power)
    count = "1 game" if stats.games == 1 else f"{stats.games} games"
    return _Trend(
        caption=f"{stats.bowler or 'All games'}: average {stats.average} in {count}",
        games=[(x(game), y(score), score) for game, score in enumerate(stats.scores, 1)],
        average=[(x(game), y(pins / game)) for game, pins in enumerate(accumulate(stats.scores), 1)],
        levels=[(y(score), score) for score in range(low, high + 1, 50)],
        ticks=[(x(game), game) for game in range(step, stats.games + 1, step)],
    )
