"""What the commands of all three parts share: flags, examples in help, and lazy loading."""

import gc
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from playthrough import terminal
from playthrough.files import guard_output, write_atomically

# No checks here: a missing file is a refused input (status 1), not wrong usage. Shells complete it as a path.
PATH = click.Path(readable=False, allow_dash=True)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
force_option = click.option("--force", is_flag=True, help="Replace an output file that exists.")


def output_option(help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option("-o", "--output", type=PATH, metavar="FILE", help=help)


def examples(*lines: str) -> str:
    """A command's epilog. Each line is what follows `playthrough`."""
    return "\b\nExamples:\n" + "\n".join(f"  playthrough {line}" for line in lines)


def output_suffix(output: str, known: Collection[str]) -> str:
    """The suffix that chooses the kind of output, such as `.svg`."""
    suffix = os.path.splitext(output)[1].lower()
    if suffix not in known:
        raise click.BadParameter(f"the name must end in {' or '.join(known)}", param_hint="--output")
    return suffix


def save_output(output: str, content: bytes, *, force: bool, inputs: Iterable[str] = ()) -> None:
    guard_output(output, overwrite=force, inputs=inputs)
    write_atomically(output, content, overwrite=force)
    tell_written(output)


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """For one job that needs all that it builds to the end: the search for garbage would only slow it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def tell_written(output: str) -> None:
    if output != "-":
        terminal.tell(f"wrote {output}")


class LazyGroup(click.Group):
    """A group that imports a command, given as `module:name`, only when it is needed."""

    def __init__(self, *args: Any, lazy: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.lazy)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.lazy:
            return None
        module, name = self.lazy[cmd_name].split(":")
        command: click.Command = getattr(import_module(module), name)
        return command


class GroupedCommand(click.Command):
    """A command whose help lists its options under headings. `groups` gives the names under each."""

    def __init__(self, *args: Any, groups: Mapping[str, Iterable[str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.groups = groups

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        records = {each.name: record for each in options if (record := each.get_help_record(ctx))}
        sections = {heading: [records.pop(name) for name in names] for heading, names in self.groups.items()}
        for heading, rows in (sections | {"Other options": list(records.values())}).items():
            with formatter.section(heading):
                formatter.write_dl(rows)
