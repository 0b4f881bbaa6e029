"""What is decided at each repeat and jump of a route, as values and in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from playthrough.music.order import PlayOrder
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import printed


@dataclass(frozen=True, slots=True)
class Decision:
    """What is done at one repeat or jump.

    `times` counts the plays of the repeat that closes at position `bar`; a jump there is taken (1) or not (0).
    """

    kind: Literal["repeat", "jump"]
    sign: str
    bar: int
    label: str
    times: int
    after_jump: bool

    def __str__(self) -> str:
        where = f"bar {self.label or f'@{self.bar}'}{', after the jump,' * self.after_jump}"
        return f"{self.sign} in {where} {in_words(self.kind, self.times)}"


def in_words(kind: str, times: int) -> str:
    """What is done at a sign, in words."""
    if kind == "jump":
        return "taken" if times else "left out"
    return {1: "left out", 2: "taken"}.get(times, f"played {times} times")


def repeat_decision(roadmap: Roadmap, closing: int, times: int, *, after_jump: bool) -> Decision:
    return Decision("repeat", "repeat", roadmap.positions[closing], _label(roadmap, closing), times, after_jump)


def decisions_of(order: PlayOrder) -> Iterable[Decision]:
    """Each decision in the order of play. A repeat that is met again after a jump is decided again."""
    roadmap, before_jump, met = order.roadmap, set[int](), set[int]()
    for kind, mark, times in order.decisions:
        if kind == "repeat":
            yield repeat_decision(roadmap, mark.bar, times, after_jump=mark.bar in before_jump)
            met.add(mark.bar)
        else:
            position, label = roadmap.positions[mark.bar], _label(roadmap, mark.bar)
            yield Decision(kind, printed(mark.sign), position, label, times, after_jump=False)
            before_jump |= met if times else set()


def _label(roadmap: Roadmap, bar: int) -> str:
    return roadmap.labels[roadmap.names.printed_with(bar).start]
