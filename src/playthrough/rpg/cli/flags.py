"""The arguments and flags that the solving commands share."""

from collections.abc import Sequence

import click

from playthrough.commands import PATH
from playthrough.rpg.play import Play


def _overrides(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    overrides = {}
    for each in given:
        key, equals, value = each.partition("=")
        if not equals:
            raise click.BadParameter(f"write KEY=VALUE, such as spells.fireball.hit=0.6, not {each!r}")
        overrides[key] = value
    return overrides


def _play(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> Play:
    words = [word for each in given for word in each.split(",")]
    named = [word.rpartition("=") for word in words if "=" in word]
    if not named:
        return words or "best"
    if len(named) < len(words):
        raise click.BadParameter("name a player with every kind, as in ana=best,ben=random, or with none")
    return {player.strip(): kind for player, _, kind in named}


def _range(ctx: click.Context, param: click.Parameter, given: str) -> tuple[str, str]:
    start, _, stop = given.partition("..")
    if not start or not stop or "..." in given:
        raise click.BadParameter(f"write the two ends as in 0.3..0.9 or 10..30, not {given!r}")
    return start, stop


game_argument = click.argument("path", metavar="GAME", type=PATH)
set_option = click.option(
    "--set",
    "overrides",
    multiple=True,
    callback=_overrides,
    metavar="KEY=VALUE",
    help="Override a key of the game, as in spells.fireball.hit=0.6. May be repeated.",
)
play_option = click.option(
    "--play",
    multiple=True,
    callback=_play,
    metavar="best|hardest|random",
    help="How spells are chosen. Two kinds, as in best,random, are the first and the second mover's; "
    "ben=random is one player's.  [default: best]",
)
range_argument = click.argument("ends", metavar="FROM..TO", callback=_range)
