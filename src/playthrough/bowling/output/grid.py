"""Tables, and the three ways to show them: in a terminal, as a workbook and as a page."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playthrough import terminal


class Figure(NamedTuple):
    """A number that is shown rounded, and stays a number in a workbook."""

    value: float
    percent: bool = False

    def __str__(self) -> str:
        return f"{self.value:.0%}" if self.percent else f"{self.value:.1f}"


Cell = str | int | float | Figure | None


@dataclass(frozen=True, slots=True)
class Grid:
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


def page(title: str, grids: Sequence[Grid], notes: Sequence[str] = (), **values: object) -> bytes:
    from playthrough.pages import render

    values = {"trends": None} | values
    return render("playthrough.bowling", "report.html", title=title, grids=grids, notes=notes, **values).encode()


def workbook(title: str, grids: Sequence[Grid], notes: Sequence[str] = ()) -> bytes:
    """A sheet for each table. Text is always written as text, never as a formula or a link."""
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        bold, heading = book.add_format({"bold": True}), book.add_format({"bold": True, "font_size": 14})
        rounded = {True: book.add_format({"num_format": "0%"}), False: book.add_format({"num_format": "0.0"})}
        header = {side: book.add_format({"bold": True, "bottom": 1, "align": side}) for side in ("left", "right")}

        def write_text(row: int, column: int, text: str, style: object = None) -> None:
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
                sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
            else:
                sheet.write_string(row, column, text, style)

        for grid in [*grids, *([Grid("Notes", ["Note"], [[note] for note in notes])] if notes else [])]:
            sheet, left = book.add_worksheet(grid.title), grid.text_columns
            write_text(0, 0, title, heading)
            for column, name in enumerate(grid.headers):
                write_text(2, column, name, header["left" if column in left else "right"])
                sheet.set_column(column, column, 3 + max([len(name), *(len(str(row[column])) for row in grid.rows)]))
            for index, row in enumerate(grid.rows):
                style = bold if index in grid.strong else None
                for column, cell in enumerate(row):
                    if isinstance(cell, Figure):
                        sheet.write_number(index + 3, column, cell.value, rounded[cell.percent])
                    elif isinstance(cell, str):
                        write_text(index + 3, column, cell, style)
                    elif cell is not None:
                        sheet.write_number(index + 3, column, cell, style)
            sheet.freeze_panes(3, 0)
            sheet.fit_to_pages(1, 0)
    return stream.getvalue()
