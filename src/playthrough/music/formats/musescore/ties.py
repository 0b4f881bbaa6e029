"""Ties at a cut: each is taken out, and drawn anew on the passes where it joins two notes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from playthrough.music.cuts.ties import EdgeNote, Side, halves_that_stay, ties_along
from playthrough.music.formats.musescore.anchors import Anchor, Spanner, draw, in_place, on_note, pitch_of
from playthrough.music.formats.musescore.edits import Edit, Edits, markup_of
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import text_of


class _End(NamedTuple):
    """One end of a tie; without `tie`, a note that could take one."""

    found: Found
    tie: Spanner | None

    def anchor(self, edits: Edits, visit: int) -> Anchor:
        return in_place(edits, self.found, visit) if self.tie else on_note(edits, self.found, visit)


def mend_ties(edits: Edits, ids: Ids, ties: Sequence[Spanner]) -> None:
    """`ties` are the whole ones at the barlines of cuts. Newer files also have half ties, which are all mended."""
    ends: defaultdict[tuple[int, Side], list[EdgeNote[_End]]] = defaultdict(list)
    for tie in (*ties, *map(_half_tie, edits.sheet.find("PartialTie"))):
        for piece in tie.pieces:
            edits.drop(piece)
        pitch = pitch_of(tie.pieces[0].element.getparent())
        if tie.start:
            ends[tie.start.bar, "last"].append(_edge_note(edits, pitch, _End(tie.start, tie)))
        if tie.stop:
            ends[tie.stop.bar, "first"].append(_edge_note(edits, pitch, _End(tie.stop, tie)))
    if not ends:
        return
    for visit, join in ties_along(edits.order, lambda bar, side: ends[bar, side], partial(_sounding, edits)):
        for start, stop in join.joined:
            if model := start.tie or stop.tie:
                draw(edits, ids, model, start.anchor(edits, visit - 1), stop.anchor(edits, visit))
    for visit, (found, _) in halves_that_stay(edits.order, lambda bar, side: ends[bar, side]):
        if found.element.tag == "PartialTie":
            edits.once(found.staff, visit, Edit("before", found.element, markup_of(found.element)))


def _half_tie(found: Found) -> Spanner:
    if text_of(found.element, "partialSpannerDirection") == "incoming":
        return Spanner("Tie", None, found, found)
    return Spanner("Tie", found, None, found)


def _edge_note(edits: Edits, pitch: int, end: _End) -> EdgeNote[_End]:
    return EdgeNote(pitch, end.found.staff, edits.clock.event(end.found).voice, end)


def _sounding(edits: Edits, bar: int, side: Side) -> list[EdgeNote[_End]]:
    """The notes that begin with a bar, or end with it."""
    notes, length = [], edits.sheet.length(bar)
    for staff in range(len(edits.sheet.staves)):
        for chord, event in edits.clock.events(staff, bar).items():
            is_outer = event.offset == 0 if side == "first" else event.end == length
            if is_outer and event.grace is None:
                notes += [Found(staff, bar, note) for note in chord.iterchildren("Note")]
    return [_edge_note(edits, pitch_of(note.element), _End(note, None)) for note in notes]
