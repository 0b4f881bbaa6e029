"""The `bowling` command, which loads each of its commands when it is called."""

import click

from playthrough.commands import LazyGroup, examples

_COMMANDS = ("score", "play", "stats", "league", "schedule")


@click.group(
    cls=LazyGroup,
    lazy={name: f"{__package__}.{name}:command" for name in _COMMANDS},
    epilog=examples('bowling score "X 7/ 9-"', "bowling play Ana Ben", "bowling league league.toml scores.xlsx"),
)
def bowling() -> None:
    """Score bowling, from one ball to a league's season."""
