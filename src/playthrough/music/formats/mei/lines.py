"""Slurs, hairpins, octave lines, pedals and other lines at a cut: each is closed, opened again or left out."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeVar

from lxml import etree

from playthrough.music.formats.cuts import Span, crossings
from playthrough.music.formats.mei.edits import Attributes, Edits, is_sounding
from playthrough.music.formats.mei.elements import enclosing, is_played, name_of, number, reach, staff_of, target
from playthrough.music.formats.xml import Element

Line = TypeVar("Line")

_SLURRED = etree.XPath("descendant::*[@slur]")
_SLUR_WORDS = re.compile(r'slur="([^"]*)"')
_ON_NOTES = frozenset({"slur", "phrase", "octave", "tupletSpan"})
_NEEDS_BOTH_ENDS = frozenset({"gliss", "beamSpan"})
_NOT_REOPENED = frozenset({"lv", "harm", "fing", "tempo", *_NEEDS_BOTH_ENDS})
_OTHER_STARTS = dict.fromkeys(("startid", "tstamp.ges", "tstamp.real", "startho", "startvo", "startto", "ho", "to"))
_OTHER_ENDS = dict.fromkeys(("endid", "dur", "tstamp2.ges", "tstamp2.real", "endho", "endvo", "endto"))
_SHORTEST = 0.01  # beats
_SHAPE = dict.fromkeys(("plist", "bezier", "bulge", "join"))


class Stretch(NamedTuple):
    """The visits over which a line is drawn once."""

    first: int
    last: int
    reopened: bool
    closed: bool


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
    for span, stretches in _severed(edits, spans, strays):
        _lay(edits, span, homes[span.line], stretches)
    for pedal, stretches in _severed(edits, list(_pedals(edits))):
        _lay_pedal(edits, pedal.line, stretches)
    for slur, stretches in _severed(edits, list(_slur_attributes(edits))):
        _lay_attributes(edits, slur, stretches)


def _is_apart(edits: Edits, bar: int, other: int) -> bool:
    """Whether either of two bars is ever played without the other."""
    legs, visits = edits.copies.legs, edits.copies.visits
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


def _severed(
    edits: Edits, spans: list[Span[Line]], strays: Container[Span[Line]] = ()
) -> Iterator[tuple[Span[Line], list[Stretch]]]:
    """Each line that a cut touches, with the stretches of it that are played."""
    bars, legs, visits = edits.path.bars, edits.copies.legs, edits.copies.visits
    lefts = {cut.left for cut in edits.cuts}
    edges = sorted({edge for leg in edits.path.legs for edge in (leg.bars.start, leg.bars.stop)})
    touched = [
        each for each in spans if bisect_right(edges, each.first) < bisect_right(edges, each.last) or each in strays
    ]
    reopenings: defaultdict[Span[Line], list[int]] = defaultdict(list)
    closings = {}
    for cut, crossing in crossings(edits.cuts, touched).items():
        closings[cut.visit] = set(crossing.closed)
        for span in crossing.reopened:
            reopenings[span].append(cut.visit)

    def stretch(span: Span[Line], first: int, *, reopened: bool) -> Stretch:
        visit = first
        while span.last not in legs[visit]:
            visit += legs[visit].stop - bars[visit]
            if visit == len(bars) or span in closings[visit]:
                return Stretch(first, visit - 1, reopened, True)
        return Stretch(first, visit + span.last - bars[visit], reopened, False)

    for span in touched:
        begun = [stretch(span, visit, reopened=False) for visit in visits.get(span.first, ())]
        yield span, begun + [stretch(span, visit, reopened=True) for visit in reopenings[span]]
    for span in spans:
        if span.last < span.first and span.first in lefts:  # drawn from the end of a repeat back to its start
            returns = [visit for visit in visits[span.first] if bars[visit + 1 : visit + 2] == [span.last]]
            yield span, [Stretch(visit, visit + 1, False, False) for visit in returns]


def _lay(edits: Edits, span: Span[Element], home: int, stretches: list[Stretch]) -> None:
    unused = set(edits.copies.visits.get(home, ()))
    for stretch in stretches:
        if (ends := _ends(edits, span, stretch)) is None:
            continue
        if stretch.first in unused and not stretch.reopened:
            unused.remove(stretch.first)
            edits.set(stretch.first, span.line, ends)
        elif is_played(span.line):
            edits.add(stretch.first, span.line, ends)
    for visit in unused:
        edits.remove(visit, span.line)


def _ends(edits: Edits, span: Span[Element], stretch: Stretch) -> Attributes | None:
    """Where one stretch of a line starts and ends, or None if nothing is left to draw."""
    line, name, barlines = span.line, name_of(span.line), stretch.last - stretch.first
    if (stretch.reopened and name in _NOT_REOPENED) or (stretch.closed and name in _NEEDS_BOTH_ENDS):
        return None
    start, end = _anchor(edits, span.first, line, "startid"), _anchor(edits, span.last, line, "endid")
    staff, layer = _voice(line, end if start is None else start)
    bar = edits.path.bars[stretch.last]
    first_beat, last_beat = line.get("tstamp", "1"), reach(line.get("tstamp2", ""))[1]
    ends: dict[str, str | None] = {}
    if stretch.reopened:
        start, first_beat = (
            _outer_note(edits, stretch.first, staff, layer, last=False) if name in _ON_NOTES else None,
            "1",
        )
        ends |= _OTHER_STARTS | dict({"tstamp": "1"} if start is None else edits.start_at(stretch.first, start))
    elif start is not None:
        ends["startid"] = edits.copies.pinned(target(line, "startid"), stretch.first)
    if stretch.closed:
        end = _outer_note(edits, stretch.last, staff, layer, last=True) if name in _ON_NOTES else None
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


def _voice(line: Element, anchor: Element | None) -> tuple[str, str]:
    """The numbers of the staff and the layer to which a line belongs."""
    if anchor is None or (layer := enclosing(anchor, "layer")) is None:
        return (line.get("staff", "").split() or ["1"])[0], (line.get("layer", "").split() or ["1"])[0]
    return staff_of(anchor), layer.get("n", "1")


def _outer_note(edits: Edits, visit: int, staff: str, layer: str, *, last: bool) -> Element | None:
    """The first or last note of a layer, or of another layer of its staff if it has none in this bar."""
    layers = edits.events(edits.path.bars[visit])
    for key in sorted((key for key in layers if key[0] == staff), key=lambda key: key[1] != layer):
        for event in filter(is_sounding, reversed(layers[key]) if last else layers[key]):
            return event
    return None


def _pedals(edits: Edits) -> Iterator[Span[tuple[Element, Element]]]:
    """A pedal is mostly two marks, down and up."""
    held: dict[tuple[str | None, str], tuple[int, Element]] = {}
    for bar, mark in sorted(
        edits.layout.inside["pedals"], key=lambda each: (each[0], number(each[1].get("tstamp")) or 0)
    ):
        key = mark.get("staff"), mark.get("func", "sustain")
        if mark.get("dir") == "up" and key in held:
            first, down = held.pop(key)
            yield Span(first, bar, (down, mark))
        elif mark.get("dir") in ("down", "half") and not (mark.get("endid") or mark.get("tstamp2")):
            held[key] = bar, mark


def _lay_pedal(edits: Edits, marks: tuple[Element, Element], stretches: list[Stretch]) -> None:
    down, up = marks
    for stretch in stretches:
        if stretch.reopened:
            edits.add(stretch.first, down, _OTHER_STARTS | {"tstamp": "1"})
        if stretch.closed:
            edits.add(stretch.last, up, _OTHER_STARTS | {"tstamp": edits.beat(edits.path.bars[stretch.last])})


def _slur_attributes(edits: Edits) -> Iterator[Span[tuple[str, Element, Element]]]:
    """Slurs written as `@slur`: `i1` on the first note and `t1` on the last."""
    held: dict[tuple[str, str], tuple[int, Element]] = {}
    for bar, text in enumerate(edits.texts):
        for event in _SLURRED(edits.layout.bars[bar].measure) if _slurs_leave(text) else ():
            for word in sorted(event.get("slur", "").split(), reverse=True):
                key = staff_of(event), word[1:]
                if word[0] == "i":
                    held[key] = bar, event
                elif word[0] == "t" and key in held:
                    first, start = held.pop(key)
                    yield Span(first, bar, (word[1:], start, event))


def _slurs_leave(text: str) -> bool:
    """Whether some `@slur` of a serialised bar has no partner in it."""
    unclosed = set()
    for word in " ".join(_SLUR_WORDS.findall(text)).split() if 'slur="' in text else ():
        if word[0] == "i":
            if word[1:] in unclosed:
                return True
            unclosed.add(word[1:])
        elif word[0] == "t":
            if word[1:] not in unclosed:
                return True
            unclosed.remove(word[1:])
    return bool(unclosed)


def _lay_attributes(edits: Edits, span: Span[tuple[str, Element, Element]], stretches: list[Stretch]) -> None:
    label, start, end = span.line
    staff, layer = _voice(start, start)

    def mark(visit: int, event: Element, gone: str, added: str) -> None:
        def change(copy: Element) -> None:
            words = [word for word in copy.attrib.pop("slur", "").split() if word not in (gone, f"m{label}")]
            if text := " ".join([*words, added]).strip():
                copy.set("slur", text)

        edits.change(visit, event, change)

    for stretch in stretches:
        first = _outer_note(edits, stretch.first, staff, layer, last=False) if stretch.reopened else start
        last = _outer_note(edits, stretch.last, staff, layer, last=True) if stretch.closed else end
        is_drawn = first is not None and last is not None and (first is not last or stretch.first != stretch.last)
        for visit, event, letter, is_new in (
            (stretch.first, first, "i", stretch.reopened),
            (stretch.last, last, "t", stretch.closed),
        ):
            if event is not None and is_new == is_drawn:
                mark(visit, event, letter + label, letter + label if is_new else "")
