"""Join the ties that meet across a cut, and remove those that would dangle."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
    Placed,
    add_to_note,
    discard,
    length_of,
    notations_of,
    number_in,
    placed,
    text_element,
)
from playthrough.music.formats.xml import Element

Pitch = tuple[str | None, float, str | None]
_FIFTHS = tuple("FCGDAEB")
_ACCIDENTALS: dict[float, str] = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}


def add_tie(note: Element, kind: str) -> None:
    """See to it that the note has both the sound and the drawing of a tie."""
    if _is_half_tie(note):
        discard(next(each for each in note.iter("tied") if each.get("type") != kind))
    if note.find(f"tie[@type='{kind}']") is None and note.find("cue") is None:
        add_to_note(note, etree.Element("tie", type=kind))
    if note.find(f"notations/tied[@type='{kind}']") is None:
        notations = notations_of(note)
        notations.insert(0 if kind == "stop" else len(notations), etree.Element("tied", type=kind))


def remove_tie(note: Element, kind: str) -> None:
    both = _is_half_tie(note)
    for each in list(note.iter("tie", "tied")):
        if both or each.get("type") == kind:
            discard(each)


def show_accidental(note: Element, key: Element | None) -> None:
    """A note that is no longer tied in must show the accidental that it had from the bar before."""
    step, alter, _ = _pitch(note)
    fifths = 0 if key is None else int(number_in(key.findtext("fifths"), key))
    if step not in _FIFTHS or note.find("pitch") is None or note.find("accidental") is not None:
        return
    if alter != (fifths + 6 - _FIFTHS.index(step)) // 7 and alter in _ACCIDENTALS:
        add_to_note(note, text_element("accidental", _ACCIDENTALS[alter]))


def _is_half_tie(note: Element) -> bool:
    """A tie that hangs from one note is drawn as a start and then a stop."""
    return [each.get("type") for each in note.iter("tied")] == ["start", "stop"] and len(note.findall("tie")) < 2


def _pitch(note: Element) -> Pitch:
    for pitch in note.iterchildren("pitch"):
        return pitch.findtext("step"), number_in(pitch.findtext("alter"), pitch), pitch.findtext("octave")
    return note.findtext("unpitched/display-step"), 0.0, note.findtext("unpitched/display-octave")


class Edges:
    """The notes of one bar that a tie joins, or could join, to the bars around it."""

    def __init__(self, bar: Element) -> None:
        self.bar = bar
        self.tied_in: list[Element] = []
        self.tied_out: list[Element] = []
        if next(bar.iter("tie", "tied"), None) is not None:
            self._find_loose_ends()

    @cached_property
    def notes(self) -> list[Placed]:
        return [each for each in placed(self.bar) if each.element.tag == "note"]

    def first_notes(self) -> list[Element]:
        return [note for note, onset, end in self.notes if onset < INSTANT < end and note.find("rest") is None]

    def last_notes(self) -> list[Element]:
        length = length_of(self.notes)
        return [note for note, onset, end in self.notes if onset < length - INSTANT < end and note.find("rest") is None]

    def _find_loose_ends(self) -> None:
        waiting: defaultdict[Pitch, list[Element]] = defaultdict(list)
        for note, onset, _ in sorted(self.notes, key=lambda each: each.onset):
            if not (kinds := {each.get("type") for each in note.iter("tie", "tied")}):
                continue
            if _is_half_tie(note):
                kinds = {each.get("type") for each in note.iter("tie")} or {"stop" if onset < INSTANT else "start"}
            open_ties = waiting[_pitch(note)]
            if "stop" in kinds:
                if open_ties:
                    open_ties.pop()
                else:
                    self.tied_in.append(note)
            if "start" in kinds:
                open_ties.append(note)
        self.tied_out = [note for notes in waiting.values() for note in notes]


class TieEnds(NamedTuple):
    """The notes on one side of a cut whose ties join, and those whose ties go."""

    kind: str
    joined: list[Element]
    loose: list[Element]

    def apply(self, twins: Mapping[Element, Element]) -> None:
        for note in self.joined:
            add_tie(twins[note], self.kind)
        for note in self.loose:
            remove_tie(twins[note], self.kind)


def ties_at(bars: Sequence[Element], left: int | None, entered: int | None) -> tuple[TieEnds, TieEnds]:
    def edges(bar: int | None, step: int = 0) -> Edges:
        return Edges(bars[bar + step] if bar is not None and 0 <= bar + step < len(bars) else etree.Element("measure"))

    leaving, arriving = edges(left), edges(entered)
    starts, stops = list(leaving.tied_out), list(arriving.tied_in)
    pairs = _paired(starts, stops)
    # A tie that has no partner as written can only be meant for this cut.
    if starts:
        free = [note for note in arriving.first_notes() if note not in arriving.tied_in]
        pairs += _paired(_unanswered(starts, edges(left, 1).tied_in), free)
    if stops:
        free = [note for note in leaving.last_notes() if note not in leaving.tied_out]
        pairs += _paired(free, _unanswered(stops, edges(entered, -1).tied_out))
    firsts, seconds = [first for first, _ in pairs], [second for _, second in pairs]
    return (
        TieEnds("start", firsts, [note for note in starts if note not in firsts]),
        TieEnds("stop", seconds, [note for note in stops if note not in seconds]),
    )


def _unanswered(notes: Iterable[Element], partners: Iterable[Element]) -> list[Element]:
    answered = {_pitch(note) for note in partners}
    return [note for note in notes if _pitch(note) not in answered]


def _paired(starts: list[Element], stops: list[Element]) -> list[tuple[Element, Element]]:
    """Pairs of one pitch, in one voice if possible. They are taken out of both lists."""
    pairs = []
    for same_voice in (True, False):
        waiting: defaultdict[object, list[Element]] = defaultdict(list)
        for stop in stops:
            waiting[_pitch(stop), same_voice and stop.findtext("voice")].append(stop)
        for start in list(starts):
            if partners := waiting[_pitch(start), same_voice and start.findtext("voice")]:
                pairs.append((start, partners.pop(0)))
                starts.remove(start)
                stops.remove(pairs[-1][1])
    return pairs
