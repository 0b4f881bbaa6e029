"""The commands that try one rule: `introduce`, `revive` and `cast`."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import click

from playthrough import terminal
from playthrough.commands import PATH, examples, json_option
from playthrough.rpg.game import Game
from playthrough.rpg.gamefile import load
from playthrough.rpg.output import describe
from playthrough.rpg.player import Player, cast_spell, introduce
from playthrough.text import plain


def _player_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        click.option("--player", "key", metavar="KEY", help="The game's [players.KEY]. The flags above override it."),
        click.option("--game", "path", type=PATH, metavar="FILE", help="A game file, for its players and rules."),
        click.option("--mana", metavar="N|none", help="The mana pool.  [default: none, which is no pool]"),
        click.option("--health", metavar="N", help="0 is dead.  [default: 100]"),
        click.option("--level", metavar="N", help="The level.  [default: 1]"),
        click.option("--name", help="The name, if the player has one."),
    ):
        command = option(command)
    return command


def _number(text: str) -> Any:
    """Text that is no whole number is passed on, for the rules to refuse by name."""
    with suppress(ValueError):
        return int(text)
    return text


def _player(path: str | None, key: str | None, name: str | None, **numbers: str | None) -> tuple[Player, Game]:
    if key is not None and path is None:
        raise click.UsageError("--player needs --game FILE; for a player of your own, use --name")
    game = load({} if path is None else path)
    if path is not None and key is None:
        raise click.UsageError(f"--game needs --player; choose from {plain(', '.join(game.fighters))}")
    stated = {field: _number(text) for field, text in numbers.items() if text is not None}
    if (numbers["mana"] or "").lower() == "none":
        stated["mana"] = None
    if name is not None:
        stated["name"] = name
    return replace(Player() if key is None else game.player(key), **stated), game


@click.command("introduce", epilog=examples("rpg introduce --name Ana", "rpg introduce --game game.toml --player ana"))
@_player_options
def introduce_command(as_json: bool, **fields: Any) -> None:
    """Say what a player is called."""
    introduction = introduce(_player(**fields)[0])
    if as_json:
        terminal.say_json({"introduction": introduction})
    else:
        terminal.say(introduction)


@click.command(
    "revive",
    epilog=examples("rpg revive --level 10 --health 0 --mana 5", "rpg revive --game game.toml --player ana --health 0"),
)
@_player_options
def revive_command(as_json: bool, **fields: Any) -> None:
    """Bring a dead player back."""
    player, game = _player(**fields)
    revived = game.revive(player)
    if as_json:
        terminal.say_json({"player": revived and asdict(revived)})
    elif revived:
        terminal.say(f"{introduce(revived)} is revived: {describe(revived)}")
    else:
        terminal.say(f"{introduce(player)} is alive, and is not revived: {describe(player)}")


class _CastCommand(click.Command):
    """A command whose argument may be a negative number."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # To Click a negative cost is an unknown flag. It should be refused as a cost.
        ctx.ignore_unknown_options = any(re.match(r"-[\d.]", word) for word in args)
        return super().parse_args(ctx, args)


@click.command(
    "cast",
    cls=_CastCommand,
    epilog=examples("rpg cast 14 --health 123 --mana 30", "rpg cast 5 --game game.toml --player ana"),
)
@click.argument("cost")
@_player_options
def cast_command(cost: str, as_json: bool, **fields: Any) -> None:
    """Cast a spell that costs COST, a whole number."""
    player, damage = cast_spell(_player(**fields)[0], _number(cost))
    if as_json:
        terminal.say_json({"player": asdict(player), "damage": damage})
    else:
        terminal.say(f"{introduce(player)} deals {damage} damage: {describe(player)}")
