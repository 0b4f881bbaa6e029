"""From quarter notes to seconds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.formats.document import BarTime

ASSUMED_TEMPO = 120.0
_TEMPO_RANGE = 1, 10_000
_WITH_BEAT = re.compile(r" *(?:(\d{1,3})/([1-9]\d{0,2}) *=)? *(\d{1,9}(?:\.\d{0,20})?) *")
_OPENING_BARS = 2  # the first mark often stands after the upbeat


class Stride(NamedTuple):
    """A part of a bar at one tempo."""

    quarters: float
    seconds: float


class Pace(NamedTuple):
    strides: Sequence[Sequence[Stride]]  # for each bar played; never empty
    unmarked: int  # the bars played that begin before any tempo mark


def quarters_a_minute(tempo: float | str) -> float:
    """A tempo as people give it: quarter notes a minute, or a beat and its count, as in `3/8=116`."""
    quarters, (low, high) = tempo, _TEMPO_RANGE
    if isinstance(tempo, str) and (found := _WITH_BEAT.fullmatch(tempo)):
        quarters = float(found[3]) * 4 * int(found[1] or 1) / int(found[2] or 4)
    if isinstance(quarters, bool) or not (isinstance(quarters, int | float) and low <= quarters <= high):
        allowed = f"from {low} to {high:,} quarter notes a minute, as in 96 or 3/8=116"
        raise PlaythroughError(f"tempo must be {allowed}, not {tempo!r}")
    return quarters


def bar_seconds(times: Sequence[BarTime], tempo: float | str | None) -> list[float]:
    """The length of each written bar; `tempo` is as in `pace`."""
    return [sum(each.seconds for each in bar) for bar in pace(times, range(len(times)), tempo).strides]


def pace(times: Sequence[BarTime], bars: Iterable[int], tempo: float | str | None) -> Pace:
    """How fast these bars go when they are played in this order.

    `tempo` replaces the opening mark, and later marks keep their proportion to it. Without an opening mark it holds
    until the first mark, and the marks stay as written.
    """
    tempo = None if tempo is None else quarters_a_minute(tempo)
    marked = list(_as_marked(times, bars))
    opening = next((mark for bar in marked[:_OPENING_BARS] for _, mark in bar if mark), None)
    scale = tempo / opening if tempo and opening else 1
    start = float(tempo or ASSUMED_TEMPO)
    return Pace(
        [[Stride(span, 60 * span / (mark * scale if mark else start)) for span, mark in bar] for bar in marked],
        sum(bar[0][1] is None for bar in marked),
    )


def _as_marked(times: Sequence[BarTime], bars: Iterable[int]) -> Iterator[list[tuple[float, float | None]]]:
    """A bar has the tempo written before it, however it is reached; where none is, the current one carries on."""
    changes = list(map(_changes, times))
    written: list[float | None] = [None]
    for marks in changes:
        written.append(marks[-1][1] if marks else written[-1])
    lengths = [float(each.length) for each in times]
    current = None
    for bar in bars:
        current = written[bar] or current
        strides, reached = [], 0.0
        for offset, mark in [*changes[bar], (inf, None)]:
            if (stop := min(offset, lengths[bar])) > reached:
                strides.append((stop - reached, current))
                reached = stop
            current = mark or current
        yield strides or [(0.0, current)]


def _changes(time: BarTime) -> list[tuple[float, float]]:
    """A bar's tempo marks by offset. One that would stop the clock, such as 0, is no tempo."""
    marks = [(float(offset), mark) for offset, mark in time.tempos if 1e-3 < mark < 1e9]
    return sorted(marks, key=lambda pair: pair[0])
