"""Ties at a cut: one holds if the next bar played takes it up, and is removed if not."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.cuts.cut import Cut
from playthrough.music.formats.kern.edits import QUALIFIERS, Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import MAX_COLUMNS, Spine
from playthrough.music.formats.kern.syntax import COMMENT, NOTES, Records
from playthrough.music.order import PlayOrder

_TIE = re.compile(r"[\[\]_]")
_PITCH = re.compile(r"([a-gA-G])(\1*)([-#]*)")
_START, _MIDDLE, _STOP = (re.compile(rf"\{sign}+{QUALIFIERS}") for sign in "[_]")
_LEFT_RINGING = re.compile(r"!LO:T:(?:.*:)?lv\b")
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}


class End(NamedTuple):
    """One end of a tie whose other end is not in its bar."""

    spine: Spine
    pitch: int
    place: Place
    note: int  # within the chord


class Ends(NamedTuple):
    arriving: list[End]
    leaving: list[End]


def mend_ties(piece: Piece, order: PlayOrder, route_cuts: Sequence[Cut], edits: Edits) -> None:
    """A tie written for the way back dangles on the way on, so barlines with a sign are looked at as cuts are."""
    edges = {each.at for each in piece.roadmap.marks}
    edges |= {edge for plan in piece.roadmap.plans for _, bars, _ in plan.passages for edge in (bars.start, bars.stop)}
    edges |= {cut.entered for cut in route_cuts if cut.entered is not None}
    edges |= {cut.left + 1 for cut in route_cuts if cut.left is not None}
    count = len(piece.bars)

    @cache
    def ends(bar: int) -> Ends:
        if not 0 <= bar < count:
            return Ends([], [])
        return _loose_ends(piece.records, piece.bars[bar].first, piece.bars[bar].stop)

    for visit, (left, entered) in enumerate(pairwise([-1, *order.bars, count])):
        runs_on = entered == left + 1
        if not runs_on or entered in edges:
            leaving, arriving = _unmatched(ends(left).leaving, ends(entered).arriving, any_spine=runs_on)
            for end in leaving:
                _change(edits, visit - 1, end, _without_start)
            for end in arriving:
                _change(edits, visit, end, _without_stop)


def _unmatched(leaving: Sequence[End], arriving: Sequence[End], *, any_spine: bool) -> tuple[list[End], list[End]]:
    """As written, a tie may cross from one staff to another."""
    for field in (slice(0, 2), slice(1, 2))[: 1 + any_spine]:
        waiting: dict[object, list[End]] = {}
        for end in arriving:
            waiting.setdefault(end[field], []).append(end)
        leaving = [end for end in leaving if not (waiting.get(end[field]) and waiting[end[field]].pop(0))]
        arriving = [end for rest in waiting.values() for end in rest]
    return list(leaving), list(arriving)


def _change(edits: Edits, visit: int, end: End, change: Callable[[str], str]) -> None:
    notes = edits.get(visit, end.place).split(" ")
    notes[end.note] = change(notes[end.note])
    edits.put(visit, end.place, " ".join(notes))


def _without_start(note: str) -> str:
    return _MIDDLE.sub("]", _START.sub("", note))


def _without_stop(note: str) -> str:
    return ("[" if "_" in note else "") + _MIDDLE.sub("", _STOP.sub("", note))


def _loose_ends(records: Records, start: int, stop: int) -> Ends:
    arriving: list[End] = []
    sounding: defaultdict[int, deque[End]] = defaultdict(lambda: deque(maxlen=MAX_COLUMNS))
    for line in records.of_kind(NOTES, start, stop):
        tied = _tied_notes(records, line) if _TIE.search(records.lines[line]) else []
        for end, note in tied:
            if "]" in note or "_" in note:
                if held := sounding.get(end.pitch):
                    held.remove(next((each for each in held if each.spine == end.spine), held[0]))
                else:
                    arriving.append(end)
        for end, note in tied:
            if ("[" in note or "_" in note) and not _rings_on(records, end.place):
                sounding[end.pitch].append(end)
    return Ends(arriving, [end for held in sounding.values() for end in held])


def _tied_notes(records: Records, line: int) -> list[tuple[End, str]]:
    return [
        (End(spine, _semitones(pitch), Place(line, column), index), note)
        for column, (spine, token) in records.cells(line)
        if spine.has_notes
        for index, note in enumerate(token.split(" "))
        if _TIE.search(note) and (pitch := _PITCH.search(note))
    ]


def _semitones(pitch: re.Match[str]) -> int:
    letter, more, accidentals = pitch.groups()
    octave = len(more) if letter.islower() else -1 - len(more)
    return 12 * octave + _SEMITONES[letter.lower()] + accidentals.count("#") - accidentals.count("-")


def _rings_on(records: Records, place: Place) -> bool:
    """Whether a comment marks the tie as laissez vibrer, which has no end."""
    line = place.line - 1
    while records.kinds[line] == COMMENT:
        if _LEFT_RINGING.match(records.tokens(line)[place.column]):
            return True
        line -= 1
    return False
