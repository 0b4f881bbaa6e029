"""The one walk along a route: which notes are struck on each visit, and how long ties hold them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache

from playthrough.music.cuts.passes import time_through
from playthrough.music.cuts.ties import EdgeNote, Side, TieJoin, ties_along
from playthrough.music.formats.notes import INSTANT, Note, Notes, is_heard
from playthrough.music.limits import refuse_many_notes
from playthrough.music.order import PlayOrder


@dataclass(slots=True)
class Struck:
    """A note that is struck on one visit. `start` and `end` are in quarter notes from the start of the route."""

    visit: int
    note: Note
    start: float
    end: float
    singers: str = ""  # their initials, in a part that several share


def sounding(order: PlayOrder, notes: Notes, lengths: Sequence[float]) -> list[Struck]:
    """The notes as they are played, visit by visit. `lengths` are those of the written bars.

    At a cut or a sign the ties join as in the unfolded score. Anywhere else they are followed as written.
    """
    refuse_many_notes(sum(len(notes.notes[bar]) for bar in order.bars))
    bars = _Bars(notes, lengths)
    joins = dict(ties_along(order, bars.tied, bars.touching, marks_one_end=notes.marks_one_end))
    walk, start = _Walk(), 0.0
    for visit, bar in enumerate(order.bars):
        walk.play(visit, time_through(order, visit), start, bars.notes(bar), joins.get(visit))
        start += lengths[bar]
    return walk.struck


class _Bars:
    """The notes of each written bar in order of time, and those beside its barlines by their index."""

    def __init__(self, notes: Notes, lengths: Sequence[float]) -> None:
        self._lengths = lengths
        self.notes = cache(
            lambda bar: sorted(notes.notes[bar], key=lambda note: (round(note.offset, 6), not note.grace))
        )

    def tied(self, bar: int, side: Side) -> list[EdgeNote[int]]:
        """A note that is tied from a grace note has no tie over the barline."""
        notes = self.notes(bar)
        edges = [edge for edge in self._edges(bar, side) if _is_tied(notes[edge.ref], side)]
        if side == "last":
            return edges
        graces = {(note.part, note.pitch) for note in notes if note.grace and note.tied_out and note.offset < INSTANT}
        return [edge for edge in edges if notes[edge.ref].grace or edge.pitch not in graces]

    def touching(self, bar: int, side: Side) -> list[EdgeNote[int]]:
        notes = self.notes(bar)
        return [edge for edge in self._edges(bar, side) if notes[edge.ref].length]

    def _edges(self, bar: int, side: Side) -> list[EdgeNote[int]]:
        """A tie may cross the staves of a part, but never leaves the part."""
        return [
            EdgeNote((note.part, note.pitch), note.part, note.voice, index)
            for index, note in enumerate(self.notes(bar))
            if (note.offset < INSTANT if side == "first" else note.offset + note.length > self._lengths[bar] - INSTANT)
        ]


def _is_tied(note: Note, side: Side) -> bool:
    return note.tied_in if side == "first" else note.tied_out


class _Walk:
    """Plays visit after visit, and keeps the ties that are open."""

    def __init__(self) -> None:
        self.struck: list[Struck] = []
        self._last_bar: dict[int, Struck] = {}  # by index, what sounds for each of its notes that a tie may hold
        # The ties that have begun and not ended, by part and pitch and then by voice, each with its visit.
        self._open: defaultdict[tuple[int, int], dict[Hashable, tuple[Struck, int]]] = defaultdict(dict)

    def play(self, visit: int, time: int, start: float, notes: Sequence[Note], ties: TieJoin[int] | None) -> None:
        """Play one visit. `ties` is given where a cut or a sign decides the ties into it."""
        held: dict[int, Struck | None] = {}
        if ties:
            held = {second: self._last_bar.get(first) for first, second in ties.joined}
            self._open.clear()
        self._last_bar = {}
        for index, note in enumerate(notes):
            if not is_heard(note.passes, time):
                continue
            onset, sound = start + note.offset, None
            if is_heard(note.tied_in_passes, time):
                sound = held.get(index) or self._end_tie(visit, note, onset)
            if sound is None:
                sound = Struck(visit, note, onset, onset)
                self.struck.append(sound)
            sound.end = onset + note.length
            if is_heard(note.tied_out_passes, time):
                self._last_bar[index] = sound
                if note.tied_out:
                    self._open[note.part, note.pitch][note.voice] = sound, visit

    def _end_tie(self, visit: int, note: Note, onset: float) -> Struck | None:
        """The note that is tied to this one. A tie whose end is not written takes the next note of its voice."""
        waiting = self._open.get((note.part, note.pitch), {})
        for voice in sorted(waiting, key=lambda voice: voice != note.voice):
            sound, begun = waiting[voice]
            gap = onset - sound.end
            is_next = voice == note.voice and note.length and abs(gap) < INSTANT
            if is_next or (note.tied_in and gap > -INSTANT and begun >= visit - 1):
                del waiting[voice]
                return sound
        return None
