"""Pieces for the views, from the short notation and with no file behind them."""

from dataclasses import replace
from fractions import Fraction

from playthrough.music.formats.document import BarTime, Document, TempoChange, Written
from playthrough.music.routed import play
from tests.music.notation import roadmap

SONG = ". . Segno |: . . . . . To_Coda . [1 . :| [2 . ] . . . . . . D.S._al_Coda Coda . . . ."


def bar(length=4, tempos=None, metre=(4, 4)):
    """`tempos` maps an offset to a tempo."""
    return BarTime(
        Fraction(length), metre, [TempoChange(Fraction(offset), tempo) for offset, tempo in (tempos or {}).items()]
    )


class Sketched(Document):
    def __init__(self, roadmap, times):
        super().__init__(b"")
        self.roadmaps, self.times = [roadmap], times

    def timing(self, piece):
        return self.times

    def write(self, paths, style):
        return Written([])


def playing(written, times=None, *, details=None, **options):
    """`details` replaces fields of the roadmap, such as its labels."""
    piece = replace(roadmap(written), **details or {})
    return play("piece.xml", Sketched(piece, times or [bar()] * len(piece)), 0, options)
