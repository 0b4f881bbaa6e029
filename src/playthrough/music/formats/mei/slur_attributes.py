"""Slurs that are written as `@slur` on their notes, at a cut."""

import re
from functools import partial
from typing import NamedTuple

from lxml import etree

from playthrough.music.cuts.ends import Ends, Pairing, kept_ends
from playthrough.music.cuts.spanners import Segment, Span, segments
from playthrough.music.formats.mei.anchors import outer_note, voice_of
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.syntax import make, staff_of
from playthrough.music.formats.xml import Element

_SLURRED = etree.XPath("descendant::*[@slur]")
_SLUR_WORDS = re.compile(r'slur="([^"]*)"')


class _End(NamedTuple):
    """One end of a slur that is written as an attribute of a note."""

    note: Element
    label: str  # the number after the letter


def mend_slur_attributes(edits: Edits) -> None:
    if not edits.cuts:
        return
    for played in segments(edits.order, _slur_attributes(edits)).values():
        for segment in played:
            _draw(edits, segment)


def _slur_attributes(edits: Edits) -> list[Span[Ends[_End]]]:
    """The slurs that are written as `@slur`: `i1` on the first note and `t1` on the last."""
    pairing: Pairing[_End] = Pairing()
    for bar, text in enumerate(edits.texts):
        for note in _SLURRED(edits.layout.bars[bar].measure) if _slurs_leave(text) else ():
            for word in sorted(note.get("slur", "").split(), reverse=True):  # a slur ends before the next begins
                end = _End(note, word[1:])
                kind = staff_of(note), end.label
                if word[0] == "i":
                    pairing.abandon(kind)  # a number serves one slur at a time
                    pairing.start(bar, kind, end)
                elif word[0] == "t":
                    pairing.stop(bar, kind, end)
    return pairing.spans()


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


def _draw(edits: Edits, segment: Segment[Ends[_End]]) -> None:
    """Give a segment its new ends. One with a single note loses its attribute, and becomes an element."""
    model, label = segment.head.ref.either
    voice = voice_of(model, model)
    start, stop = kept_ends(segment)
    first = start.note if start else outer_note(edits, segment.first, voice, last=False)
    last = stop.note if stop else outer_note(edits, segment.last, voice, last=True)
    if first is not None and last is not None and (first is not last or segment.first != segment.last):
        if segment.reopened:
            edits.change(segment.first, first, partial(_respell, f"i{label}", is_kept=True))
        if segment.closed:
            edits.change(segment.last, last, partial(_respell, f"t{label}", is_kept=True))
    elif remaining := start or stop:
        visit, letter = (segment.first, "i") if start else (segment.last, "t")
        edits.change(visit, remaining.note, partial(_respell, letter + label, is_kept=False))
        if not segment.is_lone_half:
            _slur_to_barline(edits, segment, remaining.note)


def _respell(end: str, note: Element, *, is_kept: bool) -> None:
    """Put one end of a slur, such as `i1`, on a note, or take it off. The note is then no middle one of that slur."""
    words = [word for word in note.attrib.pop("slur", "").split() if word not in (end, f"m{end[1:]}")]
    if is_kept:
        words.append(end)
    if words:
        note.set("slur", " ".join(words))


def _slur_to_barline(edits: Edits, segment: Segment[Ends[_End]], note: Element) -> None:
    """Add a `<slur>` from a note to the barline at the cut. `@slur` needs two notes; an element can do with one."""
    barlines = segment.last - segment.first
    if segment.closed:
        barline = f"{barlines}m+{edits.beat(edits.order.bars[segment.last])}"
        ends = {**edits.start_at(segment.first, note), "tstamp2": barline}
    else:
        ends = {"tstamp": "0", **edits.end_at(segment.last, note, barlines)}
    edits.add(segment.first, make(note, "slur", {"staff": staff_of(note)}), ends)
