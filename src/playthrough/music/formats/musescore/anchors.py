"""The two ends of a tie, slur, ending or other spanner: how each version pairs them, and how it writes them.

Version 2 gives both an id. Later versions give each a `<Spanner>` that holds the way to the other.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from html import escape
from itertools import islice
from typing import NamedTuple

from lxml import etree

from playthrough.music.formats.musescore.durations import Event
from playthrough.music.formats.musescore.edits import Edit, Edits, anew, markup_of
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import ZERO, child, fraction, spelt, whole
from playthrough.music.formats.xml import Element

_VOLTA_ENDS = etree.XPath("Measure/voice/Spanner[@type='Volta']")
_VERSION_2_KINDS = (
    *("Tie", "Slur", "HairPin", "Ottava", "Pedal", "Trill", "TextLine", "Glissando", "NoteLine"),
    *("LetRing", "PalmMute", "Vibrato"),
)


class Spanner(NamedTuple):
    """A damaged file may lack one end. `body` says how the spanner looks; only a version 2 slur keeps it apart."""

    kind: str
    start: Found | None
    stop: Found | None
    body: Found | None

    @property
    def pieces(self) -> list[Found]:
        return [each for each in dict.fromkeys((self.start, self.stop, self.body)) if each]


def spanners_of_kind(sheet: Sheet, kind: str) -> list[Spanner]:
    if sheet.flat:
        return [spanner for spanner in _paired_by_id(sheet.find(kind, "endSpanner")) if spanner.kind == kind]
    if kind == "Volta":  # every unfolding asks for these, which stand among hundreds of slurs and ties
        return list(_paired_by_way(sheet.in_voices(_VOLTA_ENDS))) if sheet.has("Volta", "measures") else []
    return list(_paired_by_way(sheet.find_where("Spanner", lambda each: each.get("type") == kind)))


def spanners_over_barlines(sheet: Sheet, wanted: Callable[[int, int], bool]) -> list[Spanner]:
    """The spanners other than endings from one bar into another, where `wanted` accepts the two bars."""
    if sheet.flat:
        spanners = _paired_by_id(sheet.find(*_VERSION_2_KINDS, "endSpanner"))
        return [
            spanner
            for spanner in spanners
            if spanner.start and spanner.stop and wanted(spanner.start.bar, spanner.stop.bar)
        ]
    if not (ways := sheet.find_many("measures")):
        return []
    ends = []
    for staff, bar, measures in ways:
        other = bar + whole(measures)
        if wanted(min(bar, other), max(bar, other)):
            way, spanner = islice(measures.iterancestors(), 1, 3)
            if way.tag in ("next", "prev") and spanner.tag == "Spanner" and spanner.get("type") != "Volta":
                ends.append(Found(staff, bar, spanner))
    return list(_paired_by_way(dict.fromkeys(ends)))


def half_slurs(sheet: Sheet) -> list[Spanner]:
    """The slurs of newer files that are drawn from a barline or to one. Each has both its ends, on chords."""
    starts = [
        Found(staff, bar, spanner)
        for staff, bar, direction in sheet.find("partialSpannerDirection")
        for spanner in islice(direction.iterancestors(), 1, 2)
        if spanner.tag == "Spanner" and spanner.get("type") == "Slur"
    ]
    if not starts:
        return []
    halves = {start.element for start in starts}
    return [slur for slur in spanners_of_kind(sheet, "Slur") if slur.start and slur.start.element in halves]


def _paired_by_id(ends: Iterable[Found]) -> Iterator[Spanner]:
    starts: dict[str | None, Found] = {}
    stops: dict[str | None, Found] = {}
    bodies: dict[str | None, Found] = {}
    for found in ends:
        element = found.element
        name, role = element.get("id") or element.get("number"), element.get("type")
        if element.tag == "endSpanner" or role == "stop":
            stops[name] = found
        else:
            (starts if role == "start" else bodies)[name] = found
    for name, body in bodies.items():
        yield Spanner(str(body.element.tag), starts.get(name, body), stops.get(name), body)


def _paired_by_way(ends: Iterable[Found]) -> Iterator[Spanner]:
    """Spanners that go the same way between the same two bars have their starts and stops in the same order."""
    starts = []
    stops: defaultdict[object, deque[Found]] = defaultdict(deque)
    for found in ends:
        kind = found.element.get("type", "")
        if (way := child(found.element, "next")) is not None:
            staves, bars, *rest = _way(way, 1)
            starts.append((kind, found, (kind, found.staff + staves, found.bar + bars, staves, bars, *rest)))
        elif (way := child(found.element, "prev")) is not None:
            stops[kind, found.staff, found.bar, *_way(way, -1)].append(found)
        else:
            yield Spanner(kind, found, None, found)
    for kind, start, key in starts:
        yield Spanner(kind, start, stops[key].popleft() if stops[key] else None, start)
    for waiting in stops.values():
        yield from (Spanner(stop.element.get("type", ""), None, stop, None) for stop in waiting)


def _way(holder: Element, sign: int) -> tuple[int, ...]:
    steps = {each.tag: each for location in holder if location.tag == "location" for each in location}
    time = fraction(steps.get("fractions"))
    counts = [whole(steps.get(tag)) for tag in ("staves", "measures", "voices", "notes")]
    return *(sign * each for each in (*counts, time.numerator)), time.denominator


def look_of(spanner: Spanner) -> Element | None:
    """The `<HairPin>`, `<Volta>` or other element with the spanner's properties."""
    if spanner.body is None:
        return None
    element = spanner.body.element
    return next((each for each in element if each.tag == spanner.kind), None) if element.tag == "Spanner" else element


class Anchor(NamedTuple):
    """An end stands `before` an element, `into` a note or chord, or `first` or `last` in its bar."""

    staff: int
    visit: int
    event: Event
    edit: Edit
    note: int = 0  # counted from the bottom of its chord

    @property
    def moment(self) -> tuple[int, Fraction, int]:
        grace = self.event.grace
        return self.visit, self.event.offset, 1_000 if grace is None else grace


def pitch_of(note: Element | None) -> int:
    return 0 if note is None else whole(child(note, "pitch"))


def in_place(edits: Edits, found: Found, visit: int) -> Anchor:
    """Where an end stands in the source."""
    index = _place_in_chord(found.element.getparent())
    return Anchor(found.staff, visit, edits.clock.event(found), Edit("before", found.element), index)


def on_note(edits: Edits, note: Found, visit: int) -> Anchor:
    return Anchor(note.staff, visit, edits.clock.event(note), Edit("top", note.element), _place_in_chord(note.element))


def _place_in_chord(note: Element | None) -> int:
    if note is None or note.tag != "Note" or (chord := note.getparent()) is None:
        return 0
    return sorted(chord.iterchildren("Note"), key=pitch_of).index(note)


def at_barline(edits: Edits, staff: int, visit: int, *, closing: bool) -> Anchor:
    offset = edits.sheet.length(edits.order.bars[visit]) if closing else ZERO
    return Anchor(staff, visit, Event(0, offset, offset), Edit("last" if closing else "first"))


def on_outer_chord(edits: Edits, near: Found, visit: int, *, closing: bool) -> Anchor | None:
    """The first or last chord of a bar, if possible in the voice of `near`."""
    events = edits.clock.events(near.staff, edits.order.bars[visit])
    chords = [(each, event) for each, event in events.items() if each.tag == "Chord" and event.grace is None]
    for voice in (edits.clock.event(near).voice, 0):
        if own := [pair for pair in chords if pair[1].voice == voice]:
            chord, event = own[-1 if closing else 0]
            return Anchor(near.staff, visit, event, Edit("into", chord))
    return None


def draw(edits: Edits, ids: Ids, spanner: Spanner, start: Anchor, stop: Anchor) -> None:
    """Write a spanner between two anchors. One that starts at a cut is new, without the old id and shape."""
    if (look := look_of(spanner)) is None:
        return
    if look.tag == "PartialTie":
        body = "<Tie/>"
    elif start.edit.action == "before" and child(look, "partialSpannerDirection") is None:
        body = markup_of(look)
    else:
        body = anew(look, "Segment", "SlurSegment", "partialSpannerDirection")
    if not edits.sheet.flat:
        opening = f'<Spanner type="{escape(spanner.kind)}">'
        _put(edits, start, f"{opening}{body}<next>{_location(start, stop)}</next></Spanner>")
        _put(edits, stop, f"{opening}<prev>{_location(stop, start)}</prev></Spanner>")
        return
    name = ids.number(look.get("id"))
    closing_name = ids.carried(name, start.visit, stop.visit)
    if spanner.kind != "Slur":
        _put(edits, start, body)
        _put(edits, stop, f'<endSpanner id="{closing_name}"/>')
    elif (chord := start.edit.target) is not None:
        chord = chord if start.edit.action == "into" else chord.getparent()
        edits.once(start.staff, start.visit, Edit("before", chord, body))
        _put(edits, start, f'<Slur type="start" id="{name}"/>')
        _put(edits, stop, f'<Slur type="stop" id="{closing_name}"/>')


def _put(edits: Edits, anchor: Anchor, markup: str) -> None:
    if anchor.edit.action == "last":
        edits.at_end(anchor.staff, anchor.visit, markup)
    else:
        edits.once(anchor.staff, anchor.visit, anchor.edit._replace(markup=markup))


def _location(here: Anchor, there: Anchor) -> str:
    time = there.event.offset - here.event.offset
    steps = {
        "staves": there.staff - here.staff or None,
        "voices": there.event.voice - here.event.voice or None,
        "measures": there.visit - here.visit or None,
        "fractions": spelt(time) if time else None,
        "grace": there.event.grace,  # the only one that is not a difference
        "notes": there.note - here.note or None,
    }
    inner = "".join(f"<{tag}>{step}</{tag}>" for tag, step in steps.items() if step is not None)
    return f"<location>{inner}</location>"
