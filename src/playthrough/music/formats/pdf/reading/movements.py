"""Where one movement ends and the next begins. No sign says so, but the layout does."""

from collections.abc import Collection, Iterator, Sequence

from playthrough.music.formats.pdf.reading.bars import Bars
from playthrough.music.signs import Coda, Fine, Jump, Segno, Sign, ToCoda, is_trio

_INDENT = 2.5  # staff spaces


def movement_ends(bars: Bars, restarts: Collection[int], signs: Sequence[tuple[int, Sign]]) -> Iterator[int]:
    """The last bar of each movement but the last. `signs` are those in words and symbols, in order."""
    floor = 0
    for start in range(1, len(bars)):
        if (start in restarts or _looks_new(bars, start)) and not _route_crosses(floor, start, signs):
            floor = start
            yield start - 1


def _looks_new(bars: Bars, start: int) -> bool:
    """Whether a system is indented, or has a time signature that the one before did not warn of."""
    last, system = bars[start - 1], bars[start].system
    before = last.spans[-1].system
    if system is before or last.closing not in ("final", "double") or not before.cells[-1].is_music:
        return False
    is_indented = system.page == before.page and system.box.left > before.box.left + _INDENT * system.space
    if last.end_repeats or last.closing == "double":  # which more often lie inside a movement
        return bool(system.time)
    return bool(system.time) or is_indented


def _route_crosses(floor: int, start: int, signs: Sequence[tuple[int, Sign]]) -> bool:
    """Whether what begins here is a trio or a coda, or has the jump that a sign before it waits for."""
    if any(bar == start and (is_trio(sign) or isinstance(sign, Coda)) for bar, sign in signs):
        return True
    steering = [(bar, sign) for bar, sign in signs if isinstance(sign, Fine | ToCoda | Segno | Jump)]
    before = [sign for bar, sign in steering if floor <= bar < start]
    after = [sign for bar, sign in steering if bar >= start]
    return bool(before and after) and not isinstance(before[-1], Jump) and isinstance(after[0], Jump)
