"""The bars as played."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from playthrough.music.engine.step import Move
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Problem

if TYPE_CHECKING:
    from playthrough.music.decisions import Decision


@dataclass(frozen=True, slots=True)
class Visit:
    """One bar as it sounds. `pass_number` picks the ending, `hearing` the verse; `sign` led here, across a cut."""

    position: int
    label: str
    pass_number: int
    hearing: int
    sign: Move | None


class Route:
    """The order in which one piece is played. `str()` gives it as ranges of bar labels."""

    def __init__(self, order: PlayOrder, problems: Sequence[Problem] = ()) -> None:
        self._order = order
        self.problems = tuple(problems)

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The positions, counted from 1."""
        return tuple(self._order.roadmap.positions[bar] for bar in self._order.bars)

    @cached_property
    def visits(self) -> tuple[Visit, ...]:
        order = self._order
        signs = [leg.move if bar == leg.bars.start else None for leg in order.legs for bar in leg.bars]
        labels = [order.roadmap.labels[bar] for bar in order.bars]
        return tuple(map(Visit, self.order, labels, order.passes, order.hearings, signs))

    @cached_property
    def decisions(self) -> tuple["Decision", ...]:
        """What is done at each repeat and jump, in the order of play; none for a route that is stated outright."""
        from playthrough.music.decisions import decisions_of

        return tuple(decisions_of(self._order))

    def explain(self) -> list[str]:
        """The route in a musician's words, one line a leg."""
        from playthrough.music.explanation import explain

        return explain(self._order)

    def _repr_svg_(self) -> str:
        from playthrough.music.maps.svg import route_svg

        return route_svg(self._order, self.problems)

    def __str__(self) -> str:
        return self._order.roadmap.ranges(self._order.bars)

    def __repr__(self) -> str:
        return f"<Route {self}>"
