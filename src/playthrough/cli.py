"""The root command, and the one place where an error becomes a message and an exit status."""

import io
import sys
from contextlib import suppress
from typing import Any

import click

from playthrough import terminal
from playthrough.commands import LazyGroup, examples
from playthrough.errors import PlaythroughError, describe


class _Root(LazyGroup):
    """The root command, which turns an error into a message and an exit status."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a narrow locale must not stop a result
        try:
            return super().main(*args, **kwargs)
        except (PlaythroughError, OSError) as error:
            message = describe(error)
        except MemoryError:
            message = "there is not enough memory for this input"
        with suppress(OSError):
            terminal.complain(message)
        raise SystemExit(1)


@click.group(
    cls=_Root,
    lazy={
        "music": "playthrough.music.cli.group:music",
        "bowling": "playthrough.bowling.cli.group:bowling",
        "rpg": "playthrough.rpg.cli.group:rpg",
    },
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "music unfold song.musicxml -o played.musicxml",
        'bowling score "X 7/ 9-"',
        "rpg cast 14 --health 123 --mana 30",
    ),
)
@click.version_option(package_name="playthrough")
def main() -> None:
    """Play things through by their rules."""
