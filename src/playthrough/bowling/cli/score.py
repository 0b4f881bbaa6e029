"""`bowling score`. It imports the readers only for files, so that scoring one game starts at once."""

import click

from playthrough import bowling, terminal
from playthrough.bowling.cli.answers import Answer, finish, say_json_lines
from playthrough.bowling.cli.arguments import GameCommand, are_files
from playthrough.bowling.cli.flags import column_option, sheet_option, variant_option
from playthrough.bowling.output.printing import say_game, say_records
from playthrough.bowling.scoring.notation import NotationError
from playthrough.commands import PATH, examples, force_option, json_option, output_option
from playthrough.text import plain


@click.command(
    "score",
    cls=GameCommand,
    epilog=examples(
        'bowling score "X 7/ 9- 81"', "bowling score 10 7 3 9 0 --target 200", "bowling score games.csv -o sheet.html"
    ),
)
@click.argument("words", nargs=-1, required=True, type=PATH, metavar="GAME|FILE...")
@variant_option
@click.option("--target", type=click.IntRange(min=0), metavar="SCORE", help="Show what it takes to reach this score.")
@column_option
@sheet_option
@json_option
@output_option("Write the sheet as .html or .svg, or the list of games as .xlsx.")
@force_option
def command(
    words: tuple[str, ...],
    variant: str,
    target: int | None,
    columns: dict[str, str],
    sheet: str | None,
    as_json: bool,
    output: str | None,
    force: bool,
) -> None:
    """Score a game, or every game in some files.

    Write X for a strike, / for a spare, - for a miss, F for a foul and (8) for a split, or give plain pin counts.
    A file is CSV, XLSX or text, with one game or one frame a row.
    """
    answer = Answer(output, (".html", ".svg", ".xlsx"), words, as_json=as_json, force=force)
    if are_files(words):
        scores = bowling.read_files(*words, variant=variant, columns=columns, sheet=sheet)
        if answer.wants_json:
            say_json_lines(scores.as_json(target))
        elif answer.wants_text and scores.records:
            say_records(scores.records, target)
    else:
        game = _typed_game(" ".join(words), variant)
        if answer.wants_json:
            terminal.say_json(game.as_json(target))
        elif output != "-":
            say_game(game, target)
        if output is None:
            return
        scores = bowling.Scores.of(game)
    if scores.records:
        answer.save(html=scores.as_html, svg=scores.as_svg, xlsx=scores.as_xlsx)
    finish(scores.warnings, scores.problems)


def _typed_game(text: str, variant: str) -> bowling.Game:
    """The game; or else its error, with a pointer under the ball."""
    try:
        return bowling.parse(text, variant=variant)
    except NotationError as error:
        before, ball = (plain(part) for part in (text[: error.span[0]], text[slice(*error.span)]))
        terminal.complain(str(error))
        terminal.tell(f"  {text}")
        terminal.tell(f"  {' ' * len(before)}{'^' * len(ball)}")
        raise click.exceptions.Exit(1) from None
