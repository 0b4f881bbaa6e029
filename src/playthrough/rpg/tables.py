"""Results as rows and sentences, for the terminal and for pages alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from playthrough.rpg.results import Balance, Duel, Tuning

TOO_LARGE = "too large"
SCORES_LEGEND = (
    "The score of the row against the column: wins plus half the draws, over both move orders.",
    "Overall is its mean score against the other players.",
)
TUNING_LEGEND = "Each player's overall score. The gap is the highest minus the lowest."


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


def opening(duel: "Duel") -> str:
    return duel.opening or ("(any)" if duel.play[0] == "random" and any(duel.casts[0].values()) else "(passes)")


def pairings(balance: "Balance") -> Grid:
    rows = [
        (d.a, d.b, opening(d), *map(percent, (d.first, d.second, d.draw)), f"{d.length:.2f}") for d in balance.duels
    ]
    rows += [(a, b, f"({TOO_LARGE})", "", "", "", "") for a, b in balance.too_large]
    return Grid(("First", "Second", "Opening", "First wins", "Second wins", "Draw", "Casts"), rows, 3)


def casts(by_player: Iterable[tuple[str, Mapping[str, float]]]) -> Grid:
    rows = [
        (player, spell, "never" if not count else "<0.01" if count < 0.005 else f"{count:.2f}")
        for player, own in by_player
        for spell, count in own.items()
    ]
    return Grid(("Player", "Spell", "Casts a duel"), rows, 2)


def findings(balance: "Balance") -> list[str]:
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


def _who_plays_how(duels: Sequence["Duel"]) -> str:
    seats = {duel.play for duel in duels}
    if len(seats) > 1:
        return ", ".join(dict.fromkeys(f"{duel.a} {duel.play[0]}" for duel in duels))
    first, second = seats.pop()
    return first if first == second else f"{first} when moving first, {second} when moving second"


def tried(tuning: "Tuning") -> Grid:
    rows = []
    for value, gap, *scores in zip(tuning.values, tuning.gaps, *tuning.overall.values(), strict=True):
        figures = [""] * len(scores) + [TOO_LARGE] if gap is None else [*map(percent, scores), f"{100 * gap:.1f}"]
        rows.append((number(value), *figures, "fairest" if value == tuning.fairest else ""))
    return Grid((tuning.key, *tuning.overall, "Gap", ""), rows, 0)


def verdict(tuning: "Tuning") -> str:
    gap = min(gap for gap in tuning.gaps if gap is not None)
    return f"Fairest: {tuning.key} = {number(tuning.fairest)}, with a gap of {100 * gap:.1f} percentage points"
