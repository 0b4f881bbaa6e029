"""Repeat signs that are written as a `<barLine>` inside a layer.

They are moved to the edges of their measure, which is cut in two where one stands between its notes. The rest of the
adapter then knows only whole measures.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from playthrough.errors import PlaythroughError
from playthrough.music.formats.mei.durations import LAYER, Ruler
from playthrough.music.formats.mei.signs import REPEATS
from playthrough.music.formats.mei.state import State
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import ID, is_played, make, name_of, number, played, reach, target
from playthrough.music.formats.xml import Element, remove

_TOLERANCE = 1e-6


def split_at_repeats(layout: Layout) -> list[int]:
    """Change the tree, which `layout` then no longer describes. Returns the position of each new bar."""
    metres = State(layout).metres
    barlines: defaultdict[int, list[Element]] = defaultdict(list)
    for bar, barline in layout.inside["barlines"]:
        if barline.get("form") in REPEATS and is_played(barline):
            barlines[bar].append(barline)
    rulers = {bar: Ruler(layout, layout.bars[bar].measure, metres[bar]) for bar in barlines}
    inner = {bar: _inner_forms(layout.bars[bar].measure, rulers[bar], found) for bar, found in barlines.items()}
    beat_lengths = [4 / metre[1] if metre else 1.0 for metre in metres]
    beats = [[offset / length for offset in sorted(inner.get(bar, ()))] for bar, length in enumerate(beat_lengths)]
    firsts = list(accumulate((len(each) + 1 for each in beats), initial=0))
    for bar, written in enumerate(layout.bars):
        measures = _split(written.measure, rulers[bar], inner[bar]) if beats[bar] else [written.measure]
        _share_control_events(written.measure, measures, bar, beats, firsts)
    return [position for position, each in enumerate(beats, 1) for _ in range(len(each) + 1)]


def _share_control_events(
    written: Element, measures: Sequence[Element], bar: int, beats: list[list[float]], firsts: list[int]
) -> None:
    """Move each to the stretch of its bar in which it starts, and count its end anew."""
    homes = {name: n for n, each in enumerate(measures[1:], 1) for e in each.iter("*") if (name := e.get(ID))}
    for event in list(written.iterchildren("*")):
        if name_of(event) not in ("staff", "mNum"):
            stretch = _move_start(event, beats[bar], homes)
            _move_end(event, bar, firsts[bar] + stretch, beats, firsts)
            if stretch:
                measures[stretch].append(event)


def _inner_forms(measure: Element, ruler: Ruler, barlines: list[Element]) -> dict[float, str]:
    length = ruler.length
    forms: dict[float, str] = {}
    for offset, barline in [(round(ruler.offset_of(each), 9), each) for each in barlines]:
        form, parent = barline.get("form", ""), barline.getparent()
        if offset < _TOLERANCE or offset > length - _TOLERANCE:
            measure.set("left" if offset < _TOLERANCE else "right", form)
        elif parent is not None and name_of(parent) != "layer":
            cause = f"a repeat sign stands inside a <{name_of(parent)}>; end that before the sign"
            raise PlaythroughError(cause, place=f"line {barline.sourceline}")
        else:
            forms[offset] = form if forms.get(offset, form) == form else "rptboth"
        remove(barline)
    return forms


def _split(measure: Element, ruler: Ruler, forms: dict[float, str]) -> list[Element]:
    offsets = sorted(forms)
    measures = [measure, *(make(measure, "measure", _identity(measure)) for _ in offsets)]
    rights = [*(forms[offset] for offset in offsets), measure.get("right", "single")]
    for staff in played(measure, frozenset({"staff"})):
        staves = [make(staff, "staff", _identity(staff)) for _ in offsets]
        for layer in played(staff, LAYER):
            layers = [make(layer, "layer", _identity(layer)) for _ in offsets]
            for child, offset in [(each, ruler.offset_of(each)) for each in layer]:
                if stretch := bisect_right(offsets, offset + _TOLERANCE):
                    layers[stretch - 1].append(child)
            for holder, each in zip(staves, layers, strict=True):
                holder.append(each)
        for holder, each in zip(measures[1:], staves, strict=True):
            holder.append(each)
    for each, right in zip(measures, rights, strict=True):
        each.attrib.update({"right": right, "metcon": "false"})
    for each in reversed(measures[1:]):
        measure.addnext(each)
    return measures


def _identity(element: Element) -> dict[str, str]:
    return {"n": name} if (name := element.get("n")) else {}


def _move_start(event: Element, beats: list[float], homes: dict[str, int]) -> int:
    """The stretch of its bar to which a control event belongs, from whose start its beat is then counted."""
    beat = number(event.get("tstamp"))
    if beat is None:
        return homes.get(target(event, "startid"), 0)
    stretch = bisect_right(beats, beat - 1 + _TOLERANCE)
    if stretch:
        event.set("tstamp", f"{beat - beats[stretch - 1]:g}")
    return stretch


def _move_end(event: Element, bar: int, home: int, beats: list[list[float]], firsts: list[int]) -> None:
    ahead, text = reach(event.get("tstamp2", ""))
    if (beat := number(text)) is not None and bar + ahead < len(beats):
        inner = beats[bar + ahead]
        stretch = bisect_left(inner, beat - 1 + _TOLERANCE)
        crossed = max(firsts[bar + ahead] + stretch - home, 0)
        if stretch or crossed != ahead:
            event.set("tstamp2", f"{crossed}m+{beat - (inner[stretch - 1] if stretch else 0):g}")
