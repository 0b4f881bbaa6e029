"""Slurs, hairpins, octave lines, pedals and other lines at a cut: each is closed, opened again or left out."""

from collections.abc import Container, Iterator

from playthrough.music.cuts.spanners import Span
from playthrough.music.formats.mei.edits import Attributes, Edits
from playthrough.music.formats.mei.spanner_ends import Stretch, outer_note, severed, voice_of
from playthrough.music.formats.mei.syntax import is_played, name_of, number, reach, target
from playthrough.music.formats.xml import Element
from playthrough.music.problems import Finding

_SLURS = frozenset({"slur", "phrase"})
_ON_NOTES = frozenset({*_SLURS, "octave", "tupletSpan"})
_NEEDS_BOTH_ENDS = frozenset({"gliss", "beamSpan"})
_NOT_REOPENED = frozenset({"lv", "harm", "fing", "tempo"})
_OTHER_STARTS = dict.fromkeys(("startid", "tstamp.ges", "tstamp.real", "startho", "startvo", "startto", "ho", "to"))
_OTHER_ENDS = dict.fromkeys(("endid", "dur", "tstamp2.ges", "tstamp2.real", "endho", "endvo", "endto"))
_SHORTEST = 0.01  # beats
_SHAPE = dict.fromkeys(("plist", "bezier", "bulge", "join"))


def mend_lines(edits: Edits, navigation: Container[Element]) -> None:
    """`navigation` holds the directions that are removed anyway."""
    if not edits.cuts:
        return
    homes = {element: bar for bar, element in edits.layout.inside["lines"] if element not in navigation}
    spans = [span for element, bar in homes.items() if (span := _span(edits, bar, element))]
    # A line that is written in another bar than its notes goes where they go.
    strays = {
        span
        for span in spans
        if homes[span.line] != span.first <= span.last and _is_apart(edits, span.first, homes[span.line])
    }
    for span, stretches in severed(edits, spans, strays):
        _lay(edits, span, homes[span.line], stretches)
    for pedal, stretches in severed(edits, list(_pedals(edits))):
        _lay_pedal(edits, pedal.line, stretches)


def _is_apart(edits: Edits, bar: int, other: int) -> bool:
    """Whether either of two bars is ever played without the other."""
    legs, visits = edits.copies.legs, edits.order.visits
    return any(b not in legs[visit] for a, b in ((bar, other), (other, bar)) for visit in visits.get(a, ()))


def _span(edits: Edits, home: int, line: Element) -> Span[Element] | None:
    bar_of = edits.copies.bar_of
    last = bar_of.get(target(line, "endid"))
    if last is None:
        if not (tstamp2 := line.get("tstamp2")):
            return None
        last = min(home + reach(tstamp2)[0], len(edits.layout.bars))
    first = bar_of.get(target(line, "startid"), home)
    return None if first == last == home else Span(first, last, line)


def _lay(edits: Edits, span: Span[Element], home: int, stretches: list[Stretch]) -> None:
    unused = set(edits.order.visits.get(home, ()))
    for stretch in stretches:
        name = name_of(span.line)
        if name in _NEEDS_BOTH_ENDS and (stretch.reopened or stretch.closed):
            message = f"a <{name}> loses its other note where the route jumps, so it is left out there; add it by hand"
            edits.findings.append(Finding("not-kept", span.first if stretch.closed else span.last, message))
            continue
        ends = _ends(edits, span, stretch, on_notes=name in _ON_NOTES)
        if ends is None and name in _SLURS:  # one note is left, so it reaches to the barline
            ends = _ends(edits, span, stretch, on_notes=False)
        if ends is None:
            continue
        if stretch.first in unused and not stretch.reopened:
            unused.remove(stretch.first)
            edits.set(stretch.first, span.line, ends)
        elif is_played(span.line):
            edits.add(stretch.first, span.line, ends)
    for visit in unused:
        edits.remove(visit, span.line)


def _ends(edits: Edits, span: Span[Element], stretch: Stretch, *, on_notes: bool) -> Attributes | None:
    """Where one stretch of a line starts and ends, or None if nothing is left to draw."""
    line, name, barlines = span.line, name_of(span.line), stretch.last - stretch.first
    if stretch.reopened and name in _NOT_REOPENED:
        return None
    start, end = _anchor(edits, span.first, line, "startid"), _anchor(edits, span.last, line, "endid")
    staff, layer = voice_of(line, end if start is None else start)
    bar = edits.order.bars[stretch.last]
    first_beat, last_beat = line.get("tstamp", "1"), reach(line.get("tstamp2", ""))[1]
    ends: dict[str, str | None] = {}
    if stretch.reopened:
        start = outer_note(edits, stretch.first, staff, layer, last=False) if on_notes else None
        first_beat = "0" if name in _SLURS else "1"
        ends |= _OTHER_STARTS | dict({"tstamp": first_beat} if start is None else edits.start_at(stretch.first, start))
    elif start is not None:
        ends["startid"] = edits.copies.pinned(target(line, "startid"), stretch.first)
    if stretch.closed:
        end = outer_note(edits, stretch.last, staff, layer, last=True) if on_notes else None
        last_beat = edits.beat(bar) if end is None else ""
        ends |= _OTHER_ENDS | dict({} if end is None else edits.end_at(stretch.last, end, barlines))
    elif end is not None:
        ends["endid"] = edits.copies.pinned(target(line, "endid"), stretch.last)
    if last_beat:
        ends["tstamp2"] = f"{barlines}m+{last_beat}"
    if not (stretch.reopened or stretch.closed):
        return ends
    if not barlines:
        begins = number(first_beat if start is None else edits.beat(bar, start)) or 0
        length = (number(last_beat if end is None else edits.beat(bar, end)) or 0) - begins
        if length < (-_SHORTEST if name == "octave" else _SHORTEST):  # an octave line holds even for one note
            return None
    return ends | _SHAPE | {"staff": line.get("staff", staff)}


def _anchor(edits: Edits, bar: int, line: Element, attribute: str) -> Element | None:
    name = target(line, attribute)
    return edits.named(bar).get(name) if name in edits.copies.bar_of else None


def _pedals(edits: Edits) -> Iterator[Span[tuple[Element, Element]]]:
    """A pedal is mostly two marks, down and up."""
    held: dict[tuple[str, str], tuple[int, Element]] = {}
    for bar, mark in sorted(
        edits.layout.inside["pedals"], key=lambda each: (each[0], number(each[1].get("tstamp")) or 0)
    ):
        key = edits.layout.staff_marked(mark), mark.get("func", "sustain")
        if mark.get("dir") == "up" and key in held:
            first, down = held.pop(key)
            yield Span(first, bar, (down, mark))
        elif mark.get("dir") in ("down", "half") and not (mark.get("endid") or mark.get("tstamp2")):
            held[key] = bar, mark


def _lay_pedal(edits: Edits, marks: tuple[Element, Element], stretches: list[Stretch]) -> None:
    down, up = marks
    anew = _OTHER_STARTS | {"staff": edits.layout.staff_marked(down) or None}
    for stretch in stretches:
        if stretch.reopened:
            edits.add(stretch.first, down, anew | {"tstamp": "1"})
        if stretch.closed:
            edits.add(stretch.last, up, anew | {"tstamp": edits.beat(edits.order.bars[stretch.last])})
