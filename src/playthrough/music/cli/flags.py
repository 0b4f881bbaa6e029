"""The flags and messages that the music commands share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, cast, get_args

import click

from playthrough import terminal
from playthrough.commands import PATH
from playthrough.errors import PlaythroughError
from playthrough.music.options import AfterJump, Paper, Repeats, RouteOptions
from playthrough.music.problems import Problem
from playthrough.text import read_duration


def _counts(context: click.Context, parameter: click.Parameter, values: Iterable[str]) -> dict[str, int]:
    counts = {}
    for value in values:
        bar, _, count = value.rpartition("=")
        if not bar or not count.strip().isdecimal():
            raise click.BadParameter(f"'{value}' is not BAR=N, as in 8=3")
        counts[bar.strip()] = int(count[:12])
    return counts


def _tempo(context: click.Context, parameter: click.Parameter, value: str | None) -> float | None:
    if value is None:
        return None
    from playthrough.music.timeline.tempo import quarters_a_minute

    try:
        return quarters_a_minute(value)
    except PlaythroughError as error:
        raise click.BadParameter(error.cause) from None


def duration(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    seconds = None if text is None else read_duration(text)
    if text is not None and seconds is None:
        raise click.BadParameter(f"'{text}' is no length of time, such as 4:30, 4m30s or 270")
    return seconds


def _piece(context: click.Context, parameter: click.Parameter, text: str | None) -> int | str | None:
    if text is not None and text.strip().removeprefix("-").isdecimal():
        return click.IntRange(1).convert(int(text[:12]), parameter, context)
    return text


piece_option = click.option(
    "--piece", callback=_piece, metavar="PIECE", help="One piece of a book: its number, its title, or X:205."
)
paper_option = click.option(
    "--paper", type=click.Choice(get_args(Paper), case_sensitive=False), help="To print on.  [default: a4]"
)
pdf_option = click.option("--pdf", is_flag=True, help="Take the PDFs of a folder too.")
jobs_option = click.option("--jobs", type=click.IntRange(1), metavar="N", help="Files at a time.  [default: all cores]")
like_option = click.option("--like", type=PATH, metavar="FILE", help="Take the route of this recording or MIDI file.")
tempo_option = click.option(
    "--tempo", callback=_tempo, metavar="BPM", help="Quarter notes a minute at the start, or a beat: 3/8=116."
)
_ROUTE_FLAGS = [
    click.option("--repeats", type=click.Choice(get_args(Repeats)), help="Take the repeats or not.  [default: all]"),
    click.option(
        "--after-jump", type=click.Choice(get_args(AfterJump)), help="Repeats after a D.C. or D.S.  [default: written]"
    ),
    click.option("--skip-repeat", metavar="BAR", multiple=True, help="Leave out the repeat that closes in this bar."),
    click.option("--times", metavar="BAR=N", multiple=True, callback=_counts, help="Play that repeat N times."),
    click.option("--skip-jump", metavar="BAR", multiple=True, help="Leave out the D.C. or D.S. in this bar."),
    click.option("--rounds", type=click.IntRange(1), metavar="N", help="Play the whole piece N times."),
    click.option("--expansion", metavar="NAME", help="Follow this named order of a kern or MEI file."),
    click.option("--order", metavar="RANGES", help='State the route: "1-8, 1-7, 9-end" or "Intro, Verse x2".'),
    click.option("--sign", metavar='"BAR: SIGN"', multiple=True, help='Add a sign: "12: D.S. al Coda", "8: :|".'),
    click.option("--no-sign", metavar="BAR", multiple=True, help='Strike out the signs of a bar, or one: "12: Fine".'),
    click.option("--sing", metavar="VERSES", help="Once through for each of these verses: 1,2,4 or all."),
    click.option("--languages", type=click.IntRange(1), metavar="N", help="The lyrics are in N languages."),
    piece_option,
]


def route_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the route flags. The command gets those that were given as one argument, `options`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in RouteOptions.__annotations__}
        options = cast(RouteOptions, {name: value for name, value in given.items() if value not in (None, (), {})})
        for other in ("order", "like"):
            allowed = {"piece", "languages", other, *(["rounds", "sign", "no_sign"] if other == "order" else [])}
            if (given.get(other) or arguments.get(other)) and (clash := options.keys() - allowed):
                raise click.UsageError(f"--{other} gives the whole route; leave out --{min(clash).replace('_', '-')}")
        command(options=options, **arguments)

    decorated: Callable[..., None] = gathered
    for flag in reversed(_ROUTE_FLAGS):
        decorated = flag(decorated)
    return decorated


def report(file: str, problems: Iterable[Problem]) -> None:
    for problem in problems:
        terminal.tell(f"{problem.severity}: {file}: {problem}")
