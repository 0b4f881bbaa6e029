"""What sounds in each written bar. Offsets and lengths are in quarter notes, and parts count from 0."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from playthrough.music.limits import refuse_many_notes

Passes = tuple[int, ...]  # the times through on which something is heard; empty for all of them

INSTANT = 1e-4  # offsets that differ by less are the same
CRESCENDO, DIMINUENDO, HAIRPIN_END = "<", ">", "|"


class Note(NamedTuple):
    """One written note, with its ties as they are written."""

    offset: float
    length: float
    pitch: int  # MIDI, as it sounds
    part: int = 0
    voice: Hashable = 0  # within the part
    tied_in: bool = False
    tied_out: bool = False
    passes: Passes = ()
    grace: int = 0  # for a grace note, which has no length: a number above 0 that rises through its group
    tied_in_passes: Passes = ()
    tied_out_passes: Passes = ()


class Level(NamedTuple):
    """A mark of loudness."""

    offset: float
    mark: str  # as printed, such as "mf" or "sfz", or one end of a hairpin
    part: int = 0
    passes: Passes = ()
    velocity: int | None = None  # where the file says how loud that is


class Syllable(NamedTuple):
    """One syllable of the lyrics, and where in its bar it is sung."""

    offset: float
    text: str
    part: int = 0
    voice: Hashable = 0
    line: int = 0  # a higher number is a later verse
    ends_word: bool = True
    passes: Passes = ()
    language: str = ""


class Notes:
    """The notes, levels and syllables of one piece: of each, a list for every bar of the roadmap."""

    def __init__(self, bars: int, *, marks_one_end: bool = False) -> None:
        self.marks_one_end = marks_one_end  # the notation writes a tie at one of its notes, never at both
        self.notes: list[list[Note]] = [[] for _ in range(bars)]
        self.levels: list[list[Level]] = [[] for _ in range(bars)]
        self.syllables: list[list[Syllable]] = [[] for _ in range(bars)]
        self._count = 0

    def add(self, bar: int, notes: Iterable[Note]) -> None:
        """Add notes, within the limit: by bar-repeat signs, a small file can ask for very many.

        One that MIDI has no key for, or that a damaged file puts before its bar, is left out.
        """
        for note in notes:
            self._count += 1
            refuse_many_notes(self._count)
            if 0 <= note.pitch <= 127 and note.offset > -INSTANT:
                self.notes[bar].append(note)


def is_heard(passes: Passes, time: int) -> bool:
    return not passes or time in passes
