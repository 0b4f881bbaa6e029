"""`bowling schedule`."""

import click

from playthrough import bowling, terminal
from playthrough.bowling.cli.answers import Answer, finish
from playthrough.bowling.cli.flags import column_option, rules_argument, sheet_option
from playthrough.bowling.output.grid import say_grid
from playthrough.bowling.output.season_tables import schedule_table
from playthrough.commands import PATH, examples, force_option, json_option, output_option


@click.command(
    "schedule", epilog=examples("bowling schedule league.toml", "bowling schedule league.toml -o weeks.html")
)
@rules_argument
@click.argument("files", nargs=-1, type=PATH, metavar="[SCORES]...")
@column_option
@sheet_option
@json_option
@output_option("Write the schedule as .html or .xlsx.")
@force_option
def command(
    rules: str,
    files: tuple[str, ...],
    columns: dict[str, str],
    sheet: str | None,
    as_json: bool,
    output: str | None,
    force: bool,
) -> None:
    """Show a league's pairs and lanes for every week.

    RULES is the TOML file that `league` reads. SCORES are needed only to name the teams of a position round.
    """
    answer = Answer(output, (".html", ".xlsx"), [rules, *files], as_json=as_json, force=force)
    schedule = bowling.read_schedule(rules, *files, columns=columns, sheet=sheet)
    if answer.wants_json:
        terminal.say_json(schedule.as_json())
    elif answer.wants_text:
        say_grid(schedule_table(schedule.weeks))
    answer.save(html=schedule.as_html, xlsx=schedule.as_xlsx)
    finish([], schedule.problems)
