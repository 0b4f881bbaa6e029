"""Unfold repeats, endings and jumps into the order that a musician plays."""

from importlib import import_module
from typing import TYPE_CHECKING

from playthrough.music.problems import Problem
from playthrough.music.route import Route, Visit
from playthrough.music.score import Piece, Score, load, unfold_text
from playthrough.music.unfolded import Unfolded

# These load on first use, because start-up counts when a command runs on one small file.
_LATER = {
    "Outcome": "batch.unfold",
    "unfold_files": "batch.unfold",
    "Match": "matching.match",
    "Choice": "matching.match",
    "Routes": "routes.routes",
    "TimedRoute": "routes.routes",
    "RouteMap": "maps.route_map",
    "Timeline": "timeline.timeline",
}

if TYPE_CHECKING:
    from playthrough.music.batch.unfold import Outcome, unfold_files
    from playthrough.music.maps.route_map import RouteMap
    from playthrough.music.matching.match import Choice, Match
    from playthrough.music.routes.routes import Routes, TimedRoute
    from playthrough.music.timeline.timeline import Timeline
else:

    def __getattr__(name: str) -> object:
        if name in _LATER:
            return getattr(import_module(f"{__name__}.{_LATER[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Choice",
    "Match",
    "Outcome",
    "Piece",
    "Problem",
    "Route",
    "RouteMap",
    "Routes",
    "Score",
    "TimedRoute",
    "Timeline",
    "Unfolded",
    "Visit",
    "load",
    "unfold_files",
    "unfold_text",
]
