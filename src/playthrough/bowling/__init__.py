"""Bowling, from one ball to a league's season."""

from typing import TYPE_CHECKING

import lazy_loader

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.notation import parse
from playthrough.bowling.scoring.rules import Ball

if TYPE_CHECKING:
    from playthrough.bowling.live.session import LiveSheet
    from playthrough.bowling.reading.games import read_files, read_games
    from playthrough.bowling.records import Record
    from playthrough.bowling.scores import Scores, Summary
    from playthrough.bowling.scoring.arrays import score_many
    from playthrough.bowling.season import Schedule, Season, read_schedule, read_season
    from playthrough.bowling.stats import Stats, statistics
else:
    # Scoring one game should not wait for NumPy or the readers of files.
    __getattr__, _, _ = lazy_loader.attach(
        __name__,
        submod_attrs={
            "live.session": ["LiveSheet"],
            "reading.games": ["read_files", "read_games"],
            "records": ["Record"],
            "scores": ["Scores", "Summary"],
            "scoring.arrays": ["score_many"],
            "season": ["Schedule", "Season", "read_schedule", "read_season"],
            "stats": ["Stats", "statistics"],
        },
    )


__all__ = [
    "Ball",
    "BowlingError",
    "Game",
    "LiveSheet",
    "Record",
    "Schedule",
    "Scores",
    "Season",
    "Stats",
    "Summary",
    "parse",
    "read_files",
    "read_games",
    "read_schedule",
    "read_season",
    "score_many",
    "statistics",
]
__dir__ = __all__.copy
