"""One piece of a programme, by the route chosen for it."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple, cast

from playthrough.errors import located
from playthrough.music.decisions import Decision
from playthrough.music.options import RouteOptions
from playthrough.music.programme import shortening
from playthrough.music.route import Route
from playthrough.music.routed import RoutedPiece
from playthrough.music.score import Score
from playthrough.music.signs import Heading, printed
from playthrough.music.timeline.timeline import make_timeline

_OUTLASTING_THE_ROUTE = ("sign", "no_sign", "languages")  # the other options are spent once the route is known


class Movement(NamedTuple):
    """One movement of a piece, and how long it lasts."""

    title: str
    seconds: float


class ProgrammePiece:
    """One piece of a programme, with its route and its time.

    `decisions` are the repeats that were shortened to keep to the time. A PDF has no `seconds`.
    """

    def __init__(self, score: Score, routed: RoutedPiece, options: RouteOptions, tempo: float | str | None) -> None:
        self._score, self._tempo = score, tempo
        self.file, self.piece = score.file, routed.piece + 1
        self.title = " ".join(routed.roadmap.title.split())
        self.decisions: tuple[Decision, ...] = ()
        self._kept_options = {name: value for name, value in options.items() if name in _OUTLASTING_THE_ROUTE}
        with located(file=self.file):
            self._times = routed.document.timing(routed.piece) if routed.document.has_notes else ()
            self._follow(routed)

    def __repr__(self) -> str:
        return f"<ProgrammePiece {self.title or self.file!r}: {self.route}>"

    @property
    def movements(self) -> tuple[Movement, ...]:
        """Each movement with its time; none for a piece that has only one."""
        order = self._routed.order
        spans = shortening.movements(order) if self._lengths else []
        headings = {each.at: printed(each.sign) for each in order.roadmap.marks if isinstance(each.sign, Heading)}
        return tuple(
            Movement(
                headings.get(order.bars[visits.start], f"movement {number}"),
                round(sum(self._lengths[visits.start : visits.stop]), 6),
            )
            for number, visits in enumerate(spans if len(spans) > 1 else [], 1)
        )

    @property
    def _options(self) -> RouteOptions:
        """The options that give this piece by its route."""
        return cast(RouteOptions, self._kept_options | {"piece": self.piece, "order": self.route})

    def _follow(self, routed: RoutedPiece) -> None:
        timeline = make_timeline(routed, tempo=self._tempo, seconds=None, times=self._times) if self._times else None
        self._routed, self.route = routed, Route(routed.order, routed.problems)
        self.seconds = round(timeline.seconds, 6) if timeline else None
        self._lengths = [row.length_seconds for row in timeline.rows] if timeline else []
        self._notes = timeline.notes if timeline else ("a PDF has no times, so the programme has no total",)

    def _savings(self) -> list[list[shortening.Saving]]:
        return shortening.savings(self._routed, self._lengths)

    def _shortened(self, made: Sequence[shortening.Saving]) -> "ProgrammePiece":
        if not made:
            return self
        shorter = copy(self)
        shorter._follow(shortening.shortened(self._routed, made))
        shorter.decisions = tuple(shortening.decisions(self._routed, made))
        return shorter
