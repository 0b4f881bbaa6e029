"""Ties at a cut. One holds where the note left is tied onwards and the same note entered is tied from before."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.syntax import make, name_of, number, reach, staff_of, target
from playthrough.music.formats.xml import Element

Pitch = tuple[str, tuple[tuple[str, str], ...]]  # the staff, and the step and octave of each note
_HALVES = {"i": {"out"}, "m": {"in", "out"}, "t": {"in"}}
_SPELLINGS = {frozenset(halves): letter for letter, halves in _HALVES.items()}


class Tie(NamedTuple):
    """A `<tie>` over a barline. Half of one, into an ending or out of a repeat, has None for its other bar."""

    element: Element
    home: int
    first: int | None
    last: int | None


def mend_ties(edits: Edits) -> None:
    if edits.cuts:
        _Ties(edits).mend()


class _Ties:
    def __init__(self, edits: Edits) -> None:
        self._edits, self._bars = edits, edits.order.bars
        self._left = {cut.left for cut in edits.cuts if cut.left is not None}
        self._entered = {cut.entered for cut in edits.cuts if cut.entered is not None}
        self._leaving: defaultdict[int | None, list[Tie]] = defaultdict(list)
        self._arriving: defaultdict[int | None, list[Tie]] = defaultdict(list)
        self._ties = [tie for each in edits.layout.inside["ties"] if (tie := self._near_cut(*each))]
        for tie in self._ties:
            self._leaving[tie.first].append(tie)
            self._arriving[tie.last].append(tie)
        self._kept: set[tuple[int, Element]] = set()
        self._undone: defaultdict[tuple[int, Element], set[str]] = defaultdict(set)

    def mend(self) -> None:
        for visit, (left, entered) in enumerate(pairwise([None, *self._bars, None])):
            if left in self._left or entered in self._entered:
                self._join(visit, left, entered)
        for tie in self._ties:
            for visit in self._edits.order.visits.get(tie.home, ()):
                if (visit, tie.element) not in self._kept:
                    self._edits.remove(visit, tie.element)
        for (visit, note), halves in self._undone.items():
            self._edits.set(visit, note, {"tie": _SPELLINGS.get(frozenset(_halves(note) - halves))})
            if (chord := note.getparent()) is not None and chord.get("tie"):
                self._spread(visit, chord)

    def _spread(self, visit: int, chord: Element) -> None:
        """A chord's tie goes to its notes, when only some of them keep it."""
        self._edits.set(visit, chord, {"tie": None})
        for note in chord.iter("{*}note"):
            if (visit, note) not in self._undone:
                self._edits.set(visit, note, {"tie": _SPELLINGS.get(frozenset(_halves(note)))})

    def _near_cut(self, home: int, element: Element) -> Tie | None:
        bar_of = self._edits.copies.bar_of
        first, last = bar_of.get(target(element, "startid")), bar_of.get(target(element, "endid"))
        if first is None and (number(element.get("tstamp")) or 0) >= 1:
            first = home
        if last is None:
            ahead, beat = reach(element.get("tstamp2", ""))
            if ahead or (beat and (number(beat) or 0) < float(self._edits.beat(home))):
                last = home + ahead
        if first == last and not (first in self._left and self._is_backward(element, home)):
            return None
        return Tie(element, home, first, last) if first in self._left or last in self._entered else None

    def _is_backward(self, tie: Element, bar: int) -> bool:
        """From the end of a bar that is repeated by itself, to its beginning."""
        start, end = (self._edits.named(bar).get(target(tie, each)) for each in ("startid", "endid"))
        if start is None or end is None:
            return False
        return start is end or self._edits.ruler(bar).offset_of(start) > self._edits.ruler(bar).offset_of(end)

    def _join(self, visit: int, left: int | None, entered: int | None) -> None:
        """`visit` is that of the bar entered."""
        whole = [tie for tie in self._leaving[left] if left is not None and entered is not None and tie.last == entered]
        for tie in whole:
            self._lay(visit, tie, self._note(left, tie, "startid"), self._note(entered, tie, "endid"))
        laid = set(whole)
        outs, ins = (
            {pitch: end for pitch, end in dict(self._open(bar, half)).items() if end[1] not in laid}
            for bar, half in ((left, "out"), (entered, "in"))
        )
        written_next = left is not None and entered == left + 1
        struck = {_pitch(note) for note in self._edge(entered, "in")} if written_next and outs else set()
        for pitch, (note, tie_out) in outs.items():
            if pitch in ins:
                other, tie_in = ins.pop(pitch)
                if model := tie_out or tie_in:
                    self._lay(visit, model, note, other)
            elif "out" in _halves(note) and not (tie_out is None and pitch in struck):
                self._undone[visit - 1, note].add("out")
        for note, tie_in in ins.values():
            if "in" in _halves(note) and not (written_next and tie_in is None):
                self._undone[visit, note].add("in")

    def _lay(self, visit: int, tie: Tie, start: Element | None, end: Element | None) -> None:
        edits = self._edits
        ends = {} if start is None else dict(edits.start_at(visit - 1, start))
        ends |= {"tstamp2": f"1m+{reach(tie.element.get('tstamp2', ''))[1]}"} if end is None else {}
        ends |= {} if end is None else edits.end_at(visit, end, 1)
        if tie.home == self._bars[visit - 1] and (visit - 1, tie.element) not in self._kept:
            self._kept.add((visit - 1, tie.element))
            edits.set(visit - 1, tie.element, ends)
        elif start is not None:
            edits.add(visit - 1, make(start, "tie", {"staff": staff_of(start)}), ends)

    def _note(self, bar: int | None, tie: Tie, attribute: str) -> Element | None:
        name = target(tie.element, attribute)
        return self._edits.named(bar).get(name) if bar is not None and name in self._edits.copies.bar_of else None

    def _open(self, bar: int | None, half: str) -> Iterator[tuple[Pitch, tuple[Element, Tie | None]]]:
        """The notes that are tied over one barline of a bar, by `@tie` or by an element."""
        if bar is None:
            return
        for note in self._edge(bar, half) if ' tie="' in self._edits.texts[bar] else ():
            if half in _halves(note):
                yield _pitch(note), (note, None)
        ties, attribute = (self._leaving, "startid") if half == "out" else (self._arriving, "endid")
        for tie in ties[bar]:
            if (named := self._note(bar, tie, attribute)) is not None:
                yield _pitch(named), (named, tie)

    def _edge(self, bar: int | None, half: str) -> Iterator[Element]:
        """The last notes of a bar's layers, or the first."""
        for events in () if bar is None else self._edits.events(bar).values():
            timed = (each for each in (reversed(events) if half == "out" else events) if not each.get("grace"))
            if (event := next(timed, None)) is not None:
                yield from event.iter("{*}note")


def _halves(note: Element) -> set[str]:
    chord = note.getparent()
    spelled = note.get("tie") or (chord.get("tie", "") if chord is not None and name_of(chord) == "chord" else "")
    return {half for letter in spelled.split() for half in _HALVES.get(letter, ())}


def _pitch(event: Element) -> Pitch:
    notes = ((each.get("pname") or each.get("loc") or "", each.get("oct", "")) for each in event.iter("{*}note"))
    return staff_of(event), tuple(notes)
