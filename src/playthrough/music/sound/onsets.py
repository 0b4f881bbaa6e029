"""The notes that a performance may strike in each written bar, whichever route it takes."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.formats.notes import Note
from playthrough.music.reordering import order_through
from playthrough.music.routed import RoutedPiece
from playthrough.music.sound.walk import sounding


class Onset(NamedTuple):
    """A note that is struck, not one that a tie holds."""

    offset: float  # in quarter notes from the start of its bar
    pitch: int  # MIDI, as it sounds


def struck_notes(routed: RoutedPiece, lengths: Sequence[float] = ()) -> list[list[Note]]:
    """For each written bar its pitched notes, as long as their ties make them, in order of time.

    A note that a tie holds on one visit and that is struck on another, as after a cut, counts as struck.
    `lengths` are those of the written bars, if the caller has read them.
    """
    document, piece, roadmap = routed.document, routed.piece, routed.roadmap
    notes, parts = document.notes(piece), document.parts(piece)
    lengths = lengths or [float(each.length) for each in document.timing(piece)]
    found: list[dict[object, Note]] = [{} for _ in lengths]
    never_played = [bar for bar in range(len(roadmap)) if bar not in routed.order.totals]
    for order in [routed.order, order_through(roadmap, never_played)] if never_played else [routed.order]:
        for each in sounding(order, notes, lengths):
            note, bar = each.note, order.bars[each.visit]
            if not parts[note.part].drums:
                key = note.offset, note.pitch, note.part, note.voice, note.grace
                if key not in found[bar]:
                    length = each.end - each.start
                    found[bar][key] = note if length == note.length else note._replace(length=length)
    return [sorted(bar.values(), key=lambda note: (note.offset, note.pitch)) for bar in found]


def onsets(routed: RoutedPiece, lengths: Sequence[float] = ()) -> list[list[Onset]]:
    return [[Onset(note.offset, note.pitch) for note in bar] for bar in struck_notes(routed, lengths)]
