"""The odds of one duel."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from playthrough.rpg.simulation import Turn


@dataclass(frozen=True, slots=True)
class Duel:
    """The odds of one duel: `first`, `second` and `draw` are the chances that `a` wins, that `b` does, and neither."""

    a: str
    b: str
    first: float
    second: float
    draw: float
    length: float
    winner_health: float | None
    opening: str | None
    casts: tuple[Mapping[str, float], Mapping[str, float]]
    turns: tuple[Turn, ...] = field(default=(), repr=False)
    play: tuple[str, str] = ("best", "best")
    warnings: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        """The fields, ready for `json.dumps`."""
        return asdict(self)


def opening_in_words(duel: Duel) -> str:
    return duel.opening or ("(any)" if duel.play[0] == "random" and any(duel.casts[0].values()) else "(passes)")
