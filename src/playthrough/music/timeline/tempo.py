"""From quarter notes to seconds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.cuts.pass_words import Wordings
from playthrough.music.cuts.passes import counts_on
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.document import BarTime, TempoChange
from playthrough.music.options import is_number
from playthrough.music.order import PlayOrder

ASSUMED_TEMPO = 120.0
_TEMPO_RANGE = 1, 10_000
_WITH_BEAT = re.compile(r" *(?:(\d{1,3})/([1-9]\d{0,2}) *=)? *(\d{1,9}(?:\.\d{0,20})?) *")
_OPENING_BARS = 2  # the first mark often stands after the upbeat

Span = tuple[float, float | None]  # quarter notes, and their tempo if one is marked


class Stride(NamedTuple):
    """A part of a bar at one tempo."""

    quarters: float
    seconds: float


class Pace(NamedTuple):
    """How fast each bar goes."""

    strides: Sequence[Sequence[Stride]]  # for each bar played; never empty
    unmarked: int  # the bars played that begin before any tempo mark


def quarters_a_minute(tempo: float | str) -> float:
    """A tempo as people give it: quarter notes a minute, or a beat and its count, as in `3/8=116`."""
    quarters, (low, high) = tempo, _TEMPO_RANGE
    if isinstance(tempo, str) and (found := _WITH_BEAT.fullmatch(tempo)):
        quarters = float(found[3]) * 4 * int(found[1] or 1) / int(found[2] or 4)
    if not is_number(quarters) or not low <= quarters <= high:
        allowed = f"from {low} to {high:,} quarter notes a minute, as in 96 or 3/8=116"
        raise PlaythroughError(f"tempo must be {allowed}, not {tempo!r}")
    return quarters


def bar_seconds(times: Sequence[BarTime], tempo: float | str | None) -> list[float]:
    """The length of each written bar; `tempo` is as in `pace`."""
    return [sum(each.seconds for each in bar) for bar in written_pace(times, tempo).strides]


def written_pace(times: Sequence[BarTime], tempo: float | str | None) -> Pace:
    """How fast the bars go in their written order, each on its first time through."""
    marked, current = [], None
    for time in times:
        first_time = [each for each in _changes(time) if not each.passes or 1 in each.passes]
        spans, current = _spans(first_time, float(time.length), current)
        marked.append(spans)
    return _scaled(marked, tempo)


def pace(times: Sequence[BarTime], order: PlayOrder, tempo: float | str | None) -> Pace:
    """How fast the bars go as they are played.

    A bar has the tempo written before it, however it is reached; where none is, the current one carries on.

    `tempo` replaces the opening mark, and later marks keep their proportion to it. Without an opening mark it holds
    until the first mark, and the marks stay as written.
    """
    times = _with_named_passes(times, order)
    log: StateLog[str, float] = StateLog(order)
    for bar, time in enumerate(times):
        for change in _changes(time):
            log.record(bar, "tempo", change.tempo, opening=False, passes=change.passes)
    entries = {cut.visit for cut in cuts(order)}
    marked, current = [], None
    for visit, (bar, length) in enumerate(zip(order.bars, played_lengths(times, order), strict=True)):
        if visit in entries:
            current = log.before(bar, visit).get("tempo", current)
        obeyed = [each for each in _changes(times[bar]) if counts_on(order, each.passes, visit)]
        spans, current = _spans(obeyed, length, current)
        marked.append(spans)
    return _scaled(marked, tempo)


def _with_named_passes(times: Sequence[BarTime], order: PlayOrder) -> list[BarTime]:
    """The bars with each tempo held to the passes that its words name, as "rit. last time" does."""
    wordings, named = Wordings(order), []
    for bar, time in enumerate(times):
        tempos = [each._replace(passes=each.passes or wordings.times_heard(bar, each.words)) for each in time.tempos]
        named.append(time._replace(tempos=tempos) if tempos else time)
    return named


def played_lengths(times: Sequence[BarTime], order: PlayOrder) -> list[float]:
    """The quarter notes of each visit. A bar may have another length when the music ends with it."""
    written = [float(each.length) for each in times]
    lengths = [written[bar] for bar in order.bars]
    for visit in movement_ends(order) - {-1}:
        if (closing := times[order.bars[visit]].closing_length) is not None:
            lengths[visit] = float(closing)
    return lengths


def _spans(changes: Sequence[TempoChange], length: float, current: float | None) -> tuple[list[Span], float | None]:
    """A bar's parts at one tempo each, and the tempo that it leaves."""
    spans: list[Span] = []
    reached = 0.0
    for offset, tempo, _, _ in changes:
        if (stop := min(float(offset), length)) > reached:
            spans.append((stop - reached, current))
            reached = stop
        current = tempo
    if length > reached or not spans:
        spans.append((length - reached, current))
    return spans, current


def _scaled(marked: Sequence[Sequence[Span]], asked: float | str | None) -> Pace:
    tempo = None if asked is None else quarters_a_minute(asked)
    opening = next((mark for bar in marked[:_OPENING_BARS] for _, mark in bar if mark), None)
    scale = tempo / opening if tempo and opening else 1
    start = float(tempo or ASSUMED_TEMPO)
    return Pace(
        [[Stride(span, 60 * span / (mark * scale if mark else start)) for span, mark in bar] for bar in marked],
        sum(bar[0][1] is None for bar in marked),
    )


def _changes(time: BarTime) -> list[TempoChange]:
    """A bar's tempo marks by offset. One that would stop the clock, such as 0, is no tempo."""
    return sorted((each for each in time.tempos if 1e-3 < each.tempo < 1e9), key=lambda each: each.offset)
