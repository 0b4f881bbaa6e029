"""Align `w:` and `s:` lines with their notes, so that each bar can take its own share along."""

import re
from collections.abc import Iterable, Iterator, Sequence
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
    aligned, start = Aligned({}, []), (0, 0)
    totals: dict[int, list[int]] = {}

    def before(bar: int, token: int | None) -> int:
        if bar not in totals:
            totals[bar] = [0]
            for count in note_counts(voice.bar(bar).tokens):
                totals[bar].append(totals[bar][-1] + count)
        return totals[bar][-1 if token is None else min(token, len(totals[bar]) - 1)]

    def stretches(first: tuple[int, int], stop: tuple[int, int]) -> list[_Stretch]:
        return [
            _Stretch(
                bar, before(bar, first[1]) if bar == first[0] else 0, before(bar, stop[1] if bar == stop[0] else None)
            )
            for bar in range(first[0], min(stop[0] + 1, len(voice.bars)))
        ]

    for underlay in (each for each in voice.underlays if each.name == name):
        rows = [_ITEMS[name].findall(row) for row in underlay.rows]
        for first in [start] if strict else [max(start, underlay.line_start), start]:
            covered = stretches(first, underlay.stop)
            opens = _opens_with_barline(voice.bar(first[0]).tokens, first[1])
            placed = [list(_placed(row[opens and row[:1] == ["|"] :], covered)) for row in rows]
            if fits := all(bar >= 0 for row in placed for bar, _, _ in row):
                break
        if not fits:
            aligned.overflow.append(max(underlay.stop[0] - 1, 0))
        for verse, row in enumerate(placed):
            for bar, note, item in (each for each in row if each[0] >= 0):
                own = aligned.bars.setdefault(bar, [])
                own += [[] for _ in range(verse + 1 - len(own))]
                own[verse] += [*[SKIP] * (note - len(own[verse])), item]
        start = underlay.stop
    return aligned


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
