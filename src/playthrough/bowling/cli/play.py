"""`bowling play`."""

import click

from playthrough import bowling
from playthrough.bowling.cli.flags import VARIANT
from playthrough.bowling.live.prompt import converse
from playthrough.commands import PATH, examples


@click.command("play", epilog=examples("bowling play Ana Ben", "bowling play", "bowling play Ana --file friday.txt"))
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--file", type=PATH, default="bowling.txt", metavar="FILE", show_default=True, help="Where to save.")
@click.option("--variant", type=VARIANT, help="The kind of bowling.  [default: the file's, or ten-pin]")
def command(names: tuple[str, ...], file: str, variant: str | None) -> None:
    """Keep a live score sheet, saved after every ball.

    Type each ball and press Enter. You can also type: u (undo), add NAME, skip NAME, back NAME, drop NAME,
    fix NAME FRAME BALLS, ?SCORE, n (next game) and q (quit).

    Run it again to resume, or to add the next game. `score` and `stats` read the file.
    """
    if file == "-":
        raise click.BadParameter("the sheet needs a real file", param_hint="--file")
    converse(bowling.LiveSheet(file, names, variant))
