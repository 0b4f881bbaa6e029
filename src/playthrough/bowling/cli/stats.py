"""`bowling stats`."""

import click

from playthrough import bowling
from playthrough.bowling.cli.answers import Answer, finish, say_json_lines
from playthrough.bowling.cli.flags import column_option, sheet_option, variant_option
from playthrough.bowling.output.printing import say_stats
from playthrough.commands import PATH, examples, force_option, json_option, output_option


@click.command(
    "stats",
    epilog=examples(
        "bowling stats games.csv",
        "bowling stats bowling.txt -o trends.html",
        "bowling stats liga.xlsx --column bowler=Jugador --column total=Puntos",
    ),
)
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@variant_option
@column_option
@sheet_option
@json_option
@output_option("Write the table and trends as .html, the trends as .svg, or the table as .xlsx.")
@force_option
def command(
    files: tuple[str, ...],
    variant: str,
    columns: dict[str, str],
    sheet: str | None,
    as_json: bool,
    output: str | None,
    force: bool,
) -> None:
    """Show each bowler's average, rates and trend.

    High is the best game and Series the best three in a row on one night. One pin is the share of single-pin
    spares made. Clean counts games with no open frame.
    """
    answer = Answer(output, (".html", ".svg", ".xlsx"), files, as_json=as_json, force=force)
    summary = bowling.read_files(*files, variant=variant, columns=columns, sheet=sheet).summary()
    if answer.wants_json:
        say_json_lines(summary.as_json())
    if summary.bowlers:
        if answer.wants_text:
            say_stats(summary.bowlers)
        answer.save(html=summary.as_html, svg=summary.as_svg, xlsx=summary.as_xlsx)
    finish(summary.warnings, summary.problems)
