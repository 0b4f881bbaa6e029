"""Bowling, from one ball to a league's season."""

from importlib import import_module
from typing import TYPE_CHECKING

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.notation import parse
from playthrough.bowling.scoring.rules import Ball

if TYPE_CHECKING:
    from playthrough.bowling.league.season import Season, read_season
    from playthrough.bowling.reading.games import read_games
    from playthrough.bowling.records import Record, Scores
    from playthrough.bowling.scoring.arrays import score_many
    from playthrough.bowling.stats import Stats, statistics
else:
    # Scoring one game should not wait for NumPy or the readers of files.
    _HOMES = {
        "Record": "records",
        "Scores": "records",
        "Season": "league.season",
        "Stats": "stats",
        "read_games": "reading.games",
        "read_season": "league.season",
        "score_many": "scoring.arrays",
        "statistics": "stats",
    }

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)


__all__ = [
    "Ball",
    "BowlingError",
    "Game",
    "Record",
    "Scores",
    "Season",
    "Stats",
    "parse",
    "read_games",
    "read_season",
    "score_many",
    "statistics",
]
