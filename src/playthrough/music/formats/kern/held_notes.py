"""Kern lets a note last over a barline or label without a tie. A cut there must leave every voice in time."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property

from playthrough.music.cuts.cut import Cut
from playthrough.music.formats.kern.edits import Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import columns_of, voice_of
from playthrough.music.formats.kern.syntax import NOTES
from playthrough.music.formats.kern.timing import DURATION, clock, duration
from playthrough.music.problems import Finding

_LOSS = "a note is held into this bar without a tie, so the cut shortens it; write it as two tied notes"


def shorten_held_notes(piece: Piece, route_cuts: Sequence[Cut], edits: Edits) -> list[Finding]:
    """Shorten the note before the cut, and let a rest stand for what remains of one after it."""
    held = _Held(piece)
    silent, overhanging, rests = cache(held.silent), cache(held.overhanging), cache(held.rests)
    shortened = set()
    for visit, left, entered in route_cuts:
        if left is not None and left + 1 < len(piece.bars) and silent(left + 1):
            shortened.add(left + 1)
            for place, length in overhanging(left).items():
                edits.put(visit - 1, place, DURATION.sub(length, edits.get(visit - 1, place)))
        if entered and silent(entered):
            shortened.add(entered)
            for place, length in rests(entered).items():
                edits.put(visit, place, f"{length}r")
    return [Finding("not-kept", bar, _LOSS) for bar in sorted(shortened)]


class _Held:
    """Finds the notes that last beyond their bar, and the voices that they leave silent."""

    def __init__(self, piece: Piece) -> None:
        self._records, self._bars = piece.records, piece.bars

    def silent(self, bar: int) -> list[Place]:
        """The voices that strike nothing at the start of a bar. Grace notes take no time."""
        for line in self._lines(bar):
            notes = {Place(line, at): token for at, (spine, token) in self._records.cells(line) if spine.has_notes}
            if not any("q" in token.lower() for token in notes.values()):
                return [place for place, token in notes.items() if token == "."]
        return []

    def overhanging(self, bar: int) -> dict[Place, str]:
        lengths = {}
        for line in self._lines(bar):
            room = self._time(self._bars[bar].stop) - self._time(line)
            for column, (spine, token) in self._records.cells(line):
                if spine.has_notes and 0 < room < Fraction(*duration(token) or (0, 1)):
                    lengths[Place(line, column)] = _spelled(room)
        return lengths

    def rests(self, bar: int) -> dict[Place, str]:
        lengths = {}
        for place in self.silent(bar):
            struck = next(self._strikes(bar, place), self._bars[bar].stop)
            if length := self._time(struck) - self._time(place.line):
                lengths[place] = _spelled(length)
        return lengths

    def _strikes(self, bar: int, after: Place) -> Iterator[int]:
        layout = self._records.layouts[after.line]
        spine, voice = layout[after.column], voice_of(layout, after.column)
        for line in self._records.of_kind(NOTES, after.line, self._bars[bar].stop):
            columns = columns_of(self._records.layouts[line], spine)[: voice + 1]
            if not columns or self._records.tokens(line)[columns[-1]] != ".":
                yield line

    def _lines(self, bar: int) -> list[int]:
        return self._records.of_kind(NOTES, self._bars[bar].first, self._bars[bar].stop)

    @cached_property
    def _clock(self) -> tuple[list[int], list[int], int]:
        lines = self._records.of_kind(NOTES)
        return lines, *clock(self._records, lines)

    def _time(self, line: int) -> Fraction:
        lines, times, ticks = self._clock
        return Fraction(times[bisect_left(lines, line)], ticks)


def _spelled(quarters: Fraction) -> str:
    """A length as kern writes it: the notes in a whole note, with dots where they serve."""
    for dots in range(3):
        plain = 4 / quarters * (2 - Fraction(1, 2**dots))
        if plain.denominator == 1:
            return f"{plain}{'.' * dots}"
    return f"{(4 / quarters).numerator}%{(4 / quarters).denominator}"
