"""The lengths, metres and tempos of bars."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from math import lcm

from playthrough.music.formats.document import BarTime, TempoChange
from playthrough.music.formats.kern.directions import words_of_tempo
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.syntax import INTERPRETATION, NOTES, Records

Metre = tuple[int, int]
_FINEST = 10**30  # parts of a quarter note
DURATION = re.compile(r"(\d+)(?:%(\d+))?(\.*)")
_METRE = re.compile(r"(?:^|\t)\*M(?:[X?]|(\d{1,4}(?:\+\d{1,4}){0,20})/(\d{1,4})(?:%(\d{1,4}))?)(?!\d)")
_TEMPO = re.compile(r"(?:^|\t)\*MM(\d{1,6}(?:\.\d{1,9})?)(?!\d)")


@lru_cache(maxsize=4096)
def duration(token: str) -> tuple[int, int] | None:
    """Quarter notes as a ratio, or None if the number is absurd. A chord lasts as long as its first note."""
    found = DURATION.search(token)
    if not found or "q" in token or "Q" in token:
        return 0, 1
    number, scale, dots = found[1], found[2] or "1", len(found[3])
    if max(len(number), len(scale), dots) > 9 or not int(scale):
        return None
    wholes, parts = _wholes(number, int(scale))
    return 4 * wholes * (2 ** (dots + 1) - 1), parts * 2**dots


def _wholes(number: str, scale: int) -> tuple[int, int]:
    """`0` is a breve and `00` a long; `3%2` is two thirds of a whole note."""
    return (scale, int(number)) if int(number) else (scale * 2 ** len(number), 1)


def _durations(records: Records, line: int) -> list[tuple[int, int]]:
    durations = []
    for spine, token in zip(records.layouts[line], records.tokens(line), strict=True):
        if token != "." and token[0] != "=" and spine.has_notes:
            if (length := duration(token)) is None:
                raise records.error(line, f"'{token[:40]}' has no possible duration")
            durations.append(length)
    return durations


def clock(records: Records, lines: Sequence[int]) -> tuple[list[int], int]:
    """When each line of notes begins and when the last is over, in ticks; and the ticks in a quarter note."""
    durations = [_durations(records, line) for line in lines]
    ticks = 1
    for parts in {parts for row in durations for _, parts in row}:
        if (ticks := lcm(ticks, parts)) > _FINEST:
            raise records.error(lines[0], "the durations from here on are too many and too fine to add up")
    times = [0]
    ends: list[int] = []
    for row in durations:
        now, grace = times[-1], False
        for quarters, parts in row:
            heappush(ends, now + quarters * ticks // parts)
            grace = grace or not quarters
        if not grace:
            now = ends[0]
        while ends and ends[0] <= now:
            heappop(ends)
        times.append(now)
    return times, ticks


def _metres(piece: Piece) -> Iterator[Metre | None]:
    """The metre at each bar's first note."""
    records = piece.records
    lines: list[int] = [-1]
    metres: list[Metre | None] = [None]
    for line in records.of_kind(INTERPRETATION):
        if "*M" in records.lines[line] and (found := _METRE.search(records.lines[line])):
            beats = sum(map(int, found[1].split("+"))) if found[1] else 0
            wholes, unit = _wholes(found[2] or "1", int(found[3] or 1))
            lines.append(line)
            metres.append((beats * wholes, unit) if beats * wholes else None)
    return (metres[bisect_right(lines, bar.first) - 1] for bar in piece.bars)


class Fill:
    """A bar's length as a share of its metre, from its own notes alone."""

    def __init__(self, piece: Piece) -> None:
        self._piece, self._metres = piece, list(_metres(piece))

    def __call__(self, index: int) -> float:
        if (metre := self._metres[index]) is None:
            return 1
        records, bar = self._piece.records, self._piece.bars[index]
        times, ticks = clock(records, records.of_kind(NOTES, bar.first, bar.stop))
        return times[-1] * metre[1] / (4 * ticks * metre[0])


def speed_in(record: str) -> float | None:
    """Quarter notes a minute, if a record of interpretations has an `*MM`."""
    found = _TEMPO.search(record)
    return float(found[1]) if found else None


def bar_times(piece: Piece) -> list[BarTime]:
    records = piece.records
    lines = records.of_kind(NOTES)
    times, ticks = clock(records, lines)

    def time_at(line: int) -> int:
        return times[bisect_right(lines, line - 1)]

    # A mark after a bar's last note is the next bar's.
    lasts = [bar.last for bar in piece.bars]
    tempos: list[list[TempoChange]] = [[] for _ in lasts]
    for line in records.of_kind(INTERPRETATION, 0, lasts[-1]):
        if speed := speed_in(records.lines[line]):
            bar = bisect_right(lasts, line)
            offset = Fraction(time_at(line) - time_at(piece.bars[bar].first), ticks)
            tempos[bar].append(TempoChange(offset, speed, words=words_of_tempo(records, line)))
    return [
        BarTime(Fraction(time_at(bar.stop) - time_at(bar.first), ticks), metre, marks)
        for bar, metre, marks in zip(piece.bars, _metres(piece), tempos, strict=True)
    ]
