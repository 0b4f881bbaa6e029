"""Slurs, hairpins, octave lines, pedals and other spanners at a cut: each is closed, opened again or left out."""

from collections.abc import Container

from playthrough.music.cuts.spanners import Segment, Span, as_written, loss, segments
from playthrough.music.formats.mei.anchors import (
    OTHER_ENDS,
    OTHER_STARTS,
    Anchor,
    Voice,
    last_beat,
    note_named,
    outer_note,
    voice_of,
)
from playthrough.music.formats.mei.edits import Attributes, Edits
from playthrough.music.formats.mei.pedals import mend_pedals
from playthrough.music.formats.mei.syntax import is_played, name_of, number, reach, target
from playthrough.music.formats.xml import Element

_SLURS = frozenset({"slur", "phrase"})
_ON_NOTES = frozenset({*_SLURS, "octave", "tupletSpan"})
_NEEDS_BOTH_ENDS = frozenset({"gliss", "bend", "beamSpan"})
_NOT_REOPENED = frozenset({"lv", "harm", "fing", "tempo"})
_SHORTEST = 0.01  # beats
_SHAPE = dict.fromkeys(("plist", "bezier", "bulge", "join"))


def mend_spanners(edits: Edits, navigation: Container[Element]) -> None:
    """Draw the segments of each spanner that a cut touches. `navigation` holds the words that are removed anyway."""
    if not edits.cuts:
        return
    homes = {element: bar for bar, element in edits.layout.inside["spanners"] if element not in navigation}
    lefts = {cut.left for cut in edits.cuts}
    spans = [span for element, bar in homes.items() if (span := _span(edits, bar, element, lefts))]
    touched = segments(edits.order, spans)
    for span in spans:
        home = homes[span.ref]
        if span in touched:
            _draw(edits, span.ref, home, touched[span])
        elif span.last < span.first:
            if span.first in lefts:
                _draw(edits, span.ref, home, _over_the_repeat(edits, span))
        elif home != span.first and _is_apart(edits, span.first, home):  # it goes where its notes go
            _draw(edits, span.ref, home, as_written(edits.order, span))
    mend_pedals(edits)


def _span(edits: Edits, home: int, spanner: Element, lefts: Container[int | None]) -> Span[Element] | None:
    """The bars of its two ends; None if it lies within the bar in which it is written.

    A slur from a barline, or to the barline of one of the `lefts`, is half of one.
    """
    bar_of = edits.copies.bar_of
    stop = bar_of.get(target(spanner, "endid"))
    if stop is None and not spanner.get("tstamp2"):
        return None
    start = bar_of.get(target(spanner, "startid"))
    if start == stop == home:
        return None
    first = home if start is None else start
    last = min(home + reach(spanner.get("tstamp2", ""))[0], len(edits.layout.bars)) if stop is None else stop
    has_start = has_stop = True
    if name_of(spanner) in _SLURS:
        has_start = start is not None or (number(spanner.get("tstamp", "1")) or 0) >= 1
        if stop is None and last in lefts:
            has_stop = (number(last_beat(spanner)) or 0) < float(edits.beat(last))
    if first == last == home and has_start and has_stop:
        return None
    return Span(first, last, spanner, _kind(edits, first, last, spanner), has_start, has_stop)


def _kind(edits: Edits, first: int, last: int, spanner: Element) -> tuple[str, str]:
    """Its name and its staff. The staff counts only for the spanners that come in halves, and only at a cut."""
    name, edges = name_of(spanner), edits.order.edges_between(first - 1, last + 1)
    if name not in _SLURS or not edges:
        return name, ""
    note = note_named(edits, first, spanner, "startid")
    return name, voice_of(spanner, note_named(edits, last, spanner, "endid") if note is None else note)[0]


def _over_the_repeat(edits: Edits, span: Span[Element]) -> list[Segment[Element]]:
    """The segments of a spanner that is drawn from the end of a repeat back to its start."""
    bars = edits.order.bars
    returns = [visit for visit in edits.order.visits[span.first] if bars[visit + 1 : visit + 2] == [span.last]]
    return [Segment(visit, visit + 1, False, False, span, span) for visit in returns]


def _is_apart(edits: Edits, bar: int, other: int) -> bool:
    """Whether either of two bars is ever played without the other."""

    def lacks(played: int, wanted: int) -> bool:
        return any(wanted not in edits.copies.legs[visit] for visit in edits.order.visits.get(played, ()))

    return lacks(bar, other) or lacks(other, bar)


def _draw(edits: Edits, spanner: Element, home: int, played: list[Segment[Element]]) -> None:
    """Let the written element serve each segment that begins in its bar, and add a copy for each of the others."""
    unused = set(edits.order.visits.get(home, ()))
    for segment in played:
        if (ends := _drawn_ends(edits, segment)) is None:
            continue
        if segment.first in unused and not segment.reopened:
            unused.remove(segment.first)
            edits.set(segment.first, spanner, ends)
        elif is_played(spanner):
            edits.add(segment.first, spanner, ends)
    for visit in unused:
        edits.remove(visit, spanner)


def _drawn_ends(edits: Edits, segment: Segment[Element]) -> Attributes | None:
    """The attributes that place a segment, or None if it is not drawn."""
    name = name_of(segment.head.ref)
    if name in _NEEDS_BOTH_ENDS and not segment.is_whole:
        edits.findings += loss(edits.order, segment, f"a <{name}>")
        return None
    if name in _NOT_REOPENED and segment.reopened:
        return None
    ends = _ends(edits, segment, on_notes=name in _ON_NOTES)
    if ends is None and name in _SLURS and not segment.is_lone_half:  # one note is left, so it reaches to the barline
        return _ends(edits, segment, on_notes=False)
    return ends


def _ends(edits: Edits, segment: Segment[Element], *, on_notes: bool) -> Attributes | None:
    """The attributes of both ends, or None if nothing lies between them. A new end is on a note or at a barline."""
    spanner = segment.head.ref
    start, stop = _written_start(edits, segment), _written_stop(edits, segment)
    voice = voice_of(spanner, stop.note if start.note is None else start.note)
    if segment.reopened:
        start = _new_start(edits, segment, voice if on_notes else None)
    if segment.closed:
        stop = _new_stop(edits, segment, voice if on_notes else None)
    ends = start.attributes | stop.attributes
    if segment.is_whole:
        return ends
    if segment.first == segment.last:
        bar = edits.order.bars[segment.first]
        least = -_SHORTEST if name_of(spanner) == "octave" else _SHORTEST  # an octave line holds even for one note
        if stop.timestamp(edits, bar) - start.timestamp(edits, bar) < least:
            return None
    return ends | _SHAPE | {"staff": spanner.get("staff", voice[0])}


def _written_start(edits: Edits, segment: Segment[Element]) -> Anchor:
    spanner = segment.head.ref
    start = Anchor(note_named(edits, segment.head.first, spanner, "startid"), spanner.get("tstamp", "1"), {})
    if start.note is not None and not segment.reopened:
        start.attributes["startid"] = edits.copies.pinned(target(spanner, "startid"), segment.first)
    return start


def _written_stop(edits: Edits, segment: Segment[Element]) -> Anchor:
    spanner = segment.tail.ref
    stop = Anchor(note_named(edits, segment.tail.last, spanner, "endid"), last_beat(spanner), {})
    if stop.note is not None and not segment.closed:
        stop.attributes["endid"] = edits.copies.pinned(target(spanner, "endid"), segment.last)
    if stop.beat:
        stop.attributes["tstamp2"] = f"{segment.last - segment.first}m+{stop.beat}"
    return stop


def _new_start(edits: Edits, segment: Segment[Element], voice: Voice | None) -> Anchor:
    """The first note of a voice after the cut, or without one the start of the bar."""
    note = outer_note(edits, segment.first, voice, last=False) if voice else None
    beat = "0" if name_of(segment.head.ref) in _SLURS else "1"
    place = {"tstamp": beat} if note is None else edits.start_at(segment.first, note)
    return Anchor(note, beat, {**OTHER_STARTS, **place})


def _new_stop(edits: Edits, segment: Segment[Element], voice: Voice | None) -> Anchor:
    """The last note of a voice before the cut, or without one the barline."""
    note = outer_note(edits, segment.last, voice, last=True) if voice else None
    barlines = segment.last - segment.first
    if note is not None:
        return Anchor(note, "", {**OTHER_ENDS, **edits.end_at(segment.last, note, barlines)})
    beat = edits.beat(edits.order.bars[segment.last])
    return Anchor(None, beat, {**OTHER_ENDS, "tstamp2": f"{barlines}m+{beat}"})
