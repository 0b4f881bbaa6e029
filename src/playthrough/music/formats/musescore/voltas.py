"""Voltas: which passes they list, and how far they reach."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from playthrough.music.builder.builder import parse_passes
from playthrough.music.formats.musescore.anchors import Spanner, look_of
from playthrough.music.formats.musescore.directions import label_of
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.syntax import child, pieces_of_text, text_of, whole
from playthrough.music.formats.xml import Element
from playthrough.music.signs import Ending


def read_endings(clock: Clock, spanners: Sequence[Spanner]) -> Iterator[tuple[int, Ending]]:
    """Each volta as an ending, with its first bar."""
    if not spanners:
        return
    sheet = clock.sheet
    voltas = [(line.start.bar, line, look) for line in spanners if line.start and (look := look_of(line)) is not None]
    ends = sorted(each.bar for each in sheet.find("endRepeat"))
    walls = sorted({*(each.bar for each in sheet.find("startRepeat")), *sheet.section_breaks, sheet.size})
    others = sorted(bar for bar, _, _ in voltas)
    for first, line, look in voltas:
        stop = max(_drawn_stop(clock, line), first + 1)
        if not any(whole(hook) for hook in look.iterchildren("endHookType", "endHook")):
            # An open ending reaches to the next end repeat, unless another repeat, section or ending comes first.
            reach = _next(ends, first, sheet.size) + 1
            if reach <= min(_next(walls, first + 1, 0), _next(others, first + 1, reach)):
                stop = max(stop, reach)
        shown = parse_passes(_printed(look))
        yield first, Ending(parse_passes(text_of(look, "endings")) or shown, stop - first, shown)


def _printed(look: Element) -> str:
    begin = child(look, "beginText")
    return "" if begin is None else "".join(pieces_of_text(label_of(begin)))


def _next(bars: Sequence[int], lowest: int, default: int) -> int:
    index = bisect_left(bars, lowest)
    return bars[index] if index < len(bars) else default


def _drawn_stop(clock: Clock, line: Spanner) -> int:
    """A volta closes at the start of the bar after its last, except at the end of the piece."""
    if line.stop:
        return line.stop.bar + (clock.side(line.stop) != "start")
    return line.start.bar + whole(line.start.element.find("next/location/measures")) if line.start else 0
