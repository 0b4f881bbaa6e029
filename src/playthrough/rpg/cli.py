"""The `rpg` commands."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import click

from playthrough import terminal
from playthrough.commands import examples, json_option
from playthrough.rpg.player import Player, cast_spell, introduce, revive


@click.group(epilog=examples("rpg cast 14 --health 123 --mana 30"))
def rpg() -> None:
    """Cast spells and revive players."""


def _player_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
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


def _player(name: str | None, **numbers: str | None) -> Player:
    stated = {field: _number(text) for field, text in numbers.items() if text is not None}
    if str(stated.get("mana")).lower() == "none":
        stated["mana"] = None
    return Player(name, **stated)


def _describe(player: Player) -> str:
    pool = "no mana pool" if player.mana is None else f"mana {player.mana}"
    return f"level {player.level}, health {player.health}, {pool}"


@rpg.command("introduce", epilog=examples("rpg introduce --name Ana"))
@_player_options
def introduce_command(as_json: bool, **fields: Any) -> None:
    """Say what a player is called."""
    introduction = introduce(_player(**fields))
    if as_json:
        terminal.say_json({"introduction": introduction})
    else:
        terminal.say(introduction)


@rpg.command("revive", epilog=examples("rpg revive --level 10 --health 0 --mana 5"))
@_player_options
def revive_command(as_json: bool, **fields: Any) -> None:
    """Bring a dead player back."""
    player = _player(**fields)
    revived = revive(player)
    if as_json:
        terminal.say_json({"player": revived and asdict(revived)})
    elif revived:
        terminal.say(f"{introduce(revived)} is revived: {_describe(revived)}")
    else:
        terminal.say(f"{introduce(player)} is alive, and is not revived: {_describe(player)}")


class _CastCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # To Click a negative cost is an unknown flag. It should be refused as a cost.
        ctx.ignore_unknown_options = any(re.match(r"-[\d.]", word) for word in args)
        return super().parse_args(ctx, args)


@rpg.command("cast", cls=_CastCommand, epilog=examples("rpg cast 14 --health 123 --mana 30"))
@click.argument("cost")
@_player_options
def cast_command(cost: str, as_json: bool, **fields: Any) -> None:
    """Cast a spell that costs COST."""
    player, damage = cast_spell(_player(**fields), _number(cost))
    if as_json:
        terminal.say_json({"player": asdict(player), "damage": damage})
    else:
        terminal.say(f"{introduce(player)} deals {damage} damage: {_describe(player)}")
