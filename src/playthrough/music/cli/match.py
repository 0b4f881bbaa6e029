"""The `music match` command."""

from functools import partial

import click

from playthrough import terminal
from playthrough.commands import PATH, examples, json_option
from playthrough.music.cli.answers import Answer, print_answers
from playthrough.music.cli.flags import piece_option
from playthrough.music.cli.listening import listen
from playthrough.music.options import RouteOptions
from playthrough.music.score import Score


@click.command(
    "match",
    epilog=examples("music match song.musicxml song.mid", "music match song.mscz take-2.mp3 --json"),
)
@click.argument("source", type=PATH)
@click.argument("performance", type=PATH)
@json_option
@piece_option
def command(source: str, performance: str, as_json: bool, piece: int | str | None) -> None:
    """Find the route that a performance took.

    Prints the route, each choice with how sure it is, and when each bar starts. PERFORMANCE is a MIDI file, or a
    recording in WAV, AIFF, FLAC, MP3, Ogg, Opus or M4A.
    """
    print_answers(partial(_match, performance), [source], {"piece": piece or 1}, 1, as_json)


def _match(performance: str, score: Score, options: RouteOptions, name: str) -> Answer:
    match = listen(score, performance, options.get("piece"))
    for note in match.notes:
        terminal.warn(f"{performance}: {note}")
    route = f"{name}: {match.route}" if name else str(match.route)
    return Answer({"performance": performance} | match.as_json(), [route, *match.explain()], match.route.problems)
