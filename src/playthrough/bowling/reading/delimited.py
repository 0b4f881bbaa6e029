"""Rows from delimited text."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.reading.rows import MAX_COLUMNS, BrokenRow, Row
from playthrough.bowling.records import visible

DELIMITERS = ",;\t|"
_SCORE = re.compile(r"(?=.*[\dX])[-\d.XF/() ]+|absent", re.IGNORECASE)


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
        return list(map(visible, lines[0].split(delimiter))), 1
    closed = lines[0].count('"') % 2 == 0
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=not closed)
    with suppress(csv.Error):
        cells = next(reader)
        if not any(_holds_rows(cell, delimiter, len(cells)) for cell in cells if "\n" in cell):
            return list(map(visible, cells)), reader.line_num
    return BrokenRow(lines[0].split(delimiter), "a quote is opened and not closed"), 1


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether a cell of several lines is no note, but rows that lie between two stray quotes."""
    lines = [line.split(delimiter) for line in cell.split("\n")]
    spans_a_row = cell.count(delimiter) >= width - 1
    suspects = lines if spans_a_row else [line for line in lines[1:] if len(line) > 1]
    return any(_SCORE.fullmatch(piece.strip()) for line in suspects for piece in line)
