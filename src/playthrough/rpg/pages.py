"""Balance and tuning reports as pages, and the tuning plot as a picture."""

from typing import TYPE_CHECKING, Any

from playthrough.rpg import tables

if TYPE_CHECKING:
    from playthrough.rpg.results import Balance, Tuning

# The Okabe-Ito colours, which colour-blind readers can tell apart. Further players get dashed lines.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_WIDTH, _HEIGHT = 560, 300  # of the area inside the axes
_MOST_LABELS = 11


def balance_page(balance: "Balance", title: str) -> str:
    return _render(
        "balance.html",
        title=title,
        balance=balance,
        findings=tables.findings(balance),
        legend=tables.SCORES_LEGEND,
        percent=tables.percent,
        colour=_heat,
        spells=tables.casts(balance.casts.items()),
        pairings=tables.pairings(balance),
    )


def tuning_page(tuning: "Tuning", title: str) -> str:
    words = {"verdict": tables.verdict(tuning), "legend": tables.TUNING_LEGEND, "warnings": tuning.warnings}
    return _render("tuning.html", title=title, tried=tables.tried(tuning), **words, **_plot(tuning))


def tuning_plot(tuning: "Tuning") -> str:
    return _render("plot.svg", **_plot(tuning))


def _plot(tuning: "Tuning") -> dict[str, Any]:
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
        "labels": [(across[value], tables.number(value)) for value in labelled],
        "fairest": (across[tuning.fairest], tables.number(tuning.fairest)),
    }


def _heat(score: float | None) -> str:
    """White for an even duel; blue and orange, which colour-blind readers can tell apart, for the rest."""
    if score is None:
        return "var(--line)"
    return f"hsl({214 if score > 0.5 else 28} 85% {100 - 80 * abs(score - 0.5):.0f}%)"


def _render(template: str, **values: object) -> str:
    from playthrough.pages import render  # Jinja loads only when a page is made

    return render("playthrough.rpg", template, **values)
