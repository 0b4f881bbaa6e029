"""A table, in a terminal or on a page."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playthrough import terminal
from playthrough.bowling.errors import BowlingError


class Figure(NamedTuple):
    """A number that is shown rounded, and stays a number in a workbook."""

    value: float
    percent: bool = False

    def __str__(self) -> str:
        return f"{self.value:.0%}" if self.percent else f"{self.value:.1f}"


Cell = str | int | float | Figure | None


@dataclass(frozen=True, slots=True)
class Grid:
    """A table with a title."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    strong: Collection[int] = ()  # rows that sum up those above

    @property
    def text_columns(self) -> set[int]:
        return {column for row in self.rows for column, cell in enumerate(row) if isinstance(cell, str)}

    def filled(self) -> "Grid":
        """Without the columns that are empty."""
        kept = [
            column for column in range(len(self.headers)) if any(row[column] not in (None, "") for row in self.rows)
        ]
        rows = [[row[column] for column in kept] for row in self.rows]
        return Grid(self.title, [self.headers[column] for column in kept], rows, self.strong) if kept else self


def say_grid(grid: Grid) -> None:
    rows = [["" if cell is None else cell for cell in row] for row in grid.rows]
    terminal.say_table(grid.headers, rows, left=grid.text_columns)


def left_out(problems: Sequence[BowlingError]) -> list[str]:
    """The notes that tell a page's reader which rows it lacks."""
    return [f"Left out: {problem}" for problem in problems]


def page(title: str, grids: Sequence[Grid], notes: Sequence[str] = (), **values: object) -> str:
    return render("report.html", title=title, grids=grids, notes=notes, **{"trends": None, **values})


def render(template: str, **values: object) -> str:
    from playthrough import pages  # Jinja is loaded only when something is drawn

    return pages.render("playthrough.bowling", template, **values)
