"""The commands that solve duels: `duel`, `balance` and `tune`."""

import os
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import click

from playthrough import terminal
from playthrough.commands import examples, force_option, json_option, output_option, output_suffix, save_output
from playthrough.files import guard_output
from playthrough.rpg.balancing import balance
from playthrough.rpg.cli.flags import game_argument, play_option, range_argument, set_option
from playthrough.rpg.gamefile import load
from playthrough.rpg.odds import Progress, duel
from playthrough.rpg.output import say_balance, say_duel, say_tuning, say_turns
from playthrough.rpg.play import Play
from playthrough.rpg.tuning import tune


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


def _check_output(output: str | None, suffixes: Collection[str], path: str, force: bool) -> str | None:
    """The output's suffix. An output is refused before a long run, not after it."""
    if output is None or output == "-":
        return None
    suffix = output_suffix(output, suffixes)
    guard_output(output, overwrite=force, inputs=[path])
    return suffix


def _warn(warnings: Sequence[str], path: str) -> None:
    for warning in warnings:
        terminal.warn(f"{path}: {warning}")


@click.command(
    "duel",
    epilog=examples(
        "rpg duel game.toml ana ben",
        "rpg duel game.toml ana ben --seed 7",
        "rpg duel game.toml ana ben --play best,random --set spells.fireball.damage=4d6kh3",
    ),
)
@game_argument
@click.argument("a")
@click.argument("b")
@set_option
@play_option
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Also tell one duel, turn by turn.")
@json_option
def duel_command(
    path: str, a: str, b: str, overrides: dict[str, str], play: Play, seed: int | None, as_json: bool
) -> None:
    """Give the exact odds of A against B.

    A and B are the keys of [players.KEY] tables in the game file. A moves first.
    """
    with _progress() as progress:
        result = duel(load(path, overrides=overrides), a, b, play=play, seed=seed, progress=progress)
    _warn(result.warnings, path)
    if as_json:
        terminal.say_json({"file": path, **result.as_json()})
        return
    say_duel(result)
    if seed is not None:
        say_turns(result)


@click.command("balance", epilog=examples("rpg balance game.toml", "rpg balance game.toml -o balance.html"))
@game_argument
@set_option
@play_option
@output_option("Also write the report as a page, with the heat map in colour (.html).")
@force_option
@json_option
def balance_command(
    path: str, overrides: dict[str, str], play: Play, output: str | None, force: bool, as_json: bool
) -> None:
    """Say who beats whom, and find spells of no use.

    Every player meets every player, itself included, moving first and moving second.
    """
    _check_output(output, (".html",), path, force)
    with _progress() as progress:
        result = balance(load(path, overrides=overrides), play=play, progress=progress)
    _warn(result.warnings, path)
    if output != "-":
        if as_json:
            terminal.say_json({"file": path, **result.as_json()})
        else:
            say_balance(result)
    if output is not None:
        save_output(output, result.as_html(f"Balance of {os.path.basename(path)}").encode(), force=force)


@click.command(
    "tune",
    epilog=examples(
        "rpg tune game.toml spells.fireball.hit 0.3..0.9",
        "rpg tune game.toml players.ben.health 20..40 --step 2 -o health.html",
    ),
)
@game_argument
@click.argument("key")
@range_argument
@click.option("--step", metavar="N", help="From one value to the next.  [default: a round one, for up to 21 values]")
@set_option
@play_option
@output_option("Also write the report as a page (.html), or the plot as a picture (.svg).")
@force_option
@json_option
def tune_command(
    path: str,
    key: str,
    ends: tuple[str, str],
    step: str | None,
    overrides: dict[str, str],
    play: Play,
    output: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Find the value of KEY that makes the game fairest.

    KEY is a number's full key, such as spells.fireball.hit. The fairest value leaves the least gap between the highest
    and the lowest overall score.
    """
    suffix = _check_output(output, (".html", ".svg"), path, force)
    with _progress() as progress:
        result = tune(load(path, overrides=overrides), key, *ends, step=step, play=play, progress=progress)
    _warn(result.warnings, path)
    if output != "-":
        if as_json:
            terminal.say_json({"file": path, **result.as_json()})
        else:
            say_tuning(result)
    if output is not None:
        content = result.as_svg() if suffix == ".svg" else result.as_html(f"Tuning of {os.path.basename(path)}")
        save_output(output, content.encode(), force=force)
