"""One piece of a programme, by the route chosen for it."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from playthrough.errors import located
from playthrough.music.decisions import Decision
from playthrough.music.formats.registry import PDF
from playthrough.music.options import RouteOptions
from playthrough.music.programme import shortening
from playthrough.music.route import Route
from playthrough.music.routed import RoutedPiece
from playthrough.music.score import Score
from playthrough.music.signs import Heading, printed
from playthrough.music.timeline.timeline import make_timeline


class Movement(NamedTuple):
    title: str
    seconds: float


class ProgrammePiece:
    """`decisions` are the repeats that were shortened to keep to the time. A PDF has no `seconds`."""

    def __init__(
        self,
        score: Score,
        routed: RoutedPiece,
        options: RouteOptions,
        tempo: float | str | None,
        decisions: Sequence[Decision] = (),
    ) -> None:
        self._score, self._routed, self._tempo = score, routed, tempo
        self.file, self.piece = score.file, routed.piece + 1
        self.title = " ".join(routed.roadmap.title.split())
        self.route = Route(routed.order, routed.problems)
        # These say how the piece is read; all others are spent on the route.
        reading = {name: value for name, value in options.items() if name in ("sign", "no_sign", "languages")}
        self._options = cast(RouteOptions, reading | {"piece": self.piece, "order": self.route})
        self.decisions = tuple(decisions)
        self.seconds: float | None = None
        self._lengths: list[float] = []
        self._notes: Sequence[str] = ["a PDF has no times, so the programme has no total"]
        if score.format != PDF.name:
            with located(file=self.file):
                timeline = make_timeline(routed, tempo=tempo, seconds=None)
            self.seconds, self._notes = round(timeline.seconds, 6), timeline.notes
            self._lengths = [row.length_seconds for row in timeline.rows]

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

    def _savings(self) -> list[list[shortening.Saving]]:
        return shortening.savings(self._routed, self._lengths)

    def _shortened(self, made: Sequence[shortening.Saving]) -> "ProgrammePiece":
        if not made:
            return self
        decisions = list(shortening.decisions(self._routed, made))
        return ProgrammePiece(
            self._score, shortening.shortened(self._routed, made), self._options, self._tempo, decisions
        )
