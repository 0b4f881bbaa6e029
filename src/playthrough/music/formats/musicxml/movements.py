"""MusicXML has no element for a new movement, so it is inferred."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.musicxml.structure import Parts
from playthrough.music.signs import Coda, Fine, Jump, MovementEnd, Sign, is_trio

_NEAR = 3  # bars between the words of a jump and the movement after it


def add_movement_ends(
    score: Parts, finals: Collection[int], signs: Sequence[tuple[int, Sign]], builder: RoadmapBuilder
) -> None:
    ends = sorted(bar for bar in finals if 0 <= bar < len(score.labels) - 1 and _numbers_start_again(score.labels, bar))
    stops = sorted(bar for bar, sign in signs if isinstance(sign, Fine) or is_trio(sign))
    codas = {bar for bar, sign in signs if isinstance(sign, Coda)}
    jumps = {bar for bar, sign in signs if isinstance(sign, Jump) and sign.until != "coda"}
    for jump in sorted(jumps):
        # Nothing leads past a jump that has a stop, so a new metre and tempo after it must begin a movement.
        floor = max(ends[: bisect_left(ends, jump)], default=-1)
        stop = max(stops[bisect_right(stops, floor) : bisect_right(stops, jump)], default=None)
        after = range(jump + 1, min(jump + 1 + _NEAR, len(score.labels)))
        start = next((bar for bar in after if _opens_movement(score, bar)), None)
        if stop is None or start is None or start - 1 in ends or not codas.isdisjoint(after):
            continue
        opening = next((bar for bar in range(stop - 1, floor + 1, -1) if _opens_movement(score, bar)), None)
        for bar in filter(None, (opening, start)):
            message = (
                "a movement is taken to begin here; to be sure, put a final barline before it and number it from 1"
            )
            builder.report("movement-guessed", bar, message)
            ends = sorted([*ends, bar - 1])
    for bar in ends:
        builder.add(bar, MovementEnd(firm=False))


def _numbers_start_again(labels: Sequence[str], bar: int) -> bool:
    first, second = [*labels[bar + 1 : bar + 3], ""][:2]
    return labels[bar] not in ("0", first) and (first in ("0", "1") or (not first.isdecimal() and second == "1"))


def _opens_movement(score: Parts, bar: int) -> bool:
    top = score.parts[0].bars[bar]
    return top.find("attributes/time") is not None and next(top.iter("words", "metronome"), None) is not None
