"""Role-playing mechanics, and the exact odds of duels fought by them."""

from playthrough.rpg.game import Game
from playthrough.rpg.gamefile import load
from playthrough.rpg.odds import Balance, Duel, balance, duel
from playthrough.rpg.player import Player, cast_spell, introduce, revive
from playthrough.rpg.simulation import Turn

__all__ = ["Balance", "Duel", "Game", "Player", "Turn", "balance", "cast_spell", "duel", "introduce", "load", "revive"]
