"""Rows of cells, from delimited text or a workbook."""

import re
from typing import NamedTuple

MAX_ROWS = 100_000
MAX_COLUMNS = 16_384  # as in a spreadsheet
UNSAVED = "#formula without a value"
_NUMBER = re.compile(r"\+?\d{1,9}([.,]\d\d?)?|\d(\.\d{1,9})?[eE]\+0?\d")


class Row(NamedTuple):
    """One row of a table, with its number in the file."""

    number: int
    cells: list[str]


class DateCell(str):
    """The text of a cell that the workbook holds as a date or a time."""


class BrokenRow(list[str]):
    """The cells of a row that cannot be read, and the cause."""

    def __init__(self, cells: list[str], cause: str) -> None:
        super().__init__(cells)
        self.cause = cause


def cell_at(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def whole_number(cell: str) -> int | None:
    """The number in a cell such as `185` or `185.0`, if it is whole and not negative."""
    value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else 0.5
    return int(value) if value.is_integer() else None
