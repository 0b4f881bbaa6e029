"""Flags that several bowling commands take."""

import click

from playthrough.bowling.scoring.variants import TEN_PIN, VARIANTS
from playthrough.commands import PATH

VARIANT = click.Choice(list(VARIANTS), case_sensitive=False)


def _columns(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for value in values:
        role, equals, heading = value.partition("=")
        if not equals or role in columns:
            raise click.BadParameter("write each role once, as ROLE=HEADING; for example bowler=Name")
        columns[role] = heading
    return columns


def _rules_first(_: click.Context, __: click.Parameter, rules: str) -> str:
    if rules.lower().endswith((".csv", ".xlsx")):
        raise click.UsageError("give the rules file (TOML) first, and then the scores")
    return rules


variant_option = click.option(
    "--variant", type=VARIANT, default=TEN_PIN, show_default=True, help="The kind of bowling."
)
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="ROLE=HEADING",
    help="Say which column is the bowler, total, game, week, date, team, notation, game1 and so on. May be repeated.",
)
sheet_option = click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook.")
rules_argument = click.argument("rules", type=PATH, callback=_rules_first)
