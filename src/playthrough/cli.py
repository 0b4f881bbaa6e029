"""The root command, and the one place where an error becomes a message and an exit status."""

import io
import sys

import click

from playthrough import terminal
from playthrough.commands import LazyGroup, examples
from playthrough.errors import PlaythroughError, describe


class _Root(LazyGroup):
    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a narrow locale must not stop a result
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this
        except (PlaythroughError, OSError) as error:
            terminal.complain(describe(error))
        except MemoryError:
            terminal.complain("there is not enough memory for this input")
        raise SystemExit(1)


@click.group(
    cls=_Root,
    lazy={
        "music": "playthrough.music.cli.group:music",
        "bowling": "playthrough.bowling.cli.group:bowling",
        "rpg": "playthrough.rpg.cli:rpg",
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
