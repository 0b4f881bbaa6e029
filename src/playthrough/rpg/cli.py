"""The `rpg` commands."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

import click

from playthrough import terminal
from playthrough.commands import (
    PATH,
    examples,
    force_option,
    json_option,
    output_option,
    output_suffix,
    save_output,
)
from playthrough.files import guard_output
from playthrough.rpg import output as views
from playthrough.rpg.game import Game
from playthrough.rpg.gamefile import load
from playthrough.rpg.odds import Progress, balance, duel
from playthrough.rpg.player import Player, cast_spell, introduce, revive
from playthrough.text import plain


@click.group(
    epilog=examples("rpg cast 14 --health 123 --mana 30", "rpg duel game.toml ana ben", "rpg balance game.toml")
)
def rpg() -> None:
    """Cast spells, and find the exact odds of duels.

    A game file is TOML. This one is enough for `duel game.toml ana ana`:

    \b
      [spells.fireball]
      cost = 5
      hit = 0.7
      damage = "2d6+3"

    \b
      [players.ana]
      health = 20
      mana = 15
      spells = ["fireball"]
    """
    # The solver's matrices are small: more threads gain nothing, and on a busy machine they wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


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


@rpg.command("introduce", epilog=examples("rpg introduce --name Ana", "rpg introduce --game game.toml --player ana"))
@_player_options
def introduce_command(as_json: bool, **fields: Any) -> None:
    """Say what a player is called."""
    introduction = introduce(_player(**fields)[0])
    if as_json:
        terminal.say_json({"introduction": introduction})
    else:
        terminal.say(introduction)


@rpg.command(
    "revive",
    epilog=examples("rpg revive --level 10 --health 0 --mana 5", "rpg revive --game game.toml --player ana --health 0"),
)
@_player_options
def revive_command(as_json: bool, **fields: Any) -> None:
    """Bring a dead player back."""
    player, game = _player(**fields)
    revived = revive(player, **game.revival)
    if as_json:
        terminal.say_json({"player": revived and asdict(revived)})
    elif revived:
        terminal.say(f"{introduce(revived)} is revived: {views.describe(revived)}")
    else:
        terminal.say(f"{introduce(player)} is alive, and is not revived: {views.describe(player)}")


class _CastCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # To Click a negative cost is an unknown flag. It should be refused as a cost.
        ctx.ignore_unknown_options = any(re.match(r"-[\d.]", word) for word in args)
        return super().parse_args(ctx, args)


@rpg.command(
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
        terminal.say(f"{introduce(player)} deals {damage} damage: {views.describe(player)}")


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar that appears once the work has taken half a second."""
    began, shown, advance = time.monotonic(), 0, None
    with ExitStack() as stack:

        def report(share: float) -> None:
            nonlocal shown, advance
            if time.monotonic() - began > 0.5:
                advance = advance or stack.enter_context(terminal.progress("Solving", 100))
                while shown < int(share * 100):
                    advance()
                    shown += 1

        yield report


@rpg.command("duel", epilog=examples("rpg duel game.toml ana ben", "rpg duel game.toml ana ben --seed 7"))
@click.argument("path", metavar="GAME", type=PATH)
@click.argument("a")
@click.argument("b")
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Also tell one duel, turn by turn.")
@json_option
def duel_command(path: str, a: str, b: str, seed: int | None, as_json: bool) -> None:
    """Give the exact odds of A against B under best play.

    A and B are the keys of [players.KEY] tables in the game file. A moves first.
    """
    with _progress() as progress:
        result = duel(load(path), a, b, seed=seed, progress=progress)
    if as_json:
        terminal.say_json({"file": path, **asdict(result)})
        return
    views.say_duel(result)
    if seed is not None:
        views.say_turns(result)


@rpg.command("balance", epilog=examples("rpg balance game.toml", "rpg balance game.toml -o balance.html"))
@click.argument("path", metavar="GAME", type=PATH)
@output_option("Also write the report as a page, with the heat map in colour (.html).")
@force_option
@json_option
def balance_command(path: str, output: str | None, force: bool, as_json: bool) -> None:
    """Compare all players, and find spells that go unused.

    Every player meets every player, itself included, moving first and moving second.
    """
    if output is not None and output != "-":  # refuse before a long run, not after it
        output_suffix(output, (".html",))
        guard_output(output, overwrite=force, inputs=[path])
    with _progress() as progress:
        result = balance(load(path), progress=progress)
    if output != "-":
        if as_json:
            terminal.say_json({"file": path, **asdict(result)})
        else:
            views.say_balance(result)
    if output is not None:
        save_output(output, views.balance_page(result, os.path.basename(path)).encode(), force=force)
