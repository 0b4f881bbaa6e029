"""What the `score`, `stats` and `league` commands print and write."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from playthrough import terminal
from playthrough.bowling.errors import BowlingError
from playthrough.bowling.output import grid as report
from playthrough.bowling.output import tables as views
from playthrough.bowling.output.fields import problem_json
from playthrough.bowling.output.sheet import advice, can_draw, status, text_sheet
from playthrough.bowling.output.xlsx import workbook
from playthrough.bowling.records import Record
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.stats import Stats

if TYPE_CHECKING:
    from playthrough.bowling.league.season import Season

_MOST_SHEET_GAMES = 12


def say_game(game: Game, target: int | None) -> None:
    for line in [*text_sheet([("", game)]), status(game)]:
        terminal.say(line)
    if target is not None:
        terminal.say(advice(game, target))


def say_records(records: Sequence[Record], target: int | None) -> None:
    """A few games are drawn as sheets; more, or totals alone, are listed."""
    if len(records) > _MOST_SHEET_GAMES or not any(record.game for record in records):
        report.say_grid(views.games_table(records))
    else:
        for sheet in views.sheets(records):
            for line in filter(None, [sheet.caption, *text_sheet(sheet.rows)]):
                terminal.say(line)
    for record in records:
        if record.game and not record.finished:
            way = "" if target is None else f" {advice(record.game, target)}"
            terminal.say(f"{record.bowler or record.place}: {status(record.game)}{way}")


def games_file(suffix: str, records: Sequence[Record], problems: Sequence[BowlingError]) -> bytes:
    from playthrough.bowling.output import svg as drawing

    if suffix == ".xlsx":
        return workbook("Games", [views.games_table(records)], _left_out(problems))
    sheets = views.sheets(records)
    return drawing.sheets_svg(sheets) if suffix == ".svg" else drawing.sheets_page(sheets, _left_out(problems))


def say_stats(bowlers: Sequence[Stats], *, as_json: bool) -> None:
    if as_json:
        for stats in bowlers:
            terminal.say_json(asdict(stats))
    elif bowlers:
        report.say_grid(views.stats_table(bowlers, bars=can_draw()))


def stats_file(suffix: str, bowlers: Sequence[Stats], problems: Sequence[BowlingError]) -> bytes:
    from playthrough.bowling.output import svg as drawing

    if suffix == ".svg":
        return drawing.trends_svg(bowlers)
    title, grids, notes = "Bowling statistics", [views.stats_table(bowlers)], _left_out(problems)
    if suffix == ".xlsx":
        return workbook(title, grids, notes)
    return report.page(title, grids, notes, trends=drawing.trends(bowlers))


def say_season(season: "Season", *, as_json: bool) -> None:
    from playthrough.bowling.output import season_tables as league

    if as_json:
        fields = {name: list(map(asdict, getattr(season, name))) for name in ("standings", "results", "bowlers")}
        remarks = {"warnings": season.warnings, "problems": list(map(problem_json, season.problems))}
        terminal.say_json({"name": season.name, "week": season.week, **fields, **remarks})
        return
    terminal.say(league.title(season))
    for grid in league.tables(season, whole=False):
        terminal.say()
        terminal.say(grid.title)
        report.say_grid(grid)


def season_file(suffix: str, season: "Season") -> bytes:
    from playthrough.bowling.output import season_tables as league

    notes = [*_left_out(season.problems), *(f"Note: {warning}" for warning in season.warnings)]
    write = workbook if suffix == ".xlsx" else report.page
    return write(league.title(season), league.tables(season, whole=True), notes)


def _left_out(problems: Sequence[BowlingError]) -> list[str]:
    return [f"Left out: {problem}" for problem in problems]
