"""Rows from delimited text."""

import csv
from collections.abc import Iterator

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.reading.rows import (
    MAX_COLUMNS,
    BrokenRow,
    Row,
)

DELIMITERS = ",;\t|"


def text_rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not blank. A stray quote spoils its own line alone."""
    lines, start = text.split("\n"), 0
    while start < len(lines):
        if lines[start].count(delimiter) >= MAX_COLUMNS:
            raise BowlingError(f"more than the limit of {MAX_COLUMNS:,} columns", place=f"line {start + 1}")
        cells, used = _text_row(lines[start : start + 20], delimiter)
        if any(cells):
            yield Row(start + 1, cells)
        start += used


def _text_row(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    if '"' not in lines[0]:
        return [cell.strip() for cell in lines[0].split(delimiter)], 1
    closed = lines[0].count('"') % 2 == 0
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=not closed)
    try:
        return [cell.strip() for cell in next(reader)], reader.line_num
    except csv.Error:
        return BrokenRow(lines[0].split(delimiter)), 1
