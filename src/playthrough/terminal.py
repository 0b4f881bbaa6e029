"""What the commands print: results, JSON lines, messages, tables and progress."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import click

from playthrough.text import plain


def with_flags(message: str) -> str:
    """A message of the library as a command gives it: "the `skip_repeat` option" becomes `--skip-repeat`."""
    if "` option" not in message:
        return message
    message = message.replace("the `overwrite` option", "--force")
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
    """A table whose columns are set to the right, except those in `left`. No cell is ever cut short."""
    from rich.cells import cell_len

    cells = [[plain(str(cell)) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    flush_left = set(left)

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if column in flush_left else gap + cell

    click.echo("\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells))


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
