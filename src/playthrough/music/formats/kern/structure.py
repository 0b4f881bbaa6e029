"""Cut a piece's records into bars."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.kern.syntax import BARLINE, DATA, INTERPRETATION, NOTES, Records

_SECTION = "s"
_STRETCH = re.compile(f"[{DATA}](?:[^{BARLINE}{_SECTION}]*[{DATA}])?")
_NUMBER = re.compile(r"=(\d{1,9}[a-z]?)")


class Bar(NamedTuple):
    """A stretch of notes with the records around it. Each field but the last is an index into the lines."""

    start: int  # its head begins: the barline, a label and what is set before the first note
    first: int  # its data begin
    last: int  # the last line of data; its tail follows
    stop: int
    barlines: Sequence[int]  # before it: none at an upbeat or a label inside a bar, and rarely several


class Bars(NamedTuple):
    """The bars of a piece."""

    bars: Sequence[Bar]
    closing: Sequence[int]  # the barlines after the last


def find_bars(records: Records, labels: Collection[int]) -> Bars:
    """`labels` are the lines of the section labels that part one bar from the next, as barlines do."""
    letters = list(records.kinds)
    for line in labels:
        letters[line] = _SECTION
    kinds = "".join(letters)
    data = [(found.start(), found.end() - 1) for found in _STRETCH.finditer(kinds) if NOTES in found.group()]
    if not data:
        raise records.error(records.opening, "the score has no notes in a **kern spine")
    gaps = list(map(range, [0, *(last + 1 for _, last in data)], [*(first for first, _ in data), records.terminator]))
    barlines = [[line for line in gap if kinds[line] == BARLINE] for gap in gaps]
    header_end = barlines[0][0] if barlines[0] else records.kinds.rindex(INTERPRETATION, 0, gaps[0].stop) + 1
    edges = [header_end, *(_edge(records, kinds, gap) for gap in gaps[1:])]
    bars = [Bar(edges[n], first, last, edges[n + 1], barlines[n]) for n, (first, last) in enumerate(data)]
    return Bars(bars, barlines[-1])


def _edge(records: Records, kinds: str, gap: range) -> int:
    """A label or a heading before the barline already belongs to the next bar."""
    for line in gap:
        if kinds[line] in (BARLINE, _SECTION) or records.lines[line].startswith(("*>", "!!!OMD")):
            return line
    return gap.stop


def barline_tokens(records: Records, barlines: Sequence[int]) -> list[str]:
    """The different barlines that stand in these lines."""
    return [token for line in barlines for token in dict.fromkeys(records.tokens(line)) if token[0] == "="]


def written_number(records: Records, bar: Bar) -> str:
    """The number on the barline before a bar, if it has one."""
    for line in reversed(bar.barlines):
        if found := _NUMBER.search(records.lines[line]):
            return found[1]
    return ""


def is_final(token: str) -> bool:
    return token.startswith("==") or "|!" in token


def bar_labels(numbers: Sequence[str]) -> Iterator[str]:
    """A bar without a number counts on, unless the next number shows it to be an upbeat or half a bar."""
    values = [int(number.rstrip("abcdefghijklmnopqrstuvwxyz")) if number else None for number in numbers]
    upcoming: list[int | None] = [None]
    for value in reversed(values):
        upcoming.append(upcoming[-1] if value is None else value)
    upcoming.reverse()
    lead = next((index for index, value in enumerate(values) if value is not None), 0)
    count = 0 if upcoming[0] is None else upcoming[0] - lead - 1
    for number, value, following in zip(numbers, values, upcoming, strict=False):
        if value is not None:
            count = value
        elif following is None or count + 1 < following:
            count += 1
        elif count >= following:  # the upbeat of a new movement
            count = following - 1
        yield number or str(max(count, 0))
