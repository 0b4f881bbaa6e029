"""Words that are written once, and sung in other verses too: refrains, "sim." and the upbeat of the next verse."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from playthrough.music.cuts.lyrics import Lines, Lyric, verse_number

Bars = Mapping[int, Lines]
Place = tuple[int, int]  # a bar, and a note of it
_SIMILE = re.compile(r"(?i)[\s(\[]*(?:sim\.|simile\.?)[\s)\]]*")


class _Note(NamedTuple):
    """The syllables under one note, one for each line."""

    bar: int
    lyrics: list[Lyric]

    @property
    def only_line(self) -> int | None:
        return self.lyrics[0].line if len(self.lyrics) == 1 else None


def refrains(bars: Bars, passage: range, first_line: int, *, opens: bool, closes: bool) -> dict[int, list[Lyric]]:
    """By bar, the syllables of a passage that every verse sings.

    A refrain is a run of notes with one line of words. It fills a bar, or else it is on the first line and stands
    before all other words or after them. `opens` and `closes` say that the verses begin and end in this passage.
    """
    notes = [note for bar in passage if bar in bars for note in _notes(bar, bars[bar])]

    def is_refrain(start: int, stop: int) -> bool:
        if any(len(bars[note.bar]) == 1 for note in notes[start:stop]):
            return True
        at_an_end = (opens and start == 0) or (closes and stop == len(notes))
        return at_an_end and notes[start].only_line == first_line and verse_number(notes[start].lyrics[0]) is None

    runs = [run for run in _runs_on_one_line(notes) if is_refrain(*run)]
    return _by_bar(bars, [note for start, stop in runs for note in _whole_words(notes, start, stop)])


def _runs_on_one_line(notes: Sequence[_Note]) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of notes whose only words are on one line."""
    stop = 0
    for line, group in groupby(notes, lambda note: note.only_line):
        start, stop = stop, stop + len(list(group))
        if line is not None:
            yield start, stop


def _by_bar(bars: Bars, notes: Sequence[_Note]) -> dict[int, list[Lyric]]:
    """The syllables of these notes, in the bars that have one voice."""
    found: defaultdict[int, list[Lyric]] = defaultdict(list)
    for note in notes:
        found[note.bar] += note.lyrics
    return {bar: lyrics for bar, lyrics in found.items() if _has_one_voice(bars[bar])}


def _notes(bar: int, lines: Lines) -> list[_Note]:
    by_note: defaultdict[int, list[Lyric]] = defaultdict(list)
    for lyrics in lines.values():
        for lyric in lyrics:
            by_note[lyric.note].append(lyric)
    return [_Note(bar, by_note[note]) for note in sorted(by_note)]


def _whole_words(notes: Sequence[_Note], start: int, stop: int) -> Sequence[_Note]:
    """A run without the ends of words that lie outside it: those are extra syllables of its own verse."""
    line = notes[start].only_line

    def is_inside_a_word(boundary: int) -> bool:
        if not 0 < boundary < len(notes):
            return False
        return any(lyric.line == line and not lyric.ends_word for lyric in notes[boundary - 1].lyrics)

    while start < stop and (is_inside_a_word(start) or not notes[start].lyrics[0].text):
        start += 1
    while start < stop and is_inside_a_word(stop):
        stop -= 1
    return notes[start:stop]


def _has_one_voice(lines: Lines) -> bool:
    """With two, a note that has one line may sound together with one that has the other."""
    return len({lyric.voice for lyrics in lines.values() for lyric in lyrics}) == 1


class Similes:
    """Where a later line says "sim.": it has the words of the first line, until its own go on."""

    def __init__(self, bars: Bars, first_line: int) -> None:
        self._bars, self._first_line = bars, first_line
        self._edges: defaultdict[int, list[Place]] = defaultdict(list)  # by line: where each begins and ends, in turn
        self.marks: set[tuple[int, Lyric]] = set()
        latest: dict[int, Lyric] = {}
        for bar, lyric in self._later_syllables():
            edges, before = self._edges[lyric.line], latest.get(lyric.line)
            if len(edges) % 2:
                edges.append((bar, lyric.note))
            if (
                _SIMILE.fullmatch(lyric.text)
                and (before is None or before.ends_word)
                and self._leaves_a_gap(bar, lyric)
            ):
                edges.append((bar, lyric.note))
                self.marks.add((bar, lyric))
            latest[lyric.line] = lyric

    def _later_syllables(self) -> Iterator[tuple[int, Lyric]]:
        for bar, lines in self._bars.items():
            for line, lyrics in lines.items():
                if line != self._first_line:
                    yield from ((bar, lyric) for lyric in lyrics if lyric.text)

    def _leaves_a_gap(self, bar: int, mark: Lyric) -> bool:
        """Whether the next note lacks a syllable on this line. If it has one, "sim." is a word, as in Portuguese."""
        lines = self._bars[bar]
        following = next((each.note for each in lines.get(self._first_line, ()) if each.note > mark.note), None)
        return all(each.note != following for each in lines[mark.line])

    def borrowed(self, bar: int, line: int) -> list[Lyric]:
        """The syllables of the first line that another line sings in a bar."""
        if not (edges := self._edges.get(line)):
            return []
        first = self._bars[bar].get(self._first_line, ())
        return [lyric for lyric in first if bisect_right(edges, (bar, lyric.note)) % 2]


def upbeats(lines: Lines) -> Lines:
    """By verse, the words that begin it in a bar from which play goes back. Their verse numbers show them."""
    found: Lines = {}
    for lyrics in lines.values():
        for index, lyric in enumerate(lyrics):
            if (verse := verse_number(lyric)) is not None:
                found[verse] = lyrics[index:]
                break
    return {} if 1 in found else found  # if verse 1 is among them, the numbers only name the lines
