"""Slurs, hairpins, pedals and other spanners at a cut: each is closed, opened again or left out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from lxml import etree

from playthrough.music.cuts.ends import Ends
from playthrough.music.cuts.spanners import Segment, loss, segments
from playthrough.music.formats.musicxml.anchors import number_of, spanners
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.survey import IN_DIRECTIONS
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
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

# Any other spanner on notes, such as a glissando or a hammer-on, means nothing without both its own notes.
_CAN_BE_SHORTENED = frozenset({"slur", "wavy-line", "extend", *IN_DIRECTIONS})

Twins = Mapping[Element, Element]  # from the source's elements to those of a copy


class SpannerChange(NamedTuple):
    """A new end for a spanner in one bar, or the removal of its written ones."""

    action: Literal["reopen", "close", "remove"]
    ends: Ends[Element]

    def apply(self, bar: Element, twins: Twins) -> None:
        own_start, own_stop = (None if end is None else twins.get(end) for end in self.ends)
        if self.action == "reopen":
            _reopen(bar, self.ends, own_stop)
        elif self.action == "close":
            _close(bar, self.ends, own_start)
        else:
            discard(twins[self.ends.either])


class Spanners:
    """The changes to one part, for each visit that needs any."""

    def __init__(self, part: Part, order: PlayOrder) -> None:
        self._part, self._order = part, order
        self._changes: defaultdict[int, list[SpannerChange]] = defaultdict(list)
        self.findings: list[Finding] = []
        found = () if order.is_straight else spanners(part.bars, part.found, order.edges)
        for played in segments(order, found).values():
            for segment in played:
                if not segment.is_whole:
                    self._plan(segment)
        self.changes = {
            visit: tuple(sorted(own, key=lambda change: change.action != "reopen"))
            for visit, own in self._changes.items()
        }

    def _plan(self, segment: Segment[Ends[Element]]) -> None:
        head, tail = segment.head.ref, segment.tail.ref
        if head.either.tag not in _CAN_BE_SHORTENED or (segment.is_lone_half and not self._can_stand_alone(segment)):
            self._remove(segment)
            return
        if segment.reopened:
            self._changes[segment.first].append(SpannerChange("reopen", head))
        if segment.closed:
            self._changes[segment.last].append(SpannerChange("close", tail))

    def _can_stand_alone(self, half: Segment[Ends[Element]]) -> bool:
        """Whether half a spanner can be made a whole one within its bar. A stop does not say what kind it ends."""
        end = half.head.ref.either
        if end.tag in IN_DIRECTIONS:
            return half.head.has_start
        notes = _notes_like(self._part.bars[half.head.first], end)
        return child_holding(end) not in (notes[-1:] if half.head.has_start else notes[:1])

    def _remove(self, segment: Segment[Ends[Element]]) -> None:
        head, tail = segment.head.ref, segment.tail.ref
        if not segment.reopened:
            self._changes[segment.first].append(SpannerChange("remove", Ends(head.start, None)))
        if not segment.closed:
            self._changes[segment.last].append(SpannerChange("remove", Ends(None, tail.stop)))
        self.findings += loss(self._order, segment, f"a <{head.either.tag!s}>")


def _new_end(ends: Ends[Element], kind: Literal["start", "stop"]) -> Element:
    """A copy of one end, or for half a spanner an end that matches the other."""
    if (written := ends.start if kind == "start" else ends.stop) is not None:
        return copy_for_elsewhere(written)
    end = copy_for_elsewhere(ends.either)
    end.set("type", kind)
    return end


def _close(bar: Element, ends: Ends[Element], own_start: Element | None) -> None:
    """End a spanner with its bar. `own_start` is its start, if that stands in this bar."""
    stop = _new_end(ends, "stop")
    if stop.tag not in IN_DIRECTIONS:
        notes = _notes_like(bar, ends.either)
        if own_start is not None and stop.tag == "extend" and child_holding(own_start) in notes[-1:]:
            discard(own_start)
        elif notes:
            _attach(notes[-1], stop, number_of(ends.either), first=False)
        return
    children = placed(bar)
    if own_start is not None and timed(own_start)[0] > length_of(children) - INSTANT > 0:
        discard(own_start)  # it begins at the barline, so none of it is played
        return
    direction = direction_like(child_holding(ends.either), [stop])
    if children and (gap := length_of(children) - children[-1].end) > INSTANT:
        direction.insert(1, text_element("offset", f"{gap:.0f}"))
    direction.extend(() if ends.stop is None else _pedalling(ends.stop))
    add_at_end(bar, direction)


def _reopen(bar: Element, ends: Ends[Element], own_stop: Element | None) -> None:
    """Begin a spanner with its bar. `own_stop` is its stop, if that stands in this bar."""
    start = _new_end(ends, "start")
    if start.tag not in IN_DIRECTIONS:
        notes = _notes_like(bar, ends.either if ends.stop is None else ends.stop)
        if own_stop is not None and start.tag == "extend" and child_holding(own_stop) in notes[:1]:
            discard(own_stop)
        elif notes:
            _attach(notes[0], start, number_of(ends.either), first=True)
    elif own_stop is not None and timed(own_stop)[0] < INSTANT and child_holding(own_stop).find("offset") is None:
        discard(own_stop)  # it ended at the barline
    else:
        model = child_holding(ends.either)
        words = [copy_for_elsewhere(each) for each in model.iter("words") if start.tag in ("dashes", "bracket")]
        direction = direction_like(model, [*words, start])
        direction.extend(_pedalling(ends.either))
        add_at_start(bar, direction)


def _pedalling(end: Element) -> list[Element]:
    """The playback data that goes with one end of a pedal."""
    sounds = child_holding(end).iterchildren("sound") if end.tag == "pedal" else ()
    pedals = ({name: value for name, value in sound.items() if name.endswith("-pedal")} for sound in sounds)
    return [etree.Element("sound", each) for each in pedals if each]


def _notes_like(bar: Element, end: Element) -> Sequence[Element]:
    """The notes on which a spanner can hang: in the voice of its written end, or as near to that as the bar has."""
    model = child_holding(end)
    heads = [note for note in bar.iterchildren("note") if note.find("chord") is None]
    sounding = [note for note in heads if note.find("rest") is None]
    for tag in ("voice", "staff"):
        if alike := [note for note in sounding if note.findtext(tag) == model.findtext(tag)]:
            return alike
    return sounding or heads


def _attach(note: Element, end: Element, number: str, *, first: bool) -> None:
    if end.tag == "extend":
        if not any(lyric.get("number", "1") == number for lyric in note.iterchildren("lyric")):
            add_to_note(note, etree.Element("lyric", number=number)).append(end)
        return
    holder = notations_of(note)
    if end.tag == "wavy-line":
        ornaments = holder.find("ornaments")
        holder = etree.SubElement(holder, "ornaments") if ornaments is None else ornaments
    # Readers go by file order, so a start comes before the stop of its number, and a stop after the start.
    same = [index for index, each in enumerate(holder) if each.tag == end.tag]
    holder.insert(same[0] if first and same else len(holder), end)
