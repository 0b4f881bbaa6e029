"""Divide the notes and rests that last across the place where a bar is to be split. The notes are tied."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from fractions import Fraction
from itertools import count, pairwise

from lxml import etree

from playthrough.music.formats.musescore.anchors import spanners_of_kind
from playthrough.music.formats.musescore.bar_repeats import BAR_REPEATS
from playthrough.music.formats.musescore.durations import NOTE_VALUES, Clock, Event
from playthrough.music.formats.musescore.syntax import child, fraction, spelt, text_of, whole
from playthrough.music.formats.xml import Element

_VALUES = sorted(((length, name, dots) for (name, dots), length in NOTE_VALUES.items() if dots < 2), reverse=True)
_FINEST = min(length for length, _, _ in _VALUES)
_LENGTH = ("dots", "durationType", "duration")
_OF_A_HELD_CHORD = ("track", "visible", "small", "staffMove", "StemDirection", "noStem", "Note")
_OF_A_HELD_NOTE = ("track", "visible", "pitch", "tpc", "tpc2", "small", "head", "play", "fret", "string")


def text_element(tag: str, text: str | None) -> Element:
    element = etree.Element(tag)
    element.text, element.tail = text, "\n"
    return element


def set_way(location: Element, bars: int, time: Fraction) -> None:
    """Say how far the other end of a spanner is."""
    etree.strip_elements(location, "measures", "fractions")
    if bars:
        location.append(text_element("measures", str(bars)))
    if time:
        location.append(text_element("fractions", spelt(time)))


def can_divide(clock: Clock, bar: int, offsets: Sequence[Fraction]) -> bool:
    """Whether plain note values can fill each stretch, and no bar-repeat sign needs the whole bar."""
    sheet = clock.sheet
    if sheet.find("stretchN") or any(each.bar in (bar, bar + 1) for each in sheet.find(*BAR_REPEATS)):
        return False
    for staff in range(len(sheet.staves)):
        events = clock.events(staff, bar)
        if any(start < offset < stop for start, stop in _tuplets(events) for offset in offsets):
            return False
        edges = [edge for event in events.values() if len(own := _edges(event, offsets)) > 2 for edge in own]
        if any(edge % _FINEST for edge in edges):
            return False
    return True


def _tuplets(events: Mapping[Element, Event]) -> Iterator[tuple[Fraction, Fraction]]:
    """When each tuplet starts and stops; in version 2, each time as far as one of its notes."""
    opened: list[Fraction] = []
    starts: dict[str, Fraction] = {}
    for element, event in events.items():
        if element.tag == "Tuplet":
            opened.append(event.offset)
        elif element.tag == "endTuplet" and opened:
            yield opened.pop(), event.offset
        elif name := text_of(element, "Tuplet"):
            yield starts.setdefault(name, event.offset), event.end


def _edges(event: Event, offsets: Sequence[Fraction]) -> list[Fraction]:
    return [event.offset, *(offset for offset in offsets if event.offset < offset < event.end), event.end]


def divide_held(clock: Clock, offsets: Mapping[int, Sequence[Fraction]]) -> None:
    """`offsets` are the places in each bar. The tree is changed, and `clock` then no longer describes it."""
    sheet = clock.sheet
    held = [
        (element, edges)
        for bar, own in offsets.items()
        for staff in range(len(sheet.staves))
        for element, event in clock.events(staff, bar).items()
        if element.tag in ("Chord", "Rest") and len(edges := _edges(event, own)) > 2
    ]
    ties = _Ties(clock) if any(element.tag == "Chord" for element, _ in held) else None
    for element, edges in held:
        values = [value for start, stop in pairwise(edges) for value in _values(stop - start)]
        pieces = [element, *(_held_copy(element) for _ in values[1:])]
        for piece, (_, name, dots) in zip(pieces, values, strict=True):
            _set_value(piece, name, dots)
        for before, piece in pairwise(pieces):
            before.addnext(piece)
        if ties:
            ties.tie(pieces, [length for length, _, _ in values])


def _values(length: Fraction) -> Iterator[tuple[Fraction, str, int]]:
    """Note values that add up to a length, the longest first."""
    for value in _VALUES:
        while value[0] <= length and (length - value[0]) % _FINEST == 0:
            length -= value[0]
            yield value


def _set_value(element: Element, name: str, dots: int) -> None:
    old = child(element, "durationType")
    index = 0 if old is None else element.index(old)
    stale = list(element.iterchildren(*_LENGTH))
    element.insert(index, text_element("durationType", name))
    if dots:
        element.insert(index, text_element("dots", str(dots)))
    for each in stale:
        element.remove(each)


def _held_copy(element: Element) -> Element:
    held = deepcopy(element)
    _keep_only(held, (*_OF_A_HELD_CHORD, *_LENGTH))
    for note in held.iterchildren("Note"):
        _keep_only(note, _OF_A_HELD_NOTE)
    return held


def _keep_only(element: Element, tags: Sequence[str]) -> None:
    for each in [each for each in element if each.tag not in tags]:
        element.remove(each)


class _Ties:
    """Ties together the halves of divided notes."""

    def __init__(self, clock: Clock) -> None:
        self._flat = clock.sheet.flat
        self._leaving = {
            tie.start.element.getparent(): tie for tie in spanners_of_kind(clock.sheet, "Tie") if tie.start
        }
        names = [each.get("id", "") for each in clock.sheet.score.getroottree().iter("*")] if self._flat else []
        self._new_ids = count(1 + max((int(name) for name in names if name.isdecimal() and len(name) < 10), default=0))

    def tie(self, chords: Sequence[Element], lengths: Sequence[Fraction]) -> None:
        """Tie the pieces of a chord. A tie that left the whole now leaves the last piece."""
        for notes in zip(*(chord.findall("Note") for chord in chords), strict=True):
            self._move_leaving(notes[0], notes[-1], sum(lengths[:-1], Fraction(0)))
            for (first, second), length in zip(pairwise(notes), lengths, strict=False):
                start, stop = self._ends(length)
                first.insert(0, start)
                second.insert(0, stop)

    def _move_leaving(self, first: Element, last: Element, later: Fraction) -> None:
        tie = self._leaving.get(first)
        if not tie or not tie.start:
            return
        last.insert(0, tie.start.element)
        for end, path, shift in ((tie.start, "next/location", -later), (tie.stop, "prev/location", later)):
            if end and (location := end.element.find(path)) is not None:
                set_way(location, whole(child(location, "measures")), fraction(child(location, "fractions")) + shift)

    def _ends(self, length: Fraction) -> tuple[Element, Element]:
        if self._flat:
            name = str(next(self._new_ids))
            return etree.Element("Tie", id=name), etree.Element("endSpanner", id=name)
        start, stop = etree.Element("Spanner", type="Tie"), etree.Element("Spanner", type="Tie")
        etree.SubElement(start, "Tie")
        set_way(etree.SubElement(etree.SubElement(start, "next"), "location"), 0, length)
        set_way(etree.SubElement(etree.SubElement(stop, "prev"), "location"), 0, -length)
        return start, stop
