"""The `music order` command."""

from functools import partial

import click

from playthrough.commands import PATH, examples, json_option
from playthrough.music.cli.answers import Answer, print_answers
from playthrough.music.cli.flags import jobs_option, pdf_option, route_options
from playthrough.music.options import RouteOptions
from playthrough.music.score import Score


@click.command(
    "order",
    epilog=examples("music order song.musicxml --explain", "music order scores/ --repeats none --json"),
)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option("--explain", is_flag=True, help="Tell the route in words, one line a leg.")
@json_option
@route_options
@pdf_option
@jobs_option
def command(
    sources: tuple[str, ...], explain: bool, as_json: bool, pdf: bool, jobs: int | None, options: RouteOptions
) -> None:
    """Print the order in which the bars are played."""
    print_answers(partial(_order, explain), sources, options, jobs, as_json, pdf)


def _order(explain: bool, score: Score, options: RouteOptions, name: str) -> Answer:
    route = score.route(**options)
    line = f"{name}: {route}" if name else str(route)
    if not explain:
        return Answer({"order": route.order}, [line], route.problems)
    legs = route.explain()
    return Answer({"order": route.order, "explanation": legs}, [line, *(f"  {leg}" for leg in legs)], route.problems)
