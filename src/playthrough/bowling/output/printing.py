"""Games and statistics in a terminal."""

from collections.abc import Sequence

from playthrough import terminal
from playthrough.bowling.output.grid import say_grid
from playthrough.bowling.output.sheet import advice, can_draw, status, text_sheet
from playthrough.bowling.output.tables import games_table, sheets, stats_table
from playthrough.bowling.records import Record
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.stats import Stats

_MOST_SHEET_GAMES = 12


def say_game(game: Game, target: int | None) -> None:
    for line in [*text_sheet([("", game)]), status(game)]:
        terminal.say(line)
    if target is not None:
        terminal.say(advice(game, target))


def say_records(records: Sequence[Record], target: int | None) -> None:
    """Draw a few games as sheets. More, or totals alone, are listed."""
    if len(records) > _MOST_SHEET_GAMES or not any(record.game for record in records):
        say_grid(games_table(records))
    else:
        for sheet in sheets(records):
            for line in filter(None, [sheet.caption, *text_sheet(sheet.rows)]):
                terminal.say(line)
    for record in records:
        if record.game and not record.finished:
            way = "" if target is None else f" {advice(record.game, target)}"
            terminal.say(f"{record.bowler or record.place}: {status(record.game)}{way}")


def say_stats(bowlers: Sequence[Stats]) -> None:
    say_grid(stats_table(bowlers, bars=can_draw()))
