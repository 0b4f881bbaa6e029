"""Unfold repeats, endings and jumps into the order that a musician plays."""

from typing import TYPE_CHECKING

import lazy_loader

from playthrough.music.problems import Problem
from playthrough.music.score import Score, load, unfold_text
from playthrough.music.unfolded import Unfolded

if TYPE_CHECKING:
    from playthrough.music.batch.unfold import Outcome, unfold_files
    from playthrough.music.decisions import Decision
    from playthrough.music.maps.engraving import Engraving
    from playthrough.music.maps.route_map import RouteMap
    from playthrough.music.matching.choices import Choice
    from playthrough.music.matching.match import Match
    from playthrough.music.pieces import Piece, Verse
    from playthrough.music.printing.printed import Printed
    from playthrough.music.programme.parts import check_together
    from playthrough.music.programme.piece import ProgrammePiece
    from playthrough.music.programme.programme import Programme
    from playthrough.music.route import Route, Visit
    from playthrough.music.routes.routes import Routes, TimedRoute
    from playthrough.music.sound.sound import Sound
    from playthrough.music.timeline.timeline import Timeline
else:
    # These load on first use, because start-up counts when a command runs on one small file.
    __getattr__, _, _ = lazy_loader.attach(
        __name__,
        submod_attrs={
            "batch.unfold": ["Outcome", "unfold_files"],
            "decisions": ["Decision"],
            "maps.engraving": ["Engraving"],
            "maps.route_map": ["RouteMap"],
            "matching.choices": ["Choice"],
            "matching.match": ["Match"],
            "pieces": ["Piece", "Verse"],
            "programme.parts": ["check_together"],
            "programme.piece": ["ProgrammePiece"],
            "programme.programme": ["Programme"],
            "printing.printed": ["Printed"],
            "route": ["Route", "Visit"],
            "routes.routes": ["Routes", "TimedRoute"],
            "sound.sound": ["Sound"],
            "timeline.timeline": ["Timeline"],
        },
    )


__all__ = [
    "Choice",
    "Decision",
    "Engraving",
    "Match",
    "Outcome",
    "Piece",
    "Printed",
    "Problem",
    "Programme",
    "ProgrammePiece",
    "Route",
    "RouteMap",
    "Routes",
    "Score",
    "Sound",
    "TimedRoute",
    "Timeline",
    "Unfolded",
    "Verse",
    "Visit",
    "check_together",
    "load",
    "unfold_files",
    "unfold_text",
]
__dir__ = __all__.copy
