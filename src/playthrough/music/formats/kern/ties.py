"""Ties at a cut: each is joined to its other half, or removed."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from playthrough.music.cuts.ties import EdgeNote, Side, ties_along
from playthrough.music.formats.kern.edits import QUALIFIERS, Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import MAX_COLUMNS, Spine, voice_of
from playthrough.music.formats.kern.structure import Bar
from playthrough.music.formats.kern.syntax import COMMENT, NOTES, Records
from playthrough.music.order import PlayOrder

_TIE = re.compile(r"[\[\]_]")
_PITCH = re.compile(r"([a-gA-G])(\1*)([-#]*)")
_START, _MIDDLE, _STOP = (re.compile(rf"\{sign}+{QUALIFIERS}") for sign in "[_]")
_LEFT_RINGING = re.compile(r"!LO:T:(?:.*:)?lv\b")
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}


class Head(NamedTuple):
    """One note of a token, which may be a chord."""

    place: Place
    position: int  # within the chord
    text: str


def mend_ties(piece: Piece, order: PlayOrder, edits: Edits) -> None:
    over_barlines = cache(lambda bar: _over_barlines(piece.records, piece.bars[bar]))
    for visit, join in ties_along(order, lambda bar, side: over_barlines(bar)[side], partial(_sounding, piece)):
        for start, stop in join.joined:
            if not _starts_tie(start.text):
                _change(edits, visit - 1, start, _with_start)
            if not _stops_tie(stop.text):
                _change(edits, visit, stop, _with_stop)
        for start in join.loose_out:
            _change(edits, visit - 1, start, _without_start)
        for stop in join.loose_in:
            _change(edits, visit, stop, _without_stop)


def _change(edits: Edits, visit: int, head: Head, change: Callable[[str], str]) -> None:
    notes = edits.get(visit, head.place).split(" ")
    notes[head.position] = change(notes[head.position])
    edits.put(visit, head.place, " ".join(notes))


def _starts_tie(note: str) -> bool:
    return "[" in note or "_" in note


def _stops_tie(note: str) -> bool:
    return "]" in note or "_" in note


def _with_start(note: str) -> str:
    return note.replace("]", "_") if "]" in note else f"[{note}"


def _with_stop(note: str) -> str:
    return _START.sub("", note) + "_" if "[" in note else f"{note}]"


def _without_start(note: str) -> str:
    return _MIDDLE.sub("]", _START.sub("", note))


def _without_stop(note: str) -> str:
    return ("[" if "_" in note else "") + _MIDDLE.sub("", _STOP.sub("", note))


def _over_barlines(records: Records, bar: Bar) -> dict[Side, list[EdgeNote[Head]]]:
    """The notes of a bar with a tie whose other end is not in it."""
    arriving: list[EdgeNote[Head]] = []
    held: defaultdict[object, deque[EdgeNote[Head]]] = defaultdict(lambda: deque(maxlen=MAX_COLUMNS))
    for line in records.of_kind(NOTES, bar.first, bar.stop):
        notes = list(_notes(records, line, _TIE)) if _TIE.search(records.lines[line]) else []
        for note in (each for each in notes if _stops_tie(each.ref.text)):
            if starts := held[note.pitch]:
                starts.remove(next((each for each in starts if each.staff == note.staff), starts[0]))
            else:
                arriving.append(note)
        for note in notes:
            if _starts_tie(note.ref.text) and not _rings_on(records, note.ref.place):
                held[note.pitch].append(note)
    return {"first": arriving, "last": [note for starts in held.values() for note in starts]}


def _sounding(piece: Piece, bar: int, side: Side) -> list[EdgeNote[Head]]:
    """The first or the last notes of each voice of a bar, unless a rest stands there."""
    records = piece.records
    lines = records.of_kind(NOTES, piece.bars[bar].first, piece.bars[bar].stop)
    outer: dict[tuple[Spine, int], Place] = {}
    for line in lines if side == "first" else reversed(lines):
        for column, (spine, token) in records.cells(line):
            if token != "." and "q" not in token.lower():
                outer.setdefault((spine, voice_of(records.layouts[line], column)), Place(line, column))
    places = set(outer.values())
    notes = (note for line in sorted({each.line for each in places}) for note in _notes(records, line, _PITCH))
    return [note for note in notes if note.ref.place in places]


def _notes(records: Records, line: int, wanted: re.Pattern[str]) -> Iterator[EdgeNote[Head]]:
    """The pitched notes of a line that hold what is `wanted`."""
    for column, (spine, token) in records.cells(line):
        for position, text in enumerate(token.split(" ")) if spine.has_notes else ():
            if wanted.search(text) and "r" not in text and (pitch := _PITCH.search(text)):
                voice = voice_of(records.layouts[line], column)
                yield EdgeNote(_semitones(pitch), spine, voice, Head(Place(line, column), position, text))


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
