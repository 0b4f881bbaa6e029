"""A timeline's rows as a table, CSV, JSON fields or Audacity labels."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import fields
from html import escape

from playthrough.music.timeline.rows import Row
from playthrough.text import ordinal, plain

HEADERS = ("played", "position", "bar", "pass", "hearing", "quarter", "quarters", "time", "seconds")
_FIELDS = [field.name for field in fields(Row)]


def table_rows(rows: Sequence[Row]) -> Iterator[tuple[object, ...]]:
    for row in rows:
        quarters = _short(row.start_quarters), _short(row.length_quarters)
        seconds = _on_a_clock(row.start_seconds), f"{row.length_seconds:.2f}"
        yield row.played, row.position, row.label, row.pass_number, row.hearing, *quarters, *seconds


def html_table(rows: Sequence[Row], caption: str) -> str:
    head = "".join(f"<th>{name}</th>" for name in HEADERS)
    cells = ("".join(f"<td>{escape(plain(str(cell)))}</td>" for cell in row) for row in table_rows(rows))
    body = "".join(f"<tr>{row}</tr>\n" for row in cells)
    return f"<table>\n<caption>{caption}</caption>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"


def summary(rows: Sequence[Row], quarters: float, seconds: float) -> str:
    bars = f"{len(rows)} {'bar' if len(rows) == 1 else 'bars'}"
    return f"{bars}, {_short(quarters)} quarter notes, ending at {_on_a_clock(seconds)}"


def row_fields(row: Row) -> dict[str, object]:
    values = ((name, getattr(row, name)) for name in _FIELDS)
    return {name: round(value, 6) if isinstance(value, float) else value for name, value in values}


def csv_text(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _FIELDS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(row_fields(row) | {"label": _no_formula(plain(row.label))} for row in rows)
    return text.getvalue()


def _no_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def audacity_labels(rows: Sequence[Row]) -> str:
    """One region a line: its start, end and text, parted by tabs."""
    lines = []
    for row in rows:
        name = plain(row.label) or f"@{row.position}"
        text = name if row.hearing == 1 else f"{name} ({ordinal(row.hearing)} time)"
        lines.append(f"{row.start_seconds:.6f}\t{row.start_seconds + row.length_seconds:.6f}\t{text}\n")
    return "".join(lines)


def _short(number: float) -> str:
    return f"{number:.3f}".rstrip("0").rstrip(".")


def _on_a_clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
