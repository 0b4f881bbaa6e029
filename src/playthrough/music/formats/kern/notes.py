"""The notes, levels and syllables of each bar. Kern spells every pitch in full, and as it sounds."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from playthrough.music.formats.kern.directions import printed_text
from playthrough.music.formats.kern.dynamics import levels_in_turn
from playthrough.music.formats.kern.parts import read_ensemble
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout, voice_of
from playthrough.music.formats.kern.syntax import COMMENT, DATA, NOTES
from playthrough.music.formats.kern.timing import DURATION, clock, duration
from playthrough.music.formats.notes import (
    CRESCENDO,
    DIMINUENDO,
    HAIRPIN_END,
    Level,
    Note,
    Notes,
    Syllable,
)
from playthrough.music.formats.pitch import midi_pitch
from playthrough.music.words.expression import is_bare_level
from playthrough.music.words.passes import read_passes

_PITCH = re.compile(r"([a-gA-G])\1*")
_LEVEL = re.compile(r"[a-z]+|[<>\[\]]")
_HAIRPINS = {"<": CRESCENDO, ">": DIMINUENDO, "[": HAIRPIN_END, "]": HAIRPIN_END}
_DYNAMICS = ("**dynam", "**dyn")
_TEXT = ("**text", "**silbe")


def read_notes(piece: Piece) -> Notes:
    return _Reader(piece).read()


class _Reader:
    """Gathers the notes, dynamics and syllables of a piece, line by line."""

    def __init__(self, piece: Piece) -> None:
        self._piece, self._ensemble = piece, read_ensemble(piece.records)
        self._found = Notes(len(piece.bars))

    def read(self) -> Notes:
        records = self._piece.records
        lines = records.of_kind(NOTES)
        times, ticks = clock(records, lines)
        for index, bar in enumerate(self._piece.bars):
            start = times[bisect_left(lines, bar.first)]
            for line in records.of_kind(DATA, bar.first, bar.last + 1):
                self._read_line(index, line, (times[bisect_left(lines, line)] - start) / ticks)
            for line in records.of_kind(COMMENT, bar.start, bar.stop):
                self._read_words(index, line, (times[bisect_left(lines, line)] - start) / ticks)
        return self._found

    def _read_words(self, bar: int, line: int, offset: float) -> None:
        """Words that name a pass may give a level, as "2nd time p" does. Unfolded, that is a bare "p"."""
        part = None
        for _, (spine, token) in self._piece.records.cells(line):
            part = self._ensemble.part_of[spine] if spine.has_notes else part
            text = printed_text(token)
            if part is not None and text and (read_passes(text) or is_bare_level(text)):
                self._found.levels[bar].append(Level(offset, text, part))

    def _read_line(self, bar: int, line: int, offset: float) -> None:
        """Dynamics and words belong to the notes on their left."""
        layout = self._piece.records.layouts[line]
        part, verse = None, 0
        for column, (spine, token) in self._piece.records.cells(line):
            if spine.has_notes:
                part, verse = self._ensemble.part_of[spine], 0
            verse += spine.kind in _TEXT
            if part is None or token == "." or token.startswith("="):
                continue
            if spine.has_notes:
                voice = spine, voice_of(layout, column)
                self._found.add(bar, _chord(token, Note(offset, 0.0, 0, part, voice), line))
            elif spine.kind in _DYNAMICS:
                marks, parts = _dynamic_marks(token), self._parts_on_staves(layout, column) or {part}
                self._found.levels[bar] += [Level(offset, mark, each) for each in parts for mark in marks]
            elif spine.kind in _TEXT and (text := token.strip("-|%_ ")):
                self._found.syllables[bar].append(Syllable(offset, text, part, 0, verse, not token.endswith("-")))

    def _parts_on_staves(self, layout: Layout, column: int) -> set[int]:
        """The parts on the staves that a spine names, as in `*staff1/2`."""
        staves = self._ensemble.staves
        named = set(staves[layout[column]]) - {""}
        return {part for spine, part in self._ensemble.part_of.items() if named.intersection(staves[spine])}


def _dynamic_marks(token: str) -> list[str]:
    marks = [_HAIRPINS.get(mark, mark) for mark in _LEVEL.findall(token)]
    if levels := levels_in_turn(token):
        return [levels, *(mark for mark in marks if not mark.isalpha())]
    return marks


def _chord(token: str, model: Note, line: int) -> Iterator[Note]:
    """The notes of a token. One that states no duration has that of the first."""
    for word in token.split():
        if "r" in word or not (letters := _PITCH.search(word)):
            continue
        step, count = letters[1], len(letters[0])
        quarters, parts = duration(word if DURATION.search(word) else token) or (0, 1)
        is_grace = not quarters or "q" in token or "Q" in token
        yield model._replace(
            length=0.0 if is_grace else quarters / parts,
            pitch=midi_pitch(step, 3 + count if step.islower() else 4 - count, word.count("#") - word.count("-")),
            tied_in="]" in word or "_" in word,
            tied_out="[" in word or "_" in word,
            grace=line if is_grace else 0,
        )
