"""Infer where movements end. Most files mark them only with a barline, a heading and new bar numbers."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from playthrough.music.builder.merging import Marks, bars_of, trio_bars
from playthrough.music.problems import Finding
from playthrough.music.signs import Coda, Fine, Heading, Jump, MovementEnd, mark

_NEAR = 3  # bars between the words of a jump and the movement after it


class Barlines(NamedTuple):
    """The bars that each kind of barline closes. An end repeat may stand for either, and a final one is double too."""

    double: Collection[int]
    final: Collection[int]


def add_movement_ends(
    marks: Marks,
    labels: Sequence[str],
    barlines: Barlines,
    opens_movement: Callable[[int], bool],
    movement_headings: Collection[int],
    findings: list[Finding],
) -> None:
    """Add the ends that the file does not state. `movement_headings` are the bars under words such as "II. Andante"."""
    trios, stated = trio_bars(marks), set(bars_of(marks, MovementEnd))
    dances = {bar for bar, kind, name in marks if kind is Heading and name != "variation"} - trios
    ends = sorted({*stated, *_ends_at_barlines(labels, barlines, opens_movement, movement_headings, dances)})
    for bar in _add_ends_around_jumps(marks, ends, len(labels), opens_movement):
        message = "a movement is taken to begin here; to be sure, put a final barline before it and number it from 1"
        findings.append(Finding("movement-guessed", bar, message))
    for bar in ends:
        if bar not in stated or bar + 1 in trios:  # however it is set apart, a trio belongs to the dance before it
            marks[bar, MovementEnd, None] = mark(MovementEnd(firm=False), bar)


def _ends_at_barlines(
    labels: Sequence[str],
    barlines: Barlines,
    opens_movement: Callable[[int], bool],
    movement_headings: Collection[int],
    dances: Collection[int],
) -> list[int]:
    """The bars whose double barline has new bar numbers or a movement's heading after it, and one more sign of one."""

    def begins_movement(bar: int) -> bool:
        after_final = bar - 1 in barlines.final
        if _numbers_start_again(labels, bar):
            return after_final or bar in movement_headings or bar in dances or opens_movement(bar)
        return bar in movement_headings and (after_final or opens_movement(bar))

    return [bar for bar in barlines.double if 0 <= bar < len(labels) - 1 and begins_movement(bar + 1)]


def _numbers_start_again(labels: Sequence[str], bar: int) -> bool:
    if labels[bar - 1] in ("0", labels[bar]):
        return False
    is_upbeat = not labels[bar].isdecimal() and list(labels[bar + 1 : bar + 2]) == ["1"]
    return is_upbeat or labels[bar] in ("0", "1")


def _add_ends_around_jumps(
    marks: Marks, ends: list[int], size: int, opens_movement: Callable[[int], bool]
) -> list[int]:
    """Add to `ends` those that only a jump shows, and return the bars after them.

    Nothing leads past a jump that has a stop, so a new metre and tempo after it must begin a movement.
    """
    jumps = _jumps_without_coda(marks)
    if not jumps:
        return []
    trios = trio_bars(marks)
    stops = sorted({*bars_of(marks, Fine), *trios})
    sequels = {*bars_of(marks, Coda), *trios}  # these follow a jump within its movement
    guessed = []
    for jump in jumps:
        index = bisect_left(ends, jump)
        floor = ends[index - 1] if index else -1
        own_stops = stops[bisect_right(stops, floor) : bisect_right(stops, jump)]
        after = range(jump + 1, min(jump + 1 + _NEAR, size))
        if not own_stops or not sequels.isdisjoint(after):
            continue
        start = next(filter(opens_movement, after), None)
        if start is None or (index < len(ends) and ends[index] < start):
            continue
        own_start = next(filter(opens_movement, range(own_stops[-1] - 1, floor + 1, -1)), None)
        for bar in filter(None, (own_start, start)):
            insort(ends, bar - 1)
            guessed.append(bar)
    return guessed


def _jumps_without_coda(marks: Marks) -> list[int]:
    return sorted(each.bar for each in marks.values() if isinstance(each.sign, Jump) and each.sign.until != "coda")
