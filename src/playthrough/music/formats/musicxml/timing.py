"""Bar lengths, metres and tempos."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from playthrough.music.formats.document import BarTime
from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.syntax import INSTANT, Placed, divisions_in, length_of, number_in, placed
from playthrough.music.formats.musicxml.tempo import is_heard, tempo_of
from playthrough.music.formats.xml import Element

if TYPE_CHECKING:
    from fractions import Fraction


def metre_of(time: Element | None) -> tuple[int, int] | None:
    """Beats may be a sum, as in 3+2, and a signature may have several parts."""
    if time is None:
        return None
    beats = [sum(int(n) for n in (each.text or "").split("+") if _is_count(n)) for each in time.iterchildren("beats")]
    units = [int(each.text or 0) if _is_count(each.text or "") else 0 for each in time.iterchildren("beat-type")]
    if not beats or len(beats) != len(units) or 0 in (*beats, *units):
        return None
    return sum(count * max(units) // unit for count, unit in zip(beats, units, strict=True)), max(units)


def _is_count(text: str) -> bool:
    return text.strip().isdecimal() and len(text) < 20


def fill_of(score: Parts, states: Sequence[State], bar: int) -> float:
    """A bar's length as a share of its metre. A full bar in any part settles it."""
    fill = 0.0
    for part, state in zip(score.parts, states, strict=True):
        if metre := metre_of(state.in_force(bar, "time")):
            stated = state.in_force(bar, "divisions")
            divisions = 1.0 if stated is None else max(number_in(stated.text, stated, 1.0), INSTANT)
            fill = max(fill, length_of(placed(part.bars[bar], divisions)) * metre[1] / metre[0] / 4)
            if fill > 1 - INSTANT:
                break
    return fill or 1.0


def placed_bars(part: Part) -> Iterator[tuple[list[Placed], float]]:
    """Each bar's children in time, with the divisions in force at its end."""
    divisions = 1.0
    for bar in part.bars:
        children = placed(bar, divisions)
        for attributes in bar.iterchildren("attributes"):
            divisions = divisions_in(attributes, divisions)
        yield children, divisions


def bar_times(score: Parts) -> list[BarTime]:
    from fractions import Fraction

    def exact(quarters: float) -> "Fraction":
        return Fraction(quarters).limit_denominator(100_000)

    times, metre = [], None
    for bars in zip(*map(placed_bars, score.parts), strict=True):
        stated = (
            child.element.find("time")
            for children, _ in bars
            for child in children
            if child.element.tag == "attributes"
        )
        if (time := next((each for each in stated if each is not None), None)) is not None:
            metre = metre_of(time)
        length = exact(max(length_of(children) for children, _ in bars)) or Fraction(*(metre or (0, 1))) * 4
        # At one moment, the last mark holds, and playback data overrules a printed one.
        marks = [(is_heard(c.element), at, tempo) for each in bars for c, at, tempo in _tempo_marks(*each)]
        marks.sort(key=lambda mark: mark[0])
        times.append(BarTime(length, metre, sorted({min(exact(at), length): tempo for _, at, tempo in marks}.items())))
    return times


def _tempo_marks(children: Sequence[Placed], divisions: float) -> Iterator[tuple[Placed, float, float]]:
    for child in children:
        if child.element.tag in ("direction", "sound") and (tempo := tempo_of(child.element)):
            # A direction's own offset moves only the print, unless it says otherwise.
            offsets = [*child.element.iterfind("offset[@sound='yes']"), *child.element.iterfind("sound/offset")]
            offsets += child.element.findall("offset") if child.element.tag == "sound" else []
            shift = number_in(offsets[-1].text, offsets[-1]) / divisions if offsets else 0.0
            yield child, max(child.onset + shift, 0.0), tempo
