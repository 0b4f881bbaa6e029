"""Role-playing mechanics, and the exact odds of duels fought by them."""

from playthrough.rpg.balancing import balance
from playthrough.rpg.game import Game
from playthrough.rpg.gamefile import load
from playthrough.rpg.odds import duel
from playthrough.rpg.player import Player, cast_spell, introduce, revive
from playthrough.rpg.reports.balance import Balance
from playthrough.rpg.reports.duel import Duel
from playthrough.rpg.reports.tuning import Tuning
from playthrough.rpg.simulation import Turn
from playthrough.rpg.tuning import tune

__all__ = [
    "Balance",
    "Duel",
    "Game",
    "Player",
    "Tuning",
    "Turn",
    "balance",
    "cast_spell",
    "duel",
    "introduce",
    "load",
    "revive",
    "tune",
]
