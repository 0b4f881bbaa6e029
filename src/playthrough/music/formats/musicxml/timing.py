"""Bar lengths, metres and tempos."""

from collections.abc import Iterator, Sequence

from playthrough.music.formats.document import BarTime, TempoChange
from playthrough.music.formats.lengths import exact
from playthrough.music.formats.musicxml.durations import PlacedBar, closing_length, metre_of, passes_of, playback_shift
from playthrough.music.formats.musicxml.pass_words import naming_text
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.syntax import divisions_in, length_of, placed
from playthrough.music.formats.musicxml.tempo import is_heard, tempo_holders, tempo_of
from playthrough.music.formats.xml import Element


def placed_bars(part: Part) -> Iterator[PlacedBar]:
    """Each bar's children in time, with the divisions in force at its end."""
    divisions = 1.0
    for bar in part.bars:
        children = placed(bar, divisions)
        for attributes in bar.iterchildren("attributes"):
            divisions = divisions_in(attributes, divisions)
        yield children, divisions


def bar_times(score: Parts) -> list[BarTime]:
    times, metre = [], None
    for bars in zip(*map(placed_bars, score.parts), strict=True):
        if (time := _first_time_signature(bars)) is not None:
            metre = metre_of(time)
        length = exact(max(length_of(children) for children, _ in bars))
        if not length and metre:
            length = exact(4 * metre[0] / metre[1])
        closing = closing_length(bars)
        tempos = _tempo_changes(bars, float(length))
        times.append(BarTime(length, metre, tempos, closing_length=None if closing is None else exact(closing)))
    return times


def _first_time_signature(bars: Sequence[PlacedBar]) -> Element | None:
    for children, _ in bars:
        for element, _, _ in children:
            if element.tag == "attributes" and (time := element.find("time")) is not None:
                return time
    return None


def _tempo_changes(bars: Sequence[PlacedBar], length: float) -> list[TempoChange]:
    """The changes in one bar of all parts. At one moment the last holds, and playback data overrules the print."""
    found = []
    for children, divisions in bars:
        for child, onset, _ in children:
            for holder in tempo_holders(child) if child.tag in ("direction", "sound") else ():
                if tempo := tempo_of(holder):
                    offset = min(max(onset + playback_shift(holder) / divisions, 0.0), length)
                    change = TempoChange(exact(offset), tempo, passes_of(holder), naming_text(holder))
                    found.append((is_heard(holder), change))
    found.sort(key=lambda pair: pair[0])
    last = {(change.offset, change.passes, change.words): change for _, change in found}
    return [last[moment] for moment in sorted(last)]
