"""Bowling, from one ball to a league's season."""

from typing import TYPE_CHECKING

import lazy_loader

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
    __getattr__, _, _ = lazy_loader.attach(
        __name__,
        submod_attrs={
            "league.season": ["Season", "read_season"],
            "reading.games": ["read_games"],
            "records": ["Record", "Scores"],
            "scoring.arrays": ["score_many"],
            "stats": ["Stats", "statistics"],
        },
    )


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
__dir__ = __all__.copy
