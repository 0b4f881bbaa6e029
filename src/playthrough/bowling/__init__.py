"""Bowling, from one ball to a league's season."""

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.game import Ball, Game
from playthrough.bowling.notation import parse

__all__ = ["Ball", "BowlingError", "Game", "parse"]
