"""Tables and figures, for the terminal and for pages alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

TOO_LARGE = "too large"


class Grid(NamedTuple):
    """A table whose first `words` columns are text, and the rest figures."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int


def percent(chance: float | None) -> str:
    """A chance as people read it. Rounding never makes the unlikely look impossible, or the likely certain."""
    if chance is None:
        return TOO_LARGE
    if 0 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 - 1e-12 else f"{chance:.1%}"


def number(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.6g}"


def casts_grid(by_player: Iterable[tuple[str, Mapping[str, float]]]) -> Grid:
    rows = [
        (player, spell, "never" if not count else "<0.01" if count < 0.005 else f"{count:.2f}")
        for player, own in by_player
        for spell, count in own.items()
    ]
    return Grid(("Player", "Spell", "Casts a duel"), rows, 2)
