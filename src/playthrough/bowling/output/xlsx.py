"""Tables as a workbook. Text is always written as text, never as a formula or a link."""

import io
from collections.abc import Sequence
from typing import Any

from playthrough.bowling.output.grid import Cell, Figure, Grid

_FIRST_ROW = 2  # under the title
_ROWS_A_PAGE = 75  # with more, print would be too small to read on one


def workbook(title: str, grids: Sequence[Grid], notes: Sequence[str] = ()) -> bytes:
    """A sheet for each table, and one for the notes."""
    book = Book(title)
    for grid in grids:
        book.add_table(grid)
    if notes:
        book.add_table(Grid("Notes", ["Note"], [[note] for note in notes]))
    return book.close()


class Book:
    """A workbook being written, with one title on every sheet."""

    def __init__(self, title: str) -> None:
        import xlsxwriter

        self._title, self._stream = title, io.BytesIO()
        self._book = xlsxwriter.Workbook(self._stream, {"in_memory": True})
        self._formats: dict[tuple[tuple[str, object], ...], object] = {}

    def add_table(self, grid: Grid, *, printed: bool = True) -> None:
        """A sheet of one table. One that is not `printed` is left out when the whole workbook is."""
        sheet = self._sheet(grid.title)
        self._write_grid(sheet, grid, _FIRST_ROW, 0)
        for column in range(len(grid.headers)):
            sheet.set_column(column, column, 3 + _width(grid, column))
        sheet.freeze_panes(_FIRST_ROW + 1, 0)
        sheet.fit_to_pages(1, 0)
        if not printed:
            last = _FIRST_ROW + len(grid.rows) + 2
            sheet.print_area(last, 0, last, 0)  # an empty cell, and so an empty page, which is not printed

    def add_stacked(self, name: str, grids: Sequence[Grid], *, caution: str = "") -> None:
        """A page of tables, one under another. Text in a table's last column runs on over the cells beside it."""
        sheet, top = self._sheet(name), _FIRST_ROW
        self._write(sheet, 1, 0, caution or None)
        widths = [0] * max(len(grid.headers) for grid in grids)
        for grid in grids:
            self._write(sheet, top, 0, grid.title, bold=True, font_size=12)
            self._write_grid(sheet, grid, top + 1, 0)
            top += len(grid.rows) + 3
            for column in range(len(grid.headers)):
                if column < len(grid.headers) - 1 or column not in grid.text_columns:
                    widths[column] = max(widths[column], 2 + _width(grid, column))
        needed = max(sum(widths[: len(g.headers) - 1]) + 3 + _width(g, len(g.headers) - 1) for g in grids)
        widths.append(max(1, needed - sum(widths)))
        for column, width in enumerate(widths):
            sheet.set_column(column, column, max(1, width))
        _fit_to_page(sheet, top - 2, len(widths) - 1)

    def add_side_by_side(self, name: str, grids: Sequence[Grid]) -> None:
        """A page of tables, one beside another, under the title of the first."""
        sheet, left = self._sheet(name), 0
        self._write(sheet, _FIRST_ROW, 0, grids[0].title, bold=True, font_size=12)
        for grid in grids:
            self._write_grid(sheet, grid, _FIRST_ROW + 1, left)
            for column in range(len(grid.headers)):
                sheet.set_column(left + column, left + column, 2 + _width(grid, column))
            left += len(grid.headers) + 1
            sheet.set_column(left - 1, left - 1, 1)
        sheet.set_landscape()
        _fit_to_page(sheet, _FIRST_ROW + 1 + max(len(grid.rows) for grid in grids), left - 2)

    def close(self) -> bytes:
        self._book.close()
        return self._stream.getvalue()

    def _sheet(self, name: str) -> Any:
        sheet = self._book.add_worksheet(name)
        self._write(sheet, 0, 0, self._title, bold=True, font_size=14)
        return sheet

    def _write_grid(self, sheet: Any, grid: Grid, top: int, left: int) -> None:
        text = grid.text_columns
        for column, header in enumerate(grid.headers):
            side = {"align": "left", "indent": int(column > 0)} if column in text else {"align": "right"}
            self._write(sheet, top, left + column, header, bold=True, bottom=1, **side)
            for index, row in enumerate(grid.rows):
                self._write(sheet, top + 1 + index, left + column, row[column], bold=index in grid.strong, **side)

    def _write(self, sheet: Any, row: int, column: int, cell: Cell, **style: object) -> None:
        if isinstance(cell, Figure):
            rounded = self._format(style | {"num_format": "0%" if cell.percent else "0.0"})
            sheet.write_number(row, column, cell.value, rounded)
        elif isinstance(cell, str):
            text = cell.encode(errors="backslashreplace").decode()  # a file's name need not be UTF-8
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
                sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
            else:
                sheet.write_string(row, column, text, self._format(style))
        elif cell is not None:
            sheet.write_number(row, column, cell, self._format(style))

    def _format(self, style: dict[str, object]) -> object:
        key = tuple(style.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(style)
        return self._formats[key]


def _width(grid: Grid, column: int) -> int:
    cells = (row[column] for row in grid.rows if row[column] is not None)
    return max([len(grid.headers[column]), *(len(str(cell)) for cell in cells)])


def _fit_to_page(sheet: Any, last_row: int, last_column: int) -> None:
    sheet.print_area(0, 0, last_row, last_column)
    sheet.fit_to_pages(1, 1 if last_row <= _ROWS_A_PAGE else 0)
    sheet.set_margins(0.45, 0.45, 0.45, 0.45)
