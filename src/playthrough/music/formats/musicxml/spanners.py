"""Close and reopen the slurs, hairpins and other lines that a cut crosses."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.spanners import Span, crossings
from playthrough.music.formats.musicxml.survey import IN_DIRECTIONS, ON_NOTES, Found, Survey
from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
    add_at_end,
    add_at_start,
    add_to_note,
    child_holding,
    copy_for_elsewhere,
    direction_like,
    discard,
    length_of,
    notations_of,
    placed,
    text_element,
    timed,
)
from playthrough.music.formats.xml import Element

LINE_TAGS = (*ON_NOTES, *IN_DIRECTIONS)
_STOPS = frozenset({"stop", "discontinue"})
_NEITHER = frozenset({"continue", "change", None})


class Line(NamedTuple):
    start: Element
    stop: Element


def _number(element: Element) -> str:
    holder = element.getparent() if element.tag == "extend" else element
    return "1" if holder is None else holder.get("number", "1")


def _voice(element: Element) -> str | None:
    return child_holding(element).findtext("voice")


class Lines:
    """The lines of one part that cross a barline."""

    def __init__(self, found: Survey, cuts: Collection[Cut]) -> None:
        self.stray_stops: dict[tuple[int, object, str], Element] = {}
        self.crossings = crossings(cuts, (span for tag in LINE_TAGS if cuts for span in self._pair(tag, found[tag])))

    def _pair(self, tag: str, elements: Found) -> Iterator[Span[Line]]:
        """Voices follow one another in the file, so within a bar a stop may come before its start."""
        waiting: dict[str, Found] = {}
        strays, is_extend = self.stray_stops, tag == "extend"
        for bar, element in elements:
            if (kind := element.get("type")) in _NEITHER:
                continue
            number = _number(element) if is_extend else element.get("number", "1")
            starts = waiting.get(number)
            if kind not in _STOPS:
                if strays and (stop := strays.get((bar, tag, number))) is not None and _precedes(element, stop):
                    del strays[bar, tag, number]
                elif starts:
                    waiting[number] = [starts[-1], (bar, element)]
                else:
                    waiting[number] = [(bar, element)]
            elif not starts:
                strays[bar, tag, number] = element
            else:
                first, start = starts.pop() if len(starts) == 1 else _closed_by(element, bar, starts)
                if first < bar:
                    yield Span(first, bar, Line(start, element))

    def leave(self, bar: Element, cut: Cut, twins: Mapping[Element, Element]) -> None:
        """`twins` leads from the source's elements to those of this copy."""
        for _, _, line, *_ in self.crossings[cut].closed:
            # A stop without a start, as in a second ending, is the other end of this line.
            if (cut.entered, line.start.tag, _number(line.start)) not in self.stray_stops:
                _close(bar, line, twins.get(line.start))

    def enter(self, bar: Element, cut: Cut, twins: Mapping[Element, Element]) -> None:
        for _, _, line, *_ in self.crossings[cut].reopened:
            _reopen(bar, line, twins.get(line.stop))


def _precedes(start: Element, stop: Element) -> bool:
    return _voice(start) != _voice(stop) and timed(start)[0] <= timed(stop)[0]


def _closed_by(stop: Element, bar: int, starts: Found) -> tuple[int, Element]:
    """Of two open lines with one number, the older ends here only if the newer has not yet begun."""
    newer_bar, newer = starts[-1]
    if newer_bar == bar and timed(stop)[0] <= timed(newer)[0] and starts[0][0] >= bar - 16:
        return starts.pop(0)
    closed = starts.pop()
    if starts[0][0] < bar and _voice(starts[0][1]) == _voice(newer):
        starts.clear()  # the older one was never closed
    return closed


def _close(bar: Element, line: Line, own_start: Element | None) -> None:
    stop = copy_for_elsewhere(line.stop)
    if stop.tag in ON_NOTES:
        notes = _notes_like(bar, line.start)
        begins = None if own_start is None else child_holding(own_start)
        if own_start is not None and stop.tag == "extend" and begins in notes[-1:]:
            discard(own_start)
        elif notes:
            _attach(notes[-1], stop, line, first=False)
        return
    children = placed(bar)
    if own_start is not None and timed(own_start)[0] > length_of(children) - INSTANT > 0:
        discard(own_start)  # it begins at the barline, so none of it is played
        return
    direction = direction_like(child_holding(line.start), [stop])
    if children and (gap := length_of(children) - children[-1].end) > INSTANT:
        direction.insert(1, text_element("offset", f"{gap:.0f}"))
    direction.extend(_pedalling(line.stop))
    add_at_end(bar, direction)


def _reopen(bar: Element, line: Line, own_stop: Element | None) -> None:
    start = copy_for_elsewhere(line.start)
    if start.tag in ON_NOTES:
        notes = _notes_like(bar, line.stop)
        if own_stop is not None and start.tag == "extend" and child_holding(own_stop) in notes[:1]:
            discard(own_stop)
        elif notes:
            _attach(notes[0], start, line, first=True)
    elif own_stop is not None and timed(own_stop)[0] < INSTANT and child_holding(own_stop).find("offset") is None:
        discard(own_stop)  # it ended at the barline
    else:
        model = child_holding(line.start)
        words = [copy_for_elsewhere(each) for each in model.iter("words") if start.tag in ("dashes", "bracket")]
        direction = direction_like(model, [*words, start])
        direction.extend(_pedalling(line.start))
        add_at_start(bar, direction)


def _pedalling(end: Element) -> list[Element]:
    """The playback data that goes with one end of a pedal line."""
    sounds = child_holding(end).iterchildren("sound") if end.tag == "pedal" else ()
    pedals = ({name: value for name, value in sound.items() if name.endswith("-pedal")} for sound in sounds)
    return [etree.Element("sound", each) for each in pedals if each]


def _notes_like(bar: Element, end: Element) -> Sequence[Element]:
    """The notes on which a line can hang: in the voice of its written end, or as near to that as the bar has."""
    model = child_holding(end)
    heads = [note for note in bar.iterchildren("note") if note.find("chord") is None]
    sounding = [note for note in heads if note.find("rest") is None]
    for tag in ("voice", "staff"):
        if alike := [note for note in sounding if note.findtext(tag) == model.findtext(tag)]:
            return alike
    return sounding or heads


def _attach(note: Element, end: Element, line: Line, *, first: bool) -> None:
    if end.tag == "extend":
        if not any(lyric.get("number", "1") == _number(line.start) for lyric in note.iterchildren("lyric")):
            add_to_note(note, etree.Element("lyric", number=_number(line.start))).append(end)
        return
    holder = notations_of(note)
    if end.tag == "wavy-line":
        ornaments = holder.find("ornaments")
        holder = etree.SubElement(holder, "ornaments") if ornaments is None else ornaments
    # Readers go by file order, so a start comes before the stop of its number, and a stop after the start.
    same = [index for index, each in enumerate(holder) if each.tag == end.tag]
    holder.insert(same[0] if first and same else len(holder), end)
