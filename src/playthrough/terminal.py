"""What the commands print: results, JSON lines, messages, tables and progress."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

import click

from playthrough.text import plain, table_lines


def with_flags(message: str) -> str:
    """A message of the library as a command gives it: "the `skip_repeat` option" becomes `--skip-repeat`."""
    if "` option" not in message:
        return message
    message = message.replace("the `overwrite` option", "--force").replace("the `columns` option", "--column")
    return re.sub(r"the `([a-z_]+)` option", lambda found: "--" + found[1].replace("_", "-"), message)


def say(line: str = "") -> None:
    """One line of a result."""
    click.echo(plain(with_flags(line)))


def say_json(record: Mapping[str, object]) -> None:
    import json

    click.echo(with_flags(json.dumps(record)))


def tell(message: str) -> None:
    """One line that is no result, such as what was written."""
    click.echo(plain(with_flags(message)), file=sys.stderr)


def warn(message: str) -> None:
    tell(f"warning: {message}")


def complain(message: str) -> None:
    tell(f"error: {message}")


def say_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, left: Iterable[int] = (0,)) -> None:
    click.echo("\n".join(table_lines(headers, rows, left=left)))


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """A progress bar, on a terminal only. Call what this yields after each step."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)


@contextmanager
def progress_towards(description: str) -> Iterator[Callable[[int], None]]:
    """A progress bar for work whose size is known only once it has begun. After each step, give the number of all."""
    with ExitStack() as stack:
        bar = cache(lambda total: stack.enter_context(progress(description, total)))
        yield lambda total: bar(total)()
