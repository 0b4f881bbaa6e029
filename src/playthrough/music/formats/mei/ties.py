"""Ties at a cut, whether they are written as `<tie>` or as `@tie`."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from playthrough.music.cuts.ties import EdgeNote, Side, halves_that_stay, tie_boundaries, ties_along
from playthrough.music.formats.mei.accidentals import show_accidental
from playthrough.music.formats.mei.anchors import last_beat, note_named, voice_of
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.syntax import make, name_of, number, reach, staff_of, target
from playthrough.music.formats.xml import Element

# The sides of its note on which each value of `@tie` has a tie.
_SIDES: dict[str, set[Side]] = {"i": {"last"}, "m": {"first", "last"}, "t": {"first"}}
_SPELLINGS = {frozenset(sides): letter for letter, sides in _SIDES.items()}


class _Tie(NamedTuple):
    """A `<tie>` over a barline. Half of one, into an ending or out of a repeat, has None for its other bar."""

    element: Element
    home: int  # the bar in which it is written
    first: int | None
    last: int | None


class _End(NamedTuple):
    """A note or chord beside a barline, and its `<tie>`. A tie that goes by timestamps names no note."""

    note: Element | None
    tie: _Tie | None


def mend_ties(edits: Edits) -> None:
    """Keep or add a tie wherever two notes join, and take away the halves that find no partner."""
    ends = _Ends(edits)
    pen = _Pen(edits)
    for visit, join in ties_along(edits.order, ends.tied, ends.sounding):
        for start, stop in join.joined:
            pen.join(visit, start, stop)
        for start in join.loose_out:
            pen.untie(visit - 1, start, "last")
        for stop in join.loose_in:
            pen.untie(visit, stop, "first")
    for visit, half in halves_that_stay(edits.order, ends.tied):
        pen.keep(visit, half)
    pen.remove_unused(ends.ties)
    pen.spell_attributes()


class _Ends:
    """Reads the notes at the barlines where ties need a look."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        boundaries = tie_boundaries(edits.order)
        self._lefts = {boundary - 1 for boundary in boundaries}
        found = (self._over_barline(home, element) for home, element in edits.layout.inside["ties"])
        self.ties = [tie for tie in found if tie and (tie.first in self._lefts or tie.last in boundaries)]
        self._at: defaultdict[tuple[int | None, Side], list[_Tie]] = defaultdict(list)
        for tie in self.ties:
            self._at[tie.first, "last"].append(tie)
            self._at[tie.last, "first"].append(tie)

    def tied(self, bar: int, side: Side) -> list[EdgeNote[_End]]:
        """The notes that are tied over one barline of a bar. One that has both spellings counts once."""
        ends = [_End(self._note_of(tie, side), tie) for tie in self._at[bar, side]]
        if ' tie="' in self._edits.texts[bar]:
            named = {end.note for end in ends}
            notes = (note for note in self._outer_notes(bar, side) if note not in named)
            ends += [_End(note, None) for note in notes if _is_tied(note, side)]
        return [self._edge_note(end) for end in ends]

    def sounding(self, bar: int, side: Side) -> list[EdgeNote[_End]]:
        return [self._edge_note(_End(note, None)) for note in self._outer_notes(bar, side)]

    def _edge_note(self, end: _End) -> EdgeNote[_End]:
        """Both ends of a `<tie>` go by the pitch of its start, since they may be spelled differently."""
        model = self._note_of(end.tie, "last") if end.tie else None
        model = end.note if model is None else model
        pitch: Hashable = end.tie if model is None else _pitch(model)
        staff, layer = ("", "") if end.note is None else voice_of(end.note, end.note)
        return EdgeNote(pitch, staff, layer, end)

    def _note_of(self, tie: _Tie, side: Side) -> Element | None:
        bar, attribute = (tie.first, "startid") if side == "last" else (tie.last, "endid")
        return None if bar is None else note_named(self._edits, bar, tie.element, attribute)

    def _outer_notes(self, bar: int, side: Side) -> Iterator[Element]:
        """The first notes of a bar's layers, or the last."""
        for events in self._edits.events(bar).values():
            timed = [each for each in events if not each.get("grace")]
            if timed:
                yield from timed[0 if side == "first" else -1].iter("{*}note")

    def _over_barline(self, home: int, element: Element) -> _Tie | None:
        """A `<tie>` with the bars of its ends; None if it stays inside one bar."""
        bar_of = self._edits.copies.bar_of
        first, last = bar_of.get(target(element, "startid")), bar_of.get(target(element, "endid"))
        if first is None and (number(element.get("tstamp")) or 0) >= 1:
            first = home
        if last is None:
            last = self._bar_reached(home, element)
        if first == last and not (first in self._lefts and self._is_backward(home, element)):
            return None
        return _Tie(element, home, first, last)

    def _bar_reached(self, home: int, tie: Element) -> int | None:
        """The bar to which `@tstamp2` leads; None if it leads only to the closing barline."""
        ahead, beat = reach(tie.get("tstamp2", ""))
        stops_on_a_note = ahead or (beat and (number(beat) or 0) < float(self._edits.beat(home)))
        return home + ahead if stops_on_a_note else None

    def _is_backward(self, bar: int, tie: Element) -> bool:
        """Whether it leads from the end of a bar that is repeated by itself to its beginning."""
        start, stop = (note_named(self._edits, bar, tie, attribute) for attribute in ("startid", "endid"))
        if start is None or stop is None:
            return False
        ruler = self._edits.ruler(bar)
        return start is stop or ruler.offset_of(start) > ruler.offset_of(stop)


class _Pen:
    """Spells the answers. Attributes are gathered first, since a note may change on both its sides."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._used: set[tuple[int, Element]] = set()  # the written `<tie>` elements that stay, by visit
        self._sides: dict[tuple[int, Element], set[Side]] = {}  # for the notes whose `@tie` changes, by visit

    def join(self, visit: int, start: _End, stop: _End) -> None:
        """Tie two notes together; `visit` is that of the second."""
        if model := start.tie or stop.tie:
            self._draw(visit, model, start.note, stop.note)
        # `@tie` must stand on both notes or on neither.
        by_attribute = model is None or (_is_tied(start.note, "last") and _is_tied(stop.note, "first"))
        self._set_side(visit - 1, start.note, "last", is_tied=by_attribute)
        self._set_side(visit, stop.note, "first", is_tied=by_attribute)

    def untie(self, visit: int, end: _End, side: Side) -> None:
        for note in () if end.note is None else end.note.iter("{*}note"):
            self._set_side(visit, note, side, is_tied=False)
            if side == "first":
                show_accidental(self._edits, visit, note)

    def keep(self, visit: int, half: _End) -> None:
        if half.tie:
            self._used.add((visit, half.tie.element))

    def remove_unused(self, ties: list[_Tie]) -> None:
        for tie in ties:
            for visit in self._edits.order.visits.get(tie.home, ()):
                if (visit, tie.element) not in self._used:
                    self._edits.remove(visit, tie.element)

    def spell_attributes(self) -> None:
        """Write each `@tie` that changes. A chord's goes to its notes, which may now differ."""
        for visit, note in self._sides:
            chord, notes = note.getparent(), [note]
            if chord is not None and chord.get("tie"):
                self._edits.set(visit, chord, {"tie": None})
                notes = list(chord.iter("{*}note"))
            for each in notes:
                sides = self._sides.get((visit, each), _tied_sides(each))
                self._edits.set(visit, each, {"tie": _SPELLINGS.get(frozenset(sides))})

    def _set_side(self, visit: int, note: Element | None, side: Side, *, is_tied: bool) -> None:
        if note is not None and _is_tied(note, side) != is_tied:
            self._sides.setdefault((visit, note), _tied_sides(note)).symmetric_difference_update({side})

    def _draw(self, visit: int, tie: _Tie, start: Element | None, stop: Element | None) -> None:
        """Lead the written element from one note to the other if it stands in the bar left, or else a new one."""
        edits, left = self._edits, visit - 1
        ends = {} if start is None else dict(edits.start_at(left, start))
        ends |= {"tstamp2": f"1m+{last_beat(tie.element)}"} if stop is None else edits.end_at(visit, stop, 1)
        if tie.home == edits.order.bars[left] and (left, tie.element) not in self._used:
            self._used.add((left, tie.element))
            edits.set(left, tie.element, ends)
        elif start is not None:
            edits.add(left, make(start, "tie", {"staff": staff_of(start)}), ends)


def _is_tied(note: Element | None, side: Side) -> bool:
    return note is not None and side in _tied_sides(note)


def _tied_sides(note: Element) -> set[Side]:
    """The sides on which `@tie`, its own or its chord's, ties a note."""
    chord = note.getparent()
    spelled = note.get("tie") or (chord.get("tie", "") if chord is not None and name_of(chord) == "chord" else "")
    return {side for letter in spelled.split() for side in _SIDES.get(letter, ())}


def _pitch(event: Element) -> tuple[tuple[str, str], ...]:
    """The step and octave of a note, or of each note of a chord."""
    return tuple((each.get("pname") or each.get("loc") or "", each.get("oct", "")) for each in event.iter("{*}note"))
