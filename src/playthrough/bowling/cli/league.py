"""`bowling league`."""

import click

from playthrough import bowling, terminal
from playthrough.bowling.cli.answers import Answer, finish
from playthrough.bowling.cli.flags import column_option, rules_argument, sheet_option
from playthrough.bowling.output.grid import say_grid
from playthrough.bowling.output.season_tables import title
from playthrough.bowling.output.weekly import terminal_tables
from playthrough.commands import PATH, examples, force_option, json_option, output_option

_PROVISIONAL = "the standings are provisional: the games below are left out, and count as absences"


@click.command(
    "league",
    epilog=examples("bowling league league.toml scores.csv", "bowling league league.toml week*.xlsx -o week.html"),
)
@rules_argument
@click.argument("files", nargs=-1, type=PATH, metavar="[SCORES]...")
@click.option("--week", type=click.IntRange(min=1), metavar="N", help="Stop after this week.")
@column_option
@sheet_option
@json_option
@output_option("Write the weekly sheet as .html or .xlsx.")
@force_option
def command(
    rules: str,
    files: tuple[str, ...],
    week: int | None,
    columns: dict[str, str],
    sheet: str | None,
    as_json: bool,
    output: str | None,
    force: bool,
) -> None:
    """Turn a league's scores into results and standings.

    SCORES are CSV or XLSX files with columns such as Week, Date, Team, Bowler, Game 1, Game 2 and Game 3.
    RULES is a TOML file, of which only the teams are required:

    \b
      name = "Tuesday Doubles"
      weeks = 30
      handicap = { base = 220, percent = 90 }
      teams.Owls = { Ana = 149, Ben = "new" }    # entering averages
      teams.Larks = { Cleo = 171, Dev = { average = 133, first_week = 4 } }
    """
    answer = Answer(output, (".html", ".xlsx"), [rules, *files], as_json=as_json, force=force)
    season = bowling.read_season(rules, *files, week=week, columns=columns, sheet=sheet)
    if season.problems and not season.results:
        finish(season.warnings, season.problems)
    if answer.wants_json:
        terminal.say_json(season.as_json())
    elif answer.wants_text:
        terminal.say(title(season))
        for grid in terminal_tables(season):
            terminal.say()
            terminal.say(grid.title)
            say_grid(grid)
    answer.save(html=season.as_html, xlsx=season.as_xlsx)
    finish([*season.warnings, _PROVISIONAL] if season.problems else season.warnings, season.problems)
