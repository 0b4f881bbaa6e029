"""Slurs that are written as `@slur` on their notes, at a cut."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree

from playthrough.music.cuts.spanners import Segment, Span, segments
from playthrough.music.formats.mei.anchors import outer_note, voice_of
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.syntax import make, staff_of
from playthrough.music.formats.xml import Element

_Slur = tuple[str, Element, Element]  # its number, its first note and its last
_SLURRED = etree.XPath("descendant::*[@slur]")
_SLUR_WORDS = re.compile(r'slur="([^"]*)"')


def mend_slur_attributes(edits: Edits) -> None:
    if not edits.cuts:
        return
    for played in segments(edits.order, _slur_attributes(edits)).values():
        for segment in played:
            _draw(edits, segment)


def _slur_attributes(edits: Edits) -> Iterator[Span[_Slur]]:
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


def _draw(edits: Edits, segment: Segment[_Slur]) -> None:
    """Give a segment its new ends. One with a single note loses its attributes, and becomes an element."""
    label, start, stop = segment.head.ref
    voice = voice_of(start, start)
    first = outer_note(edits, segment.first, voice, last=False) if segment.reopened else start
    last = outer_note(edits, segment.last, voice, last=True) if segment.closed else stop
    if first is not None and last is not None and (first is not last or segment.first != segment.last):
        if segment.reopened:
            edits.change(segment.first, first, partial(_respell, f"i{label}", is_kept=True))
        if segment.closed:
            edits.change(segment.last, last, partial(_respell, f"t{label}", is_kept=True))
    elif not segment.reopened:
        edits.change(segment.first, start, partial(_respell, f"i{label}", is_kept=False))
        _slur_to_barline(edits, segment, start)
    elif not segment.closed:
        edits.change(segment.last, stop, partial(_respell, f"t{label}", is_kept=False))
        _slur_to_barline(edits, segment, stop)


def _respell(end: str, note: Element, *, is_kept: bool) -> None:
    """Put one end of a slur, such as `i1`, on a note, or take it off. The note is then no middle one of that slur."""
    words = [word for word in note.attrib.pop("slur", "").split() if word not in (end, f"m{end[1:]}")]
    if is_kept:
        words.append(end)
    if words:
        note.set("slur", " ".join(words))


def _slur_to_barline(edits: Edits, segment: Segment[_Slur], note: Element) -> None:
    """Add a `<slur>` from a note to the barline at the cut. `@slur` needs two notes; an element can do with one."""
    barlines = segment.last - segment.first
    if segment.closed:
        barline = f"{barlines}m+{edits.beat(edits.order.bars[segment.last])}"
        ends = {**edits.start_at(segment.first, note), "tstamp2": barline}
    else:
        ends = {"tstamp": "0", **edits.end_at(segment.last, note, barlines)}
    edits.add(segment.first, make(note, "slur", {"staff": staff_of(note)}), ends)
