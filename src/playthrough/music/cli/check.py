from functools import partial

import click

from playthrough.commands import PATH, examples, json_option
from playthrough.music.cli.answers import Answer, print_answers
from playthrough.music.cli.flags import jobs_option, pdf_option, route_options
from playthrough.music.options import RouteOptions
from playthrough.music.score import Score

_FIELDS = ("code", "severity", "bar", "label", "message")


@click.command("check", epilog=examples("music check song.musicxml", "music check scores/ --strict --json"))
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@json_option
@route_options
@pdf_option
@jobs_option
def command(
    sources: tuple[str, ...], strict: bool, as_json: bool, pdf: bool, jobs: int | None, options: RouteOptions
) -> None:
    """Find faults in the repeats and jumps.

    With an error nobody can tell what to play, and the exit status is 1. With a warning a musician would still know.
    """
    print_answers(partial(_check, strict), sources, options, jobs, as_json, pdf)


def _check(strict: bool, score: Score, options: RouteOptions, name: str) -> Answer:
    problems = score.check(**options)
    lead = f"{name}: " if name else ""
    return Answer(
        {"problems": [{field: getattr(problem, field) for field in _FIELDS} for problem in problems]},
        [f"{problem.severity}: {lead}{problem}" for problem in problems] or [f"{lead}no problems"],
        failed=any(strict or problem.severity == "error" for problem in problems),
    )
