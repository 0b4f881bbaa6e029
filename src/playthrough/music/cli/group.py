"""The `music` command, which loads each of its commands when it is called."""

import click

from playthrough.commands import LazyGroup, examples

_COMMANDS = ("unfold", "order", "check", "map", "timeline", "measure-map", "routes", "programme", "match", "app")


@click.group(
    cls=LazyGroup,
    lazy={name: f"{__package__}.{name.replace('-', '_')}:command" for name in _COMMANDS},
    epilog=examples("music order song.mscz --explain", "music unfold song.mscz -o played.mscz"),
)
def music() -> None:
    """Unfold repeats and jumps in scores.

    Reads MusicXML, MuseScore, MEI, ABC, Humdrum kern and PDF.
    """
