"""A timeline as a table, CSV, JSON or Audacity labels."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from dataclasses import fields

from playthrough.errors import PlaythroughError
from playthrough.music.formats.registry import suffix_of
from playthrough.music.timeline.timeline import Row, Timeline
from playthrough.text import ordinal, plain

HEADERS = ("played", "position", "bar", "pass", "hearing", "quarter", "quarters", "time", "seconds")
_FIELDS = [field.name for field in fields(Row)]


def table_rows(timeline: Timeline) -> Iterator[tuple[object, ...]]:
    for row in timeline.rows:
        quarters = _short(row.start_quarters), _short(row.length_quarters)
        seconds = _on_a_clock(row.start_seconds), f"{row.length_seconds:.2f}"
        yield row.played, row.position, row.label, row.pass_number, row.hearing, *quarters, *seconds


def summary(timeline: Timeline) -> str:
    bars = f"{len(timeline.rows)} {'bar' if len(timeline.rows) == 1 else 'bars'}"
    return f"{bars}, {_short(timeline.quarters)} quarter notes, ending at {_on_a_clock(timeline.seconds)}"


def record(timeline: Timeline) -> dict[str, object]:
    return {
        "file": timeline._routed.file,
        "piece": timeline._routed.piece + 1,
        "quarters": round(timeline.quarters, 6),
        "seconds": round(timeline.seconds, 6),
        "assumed_tempo": timeline.assumed_tempo,
        "rows": list(map(_cells, timeline.rows)),
    }


def timeline_file(timeline: Timeline, name: str) -> bytes:
    write = _csv if name == "-" else WRITERS.get(suffix_of(name))
    if write is None:
        raise PlaythroughError(f"the name must end in {' or '.join(WRITERS)}", file=name)
    return write(timeline).encode()


def _cells(row: Row) -> dict[str, object]:
    values = ((name, getattr(row, name)) for name in _FIELDS)
    return {name: round(value, 6) if isinstance(value, float) else value for name, value in values}


def _csv(timeline: Timeline) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _FIELDS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(_cells(row) | {"label": _no_formula(plain(row.label))} for row in timeline.rows)
    return text.getvalue()


def _no_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _json(timeline: Timeline) -> str:
    return json.dumps(record(timeline)) + "\n"


def _audacity_labels(timeline: Timeline) -> str:
    """One region a line: its start, end and text, parted by tabs."""
    lines = []
    for row in timeline.rows:
        name = plain(row.label) or f"@{row.position}"
        text = name if row.hearing == 1 else f"{name} ({ordinal(row.hearing)} time)"
        lines.append(f"{row.start_seconds:.6f}\t{row.start_seconds + row.length_seconds:.6f}\t{text}\n")
    return "".join(lines)


def _short(number: float) -> str:
    return f"{number:.3f}".rstrip("0").rstrip(".")


def _on_a_clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


WRITERS: dict[str, Callable[[Timeline], str]] = {".csv": _csv, ".json": _json, ".txt": _audacity_labels}
