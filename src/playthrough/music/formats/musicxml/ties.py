"""Ties at a cut: each is joined to its other half, or removed."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache, cached_property
from typing import NamedTuple

from playthrough.music.cuts.ties import EdgeNote, Side, accidentals_due, ties_along
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
    Placed,
    add_to_note,
    length_of,
    number_in,
    placed,
    text_element,
    timed,
)
from playthrough.music.formats.musicxml.tie_ends import add_tie, has_tie, is_half_tie, remove_tie
from playthrough.music.formats.pitch import SEMITONES, key_signature
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

_ACCIDENTALS: dict[float, str] = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}


class TieChange(NamedTuple):
    """A note of the source that gains or loses one end of a tie."""

    note: Element
    kind: str  # start or stop
    is_tied: bool

    def apply(self, twin: Element, key: Element | None) -> None:
        """Change the note's copy; `key` is the signature at the start of its bar."""
        if self.is_tied:
            add_tie(twin, self.kind)
            return
        remove_tie(twin, self.kind)
        if self.kind == "stop":
            _show_accidental(twin, key)


def tie_changes(part: Part, order: PlayOrder) -> dict[int, tuple[TieChange, ...]]:
    """The changes to one part, for each visit that needs any."""
    if next(part.element.iter("tie", "tied"), None) is None:
        return {}
    edges = cache(lambda bar: _Edges(part.bars[bar]))
    changes: defaultdict[int, list[TieChange]] = defaultdict(list)
    joins = ties_along(order, lambda bar, side: edges(bar).tied[side], lambda bar, side: edges(bar).sounding(side))
    for visit, join in joins:
        for start, stop in join.joined:
            if not has_tie(start, "start"):
                changes[visit - 1].append(TieChange(start, "start", is_tied=True))
            if not has_tie(stop, "stop"):
                changes[visit].append(TieChange(stop, "stop", is_tied=True))
        for start in join.loose_out:
            changes[visit - 1].append(TieChange(start, "start", is_tied=False))
        for stop in join.loose_in:
            changes[visit].append(TieChange(stop, "stop", is_tied=False))
    return {visit: tuple(own) for visit, own in changes.items()}


def _show_accidental(note: Element, key: Element | None) -> None:
    """Print the accidental that a note had through its tie."""
    if (step := note.findtext("pitch/step")) is None or (bar := note.getparent()) is None:
        return
    fifths = 0 if key is None else int(number_in(key.findtext("fifths"), key))
    in_time = (each.element for each in sorted(placed(bar), key=lambda each: each.onset))
    notes = [note, *(each for each in in_time if each is not note and _place(each) == _place(note))]
    readings = [(int(_alter(each)), each.find("accidental") is not None) for each in notes]
    for index in accidentals_due(key_signature(fifths).get(step, 0), readings):
        if name := _ACCIDENTALS.get(_alter(notes[index])):
            add_to_note(notes[index], text_element("accidental", name))


def _place(note: Element) -> tuple[str | None, ...]:
    """The staff, and the line or space on it."""
    return note.findtext("staff"), note.findtext("pitch/step"), note.findtext("pitch/octave")


def _alter(note: Element) -> float:
    return number_in(note.findtext("pitch/alter"), note)


def _pitch(note: Element) -> Hashable:
    """In semitones, since a tie may join two spellings of one pitch."""
    for pitch in note.iterchildren("pitch"):
        parts = {each.tag: each.text for each in pitch}
        octave, alter = number_in(parts.get("octave"), pitch), number_in(parts.get("alter"), pitch)
        return 12 * octave + SEMITONES.get(parts.get("step") or "", 0) + alter
    return note.findtext("unpitched/display-step"), note.findtext("unpitched/display-octave")


def _edge_note(note: Element) -> EdgeNote[Element]:
    """A voice may move between the staves of its part, so those count as one."""
    return EdgeNote(_pitch(note), None, note.findtext("voice"), note)


class _Edges:
    """The notes of one bar that a tie joins, or could join, to the bars around it."""

    def __init__(self, bar: Element) -> None:
        self._bar = bar
        self.tied: dict[Side, list[EdgeNote[Element]]] = {"first": [], "last": []}
        if next(bar.iter("tie", "tied"), None) is not None:
            self._find_loose_ends()

    @cached_property
    def _notes(self) -> list[Placed]:
        return [each for each in placed(self._bar) if each.element.tag == "note"]

    def sounding(self, side: Side) -> list[EdgeNote[Element]]:
        moment = INSTANT if side == "first" else length_of(self._notes) - INSTANT
        return [
            _edge_note(note) for note, onset, end in self._notes if onset < moment < end and note.find("rest") is None
        ]

    def _find_loose_ends(self) -> None:
        waiting: defaultdict[Hashable, list[Element]] = defaultdict(list)
        for note in self._tied_notes():
            kinds, open_ties = _kinds(note), waiting[_pitch(note)]
            if "stop" in kinds:
                if open_ties:
                    open_ties.pop()
                else:
                    self.tied["first"].append(_edge_note(note))
            if "start" in kinds:
                open_ties.append(note)
        self.tied["last"] = [_edge_note(note) for notes in waiting.values() for note in notes]

    def _tied_notes(self) -> list[Element]:
        """In order of time, which is that of the file unless a second voice goes back."""
        tied = {each.getparent() for each in self._bar.iter("tie")}
        tied.update(note for each in self._bar.iter("tied") for note in each.iterancestors("note"))
        if next(self._bar.iterchildren("backup"), None) is None:
            return [note for note in self._bar.iterchildren("note") if note in tied]
        in_time = sorted((each for each in self._notes if each.element in tied), key=lambda each: each.onset)
        return [each.element for each in in_time]


def _kinds(note: Element) -> set[str | None]:
    """The ends of ties that a note has. A half tie that does not say which it is goes by its place in the bar."""
    if is_half_tie(note):
        return {each.get("type") for each in note.iter("tie")} or {"stop" if timed(note)[0] < INSTANT else "start"}
    return {each.get("type") for each in note.iter("tie", "tied")}
