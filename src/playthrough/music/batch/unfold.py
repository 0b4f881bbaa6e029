"""Unfold many files into a folder."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, Unpack

from playthrough.errors import PlaythroughError, describe
from playthrough.files import StrPath, guard_output, remove_drafts
from playthrough.music.batch.sources import Source, find_sources
from playthrough.music.batch.workers import run_all
from playthrough.music.options import Numbers, RouteOptions, Style, Verses, bars_named, require_choice, validated
from playthrough.music.problems import Problem
from playthrough.music.score import load
from playthrough.music.unfolded import Unfolded

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one file. `error` says why it failed."""

    file: str
    output: str
    status: Literal["written", "skipped", "failed"]
    problems: tuple[Problem, ...] = ()
    error: str | None = None
    written_bars: int = 0
    played_bars: int = 0


class Task(NamedTuple):
    """One file to unfold, and where its result goes."""

    file: str
    output: str
    existed: bool  # before the batch began


def unfold_files(
    sources: StrPath | Iterable[StrPath],
    out_dir: StrPath,
    *,
    executor: "Executor | None" = None,
    jobs: int | None = None,
    overwrite: bool = False,
    skip_existing: bool = False,
    verses: Verses = "own",
    numbers: Numbers = "played",
    strict: bool = False,
    pdf: bool = False,
    links: bool = False,
    stand: bool = False,
    keep_repeats: bool = False,
    keep_repeat: int | str | Iterable[int | str] = (),
    progress: Callable[[Outcome, int], None] | None = None,
    **options: Unpack[RouteOptions],
) -> list[Outcome]:
    """Unfold files and folders into `out_dir`, keeping each folder's tree. One bad file never stops the rest.

    A folder gives its PDFs only with `pdf`, and `links` is for those alone.
    `progress` is called with each outcome as it is known, and the number of files in all.
    """
    require_choice("verses", verses, Verses)
    require_choice("numbers", numbers, Numbers)
    tasks = _plan_tasks([sources] if isinstance(sources, str | os.PathLike) else sources, out_dir, pdf)
    style = Style(verses, numbers, links, stand, keep_repeats, bars_named(keep_repeat))
    settings = Settings(validated(options), style, strict, overwrite, skip_existing)
    outcomes = []
    try:
        with closing(run_all(partial(_unfold_one, settings), tasks, _lost, jobs=jobs, executor=executor)) as results:
            for outcome in results:
                outcomes.append(outcome)
                if progress:
                    progress(outcome, len(tasks))
    finally:
        remove_drafts(task.output for task in tasks)
    return outcomes


class Settings(NamedTuple):
    """What holds for every file of a batch."""

    options: RouteOptions
    style: Style
    strict: bool
    overwrite: bool
    skip_existing: bool


def _plan_tasks(paths: Iterable[StrPath], out_dir: StrPath, pdf: bool) -> list[Task]:
    """Where each source goes. Nothing is written if two would land on one name, or one on a source."""
    sources: dict[str, Source] = {}
    for source in find_sources(paths, skip=out_dir, pdf=pdf):
        if source.file == "-":
            raise PlaythroughError("standard input has no name to keep; name the result with the `output` option")
        sources.setdefault(os.path.realpath(source.file), source)
    tasks: dict[str, Task] = {}
    for source in sources.values():
        output = os.path.join(out_dir, source.relative)
        real = os.path.realpath(output)
        if real in sources:
            raise PlaythroughError("this file is an input; choose another folder for the output", file=output)
        if other := tasks.get(os.path.normcase(real)):
            raise PlaythroughError(f"both {other.file} and {source.file} would be written here", file=output)
        tasks[os.path.normcase(real)] = Task(source.file, output, os.path.lexists(real))
    return list(tasks.values())


def _unfold_one(settings: Settings, task: Task) -> Outcome:
    if task.existed and settings.skip_existing:
        return Outcome(task.file, task.output, "skipped")
    try:
        target = guard_output(task.output, overwrite=settings.overwrite or not task.existed, inputs=[task.file])
        score = load(task.file)
        style = settings.style._replace(links=settings.style.links and score.format == "pdf")
        unfolded = score.unfold(**style._asdict(), strict=settings.strict, **settings.options)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        unfolded.save(task.output, overwrite=settings.overwrite or _holds(target, unfolded))
    except (PlaythroughError, OSError) as error:
        return Outcome(task.file, task.output, "failed", error=describe(error))
    written, played = unfolded.written_bars, unfolded.played_bars
    return Outcome(task.file, task.output, "written", unfolded.problems, written_bars=written, played_bars=played)


def _holds(file: str, unfolded: Unfolded) -> bool:
    """Whether this very result is there already, as when a cluster runs a task again."""
    if not os.path.isfile(file):
        return False
    content = bytes(unfolded)
    with open(file, "rb") as stream:
        return stream.read(len(content) + 1) == content


def _lost(task: Task, cause: str) -> Outcome:
    return Outcome(task.file, task.output, "failed", error=f"{task.file}: {cause}")
