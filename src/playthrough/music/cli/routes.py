"""The `music routes` command."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import click

from playthrough import terminal
from playthrough.commands import PATH, examples, json_option
from playthrough.music.cli.answers import Answer, print_answers
from playthrough.music.cli.flags import duration, piece_option, tempo_option
from playthrough.music.options import RouteOptions
from playthrough.music.score import Score
from playthrough.text import as_clock

if TYPE_CHECKING:
    from playthrough.music.routes.routes import Routes, TimedRoute

_LISTED = 20


@click.command(
    "routes",
    epilog=examples("music routes song.musicxml", "music routes song.musicxml --fit 4:30 --tempo 96"),
)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option("--fit", metavar="TIME", callback=duration, help="Pick the route nearest to this length, such as 4:30.")
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help=f"List N routes; 0 only counts them.  [default: {_LISTED}]"
)
@tempo_option
@json_option
@piece_option
def command(
    sources: tuple[str, ...],
    fit: float | None,
    limit: int | None,
    tempo: float | None,
    as_json: bool,
    piece: int | str | None,
) -> None:
    """Count and list the ways to take the repeats and jumps."""
    if fit is not None and limit is not None:
        raise click.UsageError("--fit picks one route; leave out --limit")
    question = partial(_routes, fit, _LISTED if limit is None else limit, tempo, as_json)
    print_answers(question, sources, {"piece": piece}, 1, as_json)


def _routes(
    fit: float | None, limit: int, tempo: float | None, as_json: bool, score: Score, options: RouteOptions, name: str
) -> Answer:
    routes = score.routes(tempo=tempo, piece=options.get("piece"))
    if routes.assumed_tempo:
        assumed = f"where no tempo is marked, {routes.assumed_tempo:g} is assumed; set another with --tempo"
        piece = name.removeprefix(score.file).removeprefix(", ")
        terminal.warn(": ".join(filter(None, (score.file, piece, assumed))))
    listed = [routes.fit(fit)] if fit is not None else islice(routes, min(limit, sys.maxsize))
    if not as_json:
        return Answer({}, _lines(routes, listed, fit, name), routes.problems)
    return Answer(routes.as_json(listed), (), routes.problems)


def _lines(routes: "Routes", listed: Iterable["TimedRoute"], fit: float | None, name: str) -> Iterator[str]:
    """Each route is found only when its line is wanted."""
    shortest, longest = as_clock(routes.shortest), as_clock(routes.longest)
    lengths = longest if shortest == longest else f"from {shortest} to {longest}"
    yield f"{name}{': ' * bool(name)}{routes.count:,} route{'s' * (routes.count > 1)}, {lengths}"
    shown = 0
    for each in listed:
        yield f"  {as_clock(each.seconds):>{len(longest)}}  {each.route}"
        if each.route.decisions:
            yield f"  {'':{len(longest)}}    {'; '.join(map(str, each.route.decisions))}"
        shown += 1
        if fit is not None:
            miss = int(each.seconds + 0.5) - int(fit + 0.5)
            by = f", {as_clock(abs(miss))} {'over' if miss > 0 else 'under'}" if miss else ""
            yield f"  the nearest to {as_clock(fit)}{by}"
    if fit is None and 0 < shown < routes.count:
        yield f"  and {routes.count - shown:,} more; see --limit and --fit"
