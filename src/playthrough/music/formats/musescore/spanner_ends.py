"""Ties, slurs, endings and other lines: pair each start with its stop.

Version 2 gives both an id. Later versions give each a `<Spanner>` that holds the way to the other.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import child, fraction, whole
from playthrough.music.formats.xml import Element

_VERSION_2_KINDS = (
    *("Tie", "Slur", "HairPin", "Ottava", "Pedal", "Trill", "TextLine", "Glissando", "NoteLine"),
    *("LetRing", "PalmMute", "Vibrato"),
)


class Line(NamedTuple):
    """A damaged file may lack one end. `body` says how the line looks; only a version 2 slur keeps it apart."""

    kind: str
    start: Found | None
    stop: Found | None
    body: Found | None

    @property
    def pieces(self) -> list[Found]:
        return [each for each in dict.fromkeys((self.start, self.stop, self.body)) if each]


def lines_of_kind(sheet: Sheet, kind: str) -> list[Line]:
    if sheet.flat:
        return [line for line in _paired_by_id(sheet.find(kind, "endSpanner")) if line.kind == kind]
    return list(_paired_by_way(each for each in sheet.find("Spanner") if each.element.get("type") == kind))


def lines_over_barlines(sheet: Sheet, wanted: Callable[[int, int], bool]) -> list[Line]:
    """The lines other than endings from one bar into another, where `wanted` accepts the two bars."""
    if sheet.flat:
        lines = _paired_by_id(sheet.find(*_VERSION_2_KINDS, "endSpanner"))
        return [line for line in lines if line.start and line.stop and wanted(line.start.bar, line.stop.bar)]
    ends = []
    for staff, bar, measures in sheet.find("measures"):
        other = bar + whole(measures)
        if wanted(min(bar, other), max(bar, other)):
            way, spanner = islice(measures.iterancestors(), 1, 3)
            if way.tag in ("next", "prev") and spanner.tag == "Spanner" and spanner.get("type") != "Volta":
                ends.append(Found(staff, bar, spanner))
    return list(_paired_by_way(dict.fromkeys(ends)))


def _paired_by_id(ends: Iterable[Found]) -> Iterator[Line]:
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
        yield Line(str(body.element.tag), starts.get(name, body), stops.get(name), body)


def _paired_by_way(ends: Iterable[Found]) -> Iterator[Line]:
    """Lines that go the same way between the same two bars have their starts and stops in the same order."""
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
            yield Line(kind, found, None, found)
    for kind, start, key in starts:
        yield Line(kind, start, stops[key].popleft() if stops[key] else None, start)
    for waiting in stops.values():
        yield from (Line(stop.element.get("type", ""), None, stop, None) for stop in waiting)


def _way(holder: Element, sign: int) -> tuple[int, ...]:
    steps = {each.tag: each for location in holder.iterchildren("location") for each in location}
    time = fraction(steps.get("fractions"))
    counts = [whole(steps.get(tag)) for tag in ("staves", "measures", "voices", "notes")]
    return *(sign * each for each in (*counts, time.numerator)), time.denominator


def look_of(line: Line) -> Element | None:
    """The `<HairPin>`, `<Volta>` or other element with the line's properties."""
    if line.body is None:
        return None
    element = line.body.element
    return next((each for each in element if each.tag == line.kind), None) if element.tag == "Spanner" else element
