"""Bars that hold a sign for "play the bars before again" in place of notes."""

from typing import NamedTuple

from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, whole

SIMILES = ("RepeatMeasure", "MeasureRepeat")
_LONGEST_GROUP = 4


class Simile(NamedTuple):
    group: range  # the bars that share one sign
    model: int  # the bar with the notes


def read_similes(sheet: Sheet) -> dict[tuple[int, int], Simile]:
    """By staff and bar. The sign for several bars stands in one of them, which says which one it is."""
    found: dict[tuple[int, int], Simile] = {}
    for staff, bar, sign in sheet.find(*SIMILES):
        size = min(max(whole(child(sign, "subtype"), 1), 1), _LONGEST_GROUP)
        first = bar + 1 - min(max(whole(child(sheet.bars[staff][bar], "measureRepeatCount"), 1), 1), size)
        if first >= size and first + size <= sheet.size:
            group = range(first, first + size)
            for each in group:
                earlier = found.get((staff, each - size))
                found[staff, each] = Simile(group, earlier.model if earlier else each - size)
    return found
