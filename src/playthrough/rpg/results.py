"""What `duel`, `balance` and `tune` give."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from playthrough.rpg import pages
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


@dataclass(frozen=True, slots=True)
class Balance:
    """Every player against every player, itself included, with each moving first."""

    duels: tuple[Duel, ...]
    first_move_advantage: float
    casts: Mapping[str, Mapping[str, float]]
    never_cast: tuple[str, ...]
    never_better: tuple[str, ...] = ()
    scores: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)
    overall: Mapping[str, float | None] = field(default_factory=dict)
    too_large: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        """The fields, ready for `json.dumps`."""
        return asdict(self)

    def as_html(self, title: str = "Balance") -> str:
        """The report as a page that needs no other file."""
        return pages.balance_page(self, title)


@dataclass(frozen=True, slots=True)
class Tuning:
    """Each player's overall score, and the gap from the highest to the lowest, at each of the `values` of a key."""

    key: str
    values: tuple[float, ...]
    overall: Mapping[str, tuple[float | None, ...]]
    gaps: tuple[float | None, ...]
    fairest: float
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        """The fields, ready for `json.dumps`."""
        return asdict(self)

    def as_html(self, title: str = "Tuning") -> str:
        """The plot and the table as a page that needs no other file."""
        return pages.tuning_page(self, title)

    def as_svg(self) -> str:
        """The plot alone."""
        return pages.tuning_plot(self)
