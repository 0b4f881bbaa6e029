"""The `rpg` group of commands."""

import click

from playthrough.commands import examples
from playthrough.rpg.cli.duels import balance_command, duel_command, tune_command
from playthrough.rpg.cli.player import cast_command, introduce_command, revive_command


@click.group(
    commands=[introduce_command, revive_command, cast_command, duel_command, balance_command, tune_command],
    epilog=examples(
        "rpg cast 14 --health 123 --mana 30",
        "rpg duel game.toml ana ben",
        "rpg balance game.toml",
        "rpg tune game.toml spells.fireball.hit 0.3..0.9",
    ),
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
