"""How a bowling command hands over its result: as JSON, as a file, and with its warnings and problems."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import click

from playthrough import terminal
from playthrough.bowling.errors import BowlingError
from playthrough.commands import output_suffix, save_output
from playthrough.files import guard_output


class Answer:
    """Where a result goes. An output that cannot be written is refused before anything is printed."""

    def __init__(
        self, output: str | None, kinds: Sequence[str], inputs: Sequence[str], *, as_json: bool, force: bool
    ) -> None:
        self.output, self.force = output, force
        self.wants_json = as_json and output != "-"
        self.wants_text = not as_json and output is None
        self.suffix = ".html" if output is None or output == "-" else output_suffix(output, kinds)
        if output is not None:
            guard_output(output, overwrite=force, inputs=inputs)

    def save(self, **makers: Callable[[], str | bytes]) -> None:
        """Write the output, if one is asked for, with the maker that is named like its suffix."""
        if self.output is not None:
            content = makers[self.suffix[1:]]()
            save_output(self.output, content.encode() if isinstance(content, str) else content, force=self.force)


def say_json_lines(lines: Iterable[Mapping[str, object]]) -> None:
    for line in lines:
        terminal.say_json(line)


def finish(warnings: Sequence[str], problems: Sequence[BowlingError]) -> None:
    """End a command with what is amiss, where a long table does not push it off the screen."""
    for warning in warnings:
        terminal.warn(warning)
    for problem in problems:
        terminal.complain(str(problem))
    if problems:
        raise click.exceptions.Exit(1)
