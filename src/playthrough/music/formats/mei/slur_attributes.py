"""Slurs that are written as `@slur` on their notes, at a cut."""

import re
from collections.abc import Iterator

from lxml import etree

from playthrough.music.cuts.spanners import Span
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.spanner_ends import Stretch, outer_note, severed, voice_of
from playthrough.music.formats.mei.syntax import make, staff_of
from playthrough.music.formats.xml import Element

_SLURRED = etree.XPath("descendant::*[@slur]")
_SLUR_WORDS = re.compile(r'slur="([^"]*)"')


def mend_slur_attributes(edits: Edits) -> None:
    if not edits.cuts:
        return
    for slur, stretches in severed(edits, list(_slur_attributes(edits))):
        _lay_attributes(edits, slur, stretches)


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
    staff, layer = voice_of(start, start)

    def mark(visit: int, event: Element, gone: str, added: str) -> None:
        def change(copy: Element) -> None:
            words = [word for word in copy.attrib.pop("slur", "").split() if word not in (gone, f"m{label}")]
            if text := " ".join([*words, added]).strip():
                copy.set("slur", text)

        edits.change(visit, event, change)

    for stretch in stretches:
        first = outer_note(edits, stretch.first, staff, layer, last=False) if stretch.reopened else start
        last = outer_note(edits, stretch.last, staff, layer, last=True) if stretch.closed else end
        is_drawn = first is not None and last is not None and (first is not last or stretch.first != stretch.last)
        for visit, event, letter, is_new in (
            (stretch.first, first, "i", stretch.reopened),
            (stretch.last, last, "t", stretch.closed),
        ):
            if event is not None and is_new == is_drawn:
                mark(visit, event, letter + label, letter + label if is_new else "")
        if not is_drawn and stretch.reopened != stretch.closed:
            _slur_to_barline(edits, stretch, start if stretch.closed else end)


def _slur_to_barline(edits: Edits, stretch: Stretch, note: Element) -> None:
    """`@slur` needs two notes; an element can do with one."""
    barlines = stretch.last - stretch.first
    if stretch.closed:
        barline = f"{barlines}m+{edits.beat(edits.order.bars[stretch.last])}"
        ends = {**edits.start_at(stretch.first, note), "tstamp2": barline}
    else:
        ends = {"tstamp": "0", **edits.end_at(stretch.last, note, barlines)}
    edits.add(stretch.first, make(note, "slur", {"staff": staff_of(note)}), ends)
