"""Align `w:` and `s:` lines with their notes, so that each bar can take its own share along."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from playthrough.music.formats.abc.structure import Kind, Token, Voice

SKIP = "*"
_ITEMS = {
    "w": re.compile(r"(?:\\.|[^\s\-_*|\\])+-?|[-_*|]"),
    "s": re.compile(r'"[^"]*"|![^!]*!|\+[^+\s]+\+|\S'),
}
_GROUP = re.compile(r"[A-Ga-g{}\[\]+]")

Row = list[str]  # one item for each note of a bar


class Aligned(NamedTuple):
    """The items of a voice's `w:` or `s:` lines, each under its note."""

    bars: dict[int, list[Row]]
    overflow: list[int]  # the bars after which a line has more syllables than notes


class _Stretch(NamedTuple):
    """The notes of one bar that a line covers."""

    bar: int
    first: int
    stop: int


def note_counts(tokens: Iterable[Token]) -> Iterator[int]:
    """For each token, the notes and chords that begin in it. Rests and grace notes take no syllable."""
    in_grace = in_chord = counted = False
    for token in tokens:
        count = 0
        for char in _GROUP.findall(token.text) if token.kind in (Kind.NOTES, Kind.PLAIN) else ():
            if char in "{}":
                in_grace = char == "{"
            elif char in "[]+":
                in_chord, counted = char == "[" or (char == "+" and not in_chord), False
            elif not in_grace and not (in_chord and counted):
                count, counted = count + 1, True
        yield count


def align(voice: Voice, name: str, *, strict: bool) -> Aligned:
    """A line covers all notes since the last one. Before version 2.1 it covered one line of music, if it fits."""
    aligned, notes, start = Aligned({}, []), _NoteCounter(voice), (0, 0)
    for underlay in (each for each in voice.underlays if each.name == name):
        rows = [_ITEMS[name].findall(row) for row in underlay.rows]
        for first in [start] if strict else [max(start, underlay.line_start), start]:
            placed = _placed_rows(rows, voice, first, notes.stretches(first, underlay.stop))
            if all(bar >= 0 for row in placed for bar, _, _ in row):
                break
        else:
            aligned.overflow.append(max(underlay.stop[0] - 1, 0))
        for verse, row in enumerate(placed):
            _add_verse(aligned, verse, row)
        start = underlay.stop
    return aligned


class _NoteCounter:
    """Counts the notes of a voice between two places, each given as a bar and a token."""

    def __init__(self, voice: Voice) -> None:
        self._voice = voice
        self._totals: dict[int, list[int]] = {}

    def stretches(self, first: tuple[int, int], stop: tuple[int, int]) -> list[_Stretch]:
        found = []
        for bar in range(first[0], min(stop[0] + 1, len(self._voice.bars))):
            skipped = self._before(bar, first[1]) if bar == first[0] else 0
            found.append(_Stretch(bar, skipped, self._before(bar, stop[1] if bar == stop[0] else None)))
        return found

    def _before(self, bar: int, token: int | None) -> int:
        if bar not in self._totals:
            self._totals[bar] = list(accumulate(note_counts(self._voice.bar(bar).tokens), initial=0))
        totals = self._totals[bar]
        return totals[-1 if token is None else min(token, len(totals) - 1)]


def _placed_rows(
    rows: Sequence[list[str]], voice: Voice, first: tuple[int, int], covered: list[_Stretch]
) -> list[list[tuple[int, int, str]]]:
    """Where the music opens with a barline, a row may open with one too, and it skips no bar."""
    if _opens_with_barline(voice.bar(first[0]).tokens, first[1]):
        rows = [row[1:] if row[:1] == ["|"] else row for row in rows]
    return [list(_placed(row, covered)) for row in rows]


def _add_verse(aligned: Aligned, verse: int, placed: Sequence[tuple[int, int, str]]) -> None:
    for bar, note, item in placed:
        if bar >= 0:
            own = aligned.bars.setdefault(bar, [])
            own += [[] for _ in range(verse + 1 - len(own))]
            own[verse] += [*[SKIP] * (note - len(own[verse])), item]


def _opens_with_barline(tokens: Sequence[Token], start: int) -> bool:
    """A bar mark before the first syllable then stands for that barline, and skips nothing."""
    kinds = (tokens[at].kind for at in range(start, len(tokens)))
    return next((kind for kind in kinds if kind in (Kind.GAP, Kind.NOTES)), None) is Kind.GAP


def _placed(items: Sequence[str], stretches: Sequence[_Stretch]) -> Iterator[tuple[int, int, str]]:
    """Each item with its bar and note; the bar is -1 for a syllable that has no note left."""
    index = used = 0
    for item in items:
        if item == "|":
            index, used = index + 1, 0
            continue
        while index < len(stretches) and stretches[index].first + used >= stretches[index].stop:
            index, used = index + 1, 0
        if index < len(stretches) and item != SKIP:
            yield stretches[index].bar, stretches[index].first + used, item
        elif item not in "*_-":
            yield -1, 0, item
        used += 1


def row_text(items: Sequence[str]) -> str:
    text = "".join(each if len(each) > 1 and each[-1] == "-" and each[-2] != "\\" else f"{each} " for each in items)
    return text.rstrip("* ")
