"""Ask one question of every piece in many files, and print the answers in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from playthrough import terminal
from playthrough.errors import PlaythroughError, describe
from playthrough.music.batch.sources import find_sources
from playthrough.music.batch.workers import run_all
from playthrough.music.cli.flags import report
from playthrough.music.options import RouteOptions
from playthrough.music.pieces import Piece
from playthrough.music.problems import Problem
from playthrough.music.score import Score, load


class Answer(NamedTuple):
    """What a command has to say about one piece, as JSON and as lines."""

    record: dict[str, object]  # the JSON fields
    lines: Iterable[str] = ()
    warnings: Sequence[Problem] = ()
    failed: bool = False
    is_sound: bool = False  # has nothing to tell, so that in a book it is only counted


# Takes the score, the options for one piece, and the name under which people should see that piece.
Question = Callable[[Score, RouteOptions, str], Answer]


def print_answers(
    question: Question, paths: Iterable[str], options: RouteOptions, jobs: int | None, as_json: bool, pdf: bool = False
) -> None:
    files = [source.file for source in find_sources(paths, pdf=pdf)]
    failed = False
    with terminal.progress("Reading", len(files)) as advance:
        job = partial(_ask, question, options, len(files) > 1)
        for answers in run_all(job, files, _lost, jobs=1 if "-" in files else jobs):
            for answer in answers if as_json else _summed_up(answers, len(files) > 1):
                print_answer(answer, as_json)
                failed |= answer.failed
            advance()
    if failed:
        raise SystemExit(1)


def _summed_up(answers: list[Answer], among_others: bool) -> list[Answer]:
    """The answers for one file, with one line in place of all the sound pieces of a book."""
    others = [answer for answer in answers if not answer.is_sound]
    if len(answers) == 1 or len(others) == len(answers):
        return answers
    file, count = answers[0].record["file"], len(answers) - len(others)
    share = f"{count:,} of {len(answers):,}" if others else f"all {count:,}"
    return [*others, Answer({"file": file}, [f"{f'{file}: ' * among_others}no problems in {share} pieces"])]


def print_answer(answer: Answer, as_json: bool) -> None:
    report(str(answer.record["file"]), answer.warnings)
    if "error" in answer.record:
        terminal.complain(str(answer.record["error"]))
    if as_json:
        terminal.say_json(answer.record)
    else:
        for line in answer.lines:
            terminal.say(line)


def _ask(question: Question, options: RouteOptions, among_others: bool, file: str) -> list[Answer]:
    try:
        return list(_ask_pieces(question, options, among_others, file))
    except (PlaythroughError, OSError) as error:
        return [Answer({"file": file, "error": describe(error)}, failed=True)]


def _ask_pieces(question: Question, options: RouteOptions, among_others: bool, file: str) -> Iterator[Answer]:
    score = load(file)
    pieces = score.chosen_pieces(**options)
    for piece in pieces:
        names = [file] * among_others + [piece_name(piece)] * (len(pieces) > 1)
        head: dict[str, object] = {"file": file, "piece": piece.number}
        try:
            answer = question(score, options | {"piece": piece.number}, ", ".join(names))
            yield answer._replace(record=head | answer.record)
        except PlaythroughError as error:
            yield Answer(head | {"error": describe(error)}, failed=True)


def piece_name(piece: Piece) -> str:
    title = " ".join(piece.title.split())
    return f"piece {piece.number} ({title})" if title else f"piece {piece.number}"


def _lost(file: str, cause: str) -> list[Answer]:
    return [Answer({"file": file, "error": f"{file}: {cause}"}, failed=True)]
