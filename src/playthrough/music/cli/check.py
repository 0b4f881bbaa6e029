"""The `music check` command."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

import click

from playthrough.commands import PATH, examples, json_option
from playthrough.music.batch.sources import find_sources
from playthrough.music.cli.answers import Answer, piece_name, print_answer, print_answers
from playthrough.music.cli.flags import jobs_option, pdf_option, route_options
from playthrough.music.options import RouteOptions
from playthrough.music.problems import Problem
from playthrough.music.score import Score, load

_FIELDS = ("code", "severity", "bar", "label", "message")


@click.command(
    "check",
    epilog=examples(
        "music check song.musicxml",
        "music check scores/ --strict --json",
        "music check --together score.mscz flute.pdf tuba.musicxml",
    ),
)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@click.option("--together", is_flag=True, help="The first file is a score; compare each of the other parts with it.")
@json_option
@route_options
@pdf_option
@jobs_option
def command(
    sources: tuple[str, ...],
    strict: bool,
    together: bool,
    as_json: bool,
    pdf: bool,
    jobs: int | None,
    options: RouteOptions,
) -> None:
    """Find faults in the repeats and jumps.

    With an error nobody can tell what to play, and the exit status is 1. With a warning a musician would still know.
    """
    if not together:
        print_answers(partial(_check, strict), sources, options, jobs, as_json, pdf)
        return
    files = list(dict.fromkeys(source.file for source in find_sources(sources, pdf=pdf)))
    if len(files) < 2 or os.path.isdir(sources[0]):
        raise click.UsageError("--together needs the score's file first, and then one part or more")
    answers = list(_check_together(strict, files, options))
    for answer in answers:
        print_answer(answer, as_json)
    if any(answer.failed for answer in answers):
        raise SystemExit(1)


def _check(strict: bool, score: Score, options: RouteOptions, name: str) -> Answer:
    return _answer(score.check(**options), strict, name)


def _check_together(strict: bool, files: Sequence[str], options: RouteOptions) -> Iterator[Answer]:
    from playthrough.music.programme.parts import check_together

    score, *parts = map(load, files)
    pieces = score.chosen_pieces(**options)
    for file, problems in zip(files, check_together(score, *parts, **options), strict=True):
        for piece in pieces:
            name = f"{file}, {piece_name(piece)}" if len(pieces) > 1 else file
            answer = _answer([each for each in problems if each.piece == piece.number], strict, name)
            yield answer._replace(record={"file": file, "piece": piece.number} | answer.record)


def _answer(problems: Sequence[Problem], strict: bool, name: str) -> Answer:
    lead = f"{name}: " if name else ""
    return Answer(
        {"problems": [{field: getattr(problem, field) for field in _FIELDS} for problem in problems]},
        [f"{problem.severity}: {lead}{problem}" for problem in problems] or [f"{lead}no problems"],
        failed=any(strict or problem.severity == "error" for problem in problems),
        is_sound=not problems,
    )
