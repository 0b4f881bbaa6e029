"""The `bowling` commands."""

import click

from playthrough import terminal
from playthrough.bowling.arguments import GameCommand
from playthrough.bowling.notation import parse
from playthrough.bowling.sheet import status, text_sheet
from playthrough.commands import examples, json_option


@click.group(epilog=examples('bowling score "X 7/ 9-"'))
def bowling() -> None:
    """Score bowling games."""


@bowling.command(cls=GameCommand, epilog=examples('bowling score "X 7/ 9-"'))
@click.argument("words", nargs=-1, required=True, metavar="GAME")
@json_option
def score(words: tuple[str, ...], as_json: bool) -> None:
    """Score a game as it stands on the sheet."""
    game = parse(" ".join(words))
    if as_json:
        terminal.say_json({"frames": game.frames, "total": game.total, "finished": game.finished, "max": game.max})
    else:
        for line in [*text_sheet([("", game)]), status(game)]:
            terminal.say(line)
