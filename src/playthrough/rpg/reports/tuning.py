"""The scores across a range of values, with their table, plot and page."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from playthrough.rpg.reports.grid import TOO_LARGE, Grid, number, percent

TUNING_LEGEND = "Each player's overall score. The gap is the highest minus the lowest."

# The Okabe-Ito colours, which colour-blind readers can tell apart. Further players get dashed lines.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_WIDTH, _HEIGHT = 560, 300  # of the area inside the axes
_MOST_LABELS = 11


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
        from playthrough.pages import render  # Jinja loads only when a page is made

        words = {"verdict": verdict(self), "legend": TUNING_LEGEND, "warnings": self.warnings}
        return render("playthrough.rpg", "tuning.html", title=title, tried=values_grid(self), **words, **_plot(self))

    def as_svg(self) -> str:
        """The plot alone."""
        from playthrough.pages import render

        return render("playthrough.rpg", "plot.svg", **_plot(self))


def values_grid(tuning: Tuning) -> Grid:
    rows = []
    for value, gap, *scores in zip(tuning.values, tuning.gaps, *tuning.overall.values(), strict=True):
        figures = [""] * len(scores) + [TOO_LARGE] if gap is None else [*map(percent, scores), f"{100 * gap:.1f}"]
        rows.append((number(value), *figures, "fairest" if value == tuning.fairest else ""))
    return Grid((tuning.key, *tuning.overall, "Gap", ""), rows, 0)


def verdict(tuning: Tuning) -> str:
    gap = min(gap for gap in tuning.gaps if gap is not None)
    return f"Fairest: {tuning.key} = {number(tuning.fairest)}, with a gap of {100 * gap:.1f} percentage points"


def _plot(tuning: Tuning) -> dict[str, Any]:
    low, span = tuning.values[0], tuning.values[-1] - tuning.values[0]
    across = {value: round(_WIDTH * ((value - low) / span if span else 0.5), 1) for value in tuning.values}
    lines = []
    for place, (player, scores) in enumerate(tuning.overall.items()):
        solved = [(value, score) for value, score in zip(tuning.values, scores, strict=True) if score is not None]
        points = [(across[value], round(_HEIGHT * (1 - score), 1)) for value, score in solved]
        dashes, colour = divmod(place, len(_COLOURS))
        lines.append({"player": player, "points": points, "colour": _COLOURS[colour], "dash": 3 * dashes})
    labelled = tuning.values[:: -(-len(tuning.values) // _MOST_LABELS)]
    return {
        "key": tuning.key,
        "width": _WIDTH,
        "height": _HEIGHT,
        "lines": lines,
        "labels": [(across[value], number(value)) for value in labelled],
        "fairest": (across[tuning.fairest], number(tuning.fairest)),
    }
