"""The balance of a game, with its tables, findings and page."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from playthrough.rpg.reports.duel import Duel, opening_in_words
from playthrough.rpg.reports.grid import TOO_LARGE, Grid, casts_grid, percent

SCORES_LEGEND = (
    "The score of the row against the column: wins plus half the draws, over both move orders.",
    "Overall is its mean score against the other players.",
)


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
        from playthrough.pages import render  # Jinja loads only when a page is made

        return render(
            "playthrough.rpg",
            "balance.html",
            title=title,
            balance=self,
            findings=findings(self),
            legend=SCORES_LEGEND,
            percent=percent,
            colour=_heat,
            spells=casts_grid(self.casts.items()),
            pairings=pairings_grid(self),
        )


def pairings_grid(balance: Balance) -> Grid:
    rows = [
        (d.a, d.b, opening_in_words(d), *map(percent, (d.first, d.second, d.draw)), f"{d.length:.2f}")
        for d in balance.duels
    ]
    rows += [(a, b, f"({TOO_LARGE})", "", "", "", "") for a, b in balance.too_large]
    return Grid(("First", "Second", "Opening", "First wins", "Second wins", "Draw", "Casts"), rows, 3)


def findings(balance: Balance) -> list[str]:
    points = round(100 * balance.first_move_advantage, 1) or 0.0  # no minus sign on 0
    kinds = {kind for duel in balance.duels for kind in duel.play}
    never = "that best play never casts" if kinds == {"best"} else "that are never cast"
    lines = [
        f"Advantage of moving first: {points:+.1f} percentage points of score",
        f"Spells {never}: {', '.join(balance.never_cast) or '(none)'}",
    ]
    if "best" in kinds:
        lines.append(f"Spells that are never better than another: {', '.join(balance.never_better) or '(none)'}")
    if kinds != {"best"}:
        lines.insert(0, f"Play: {_who_plays_how(balance.duels)}")
    if balance.too_large:
        total = len(balance.too_large) + len(balance.duels)
        lines.append(f"Too large, and left out of every figure: {len(balance.too_large)} of {total} pairings")
    return lines


def _who_plays_how(duels: Sequence[Duel]) -> str:
    seats = {duel.play for duel in duels}
    if len(seats) > 1:
        return ", ".join(dict.fromkeys(f"{duel.a} {duel.play[0]}" for duel in duels))
    first, second = seats.pop()
    return first if first == second else f"{first} when moving first, {second} when moving second"


def _heat(score: float | None) -> str:
    """White for an even duel; blue and orange, which colour-blind readers can tell apart, for the rest."""
    if score is None:
        return "var(--line)"
    return f"hsl({214 if score > 0.5 else 28} 85% {100 - 80 * abs(score - 0.5):.0f}%)"
