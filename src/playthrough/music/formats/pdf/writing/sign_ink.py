"""The ink of each sign, by system: what unfolding pales, a link lies on, and a proof marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.phrases import Phrase
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.signs import Ending, RepeatEnd, RepeatStart, Sign
from playthrough.music.words.navigation import read_words


class SignInk(NamedTuple):
    """Where a sign of navigation is drawn."""

    kinds: Sequence[type[Sign]]  # words may hold several signs, or only part of one
    bar: int
    system: System
    boxes: Sequence[Box]


def sign_ink(layout: Layout, builder: RoadmapBuilder) -> dict[System, list[SignInk]]:
    by_system: defaultdict[System, list[SignInk]] = defaultdict(list)
    for each in (*_repeats(layout), *_endings(layout), *_words(layout, builder)):
        by_system[each.system].append(each)
    return by_system


def _repeats(layout: Layout) -> Iterator[SignInk]:
    for number, bar in enumerate(layout.bars):
        for system, barline in bar.start_repeats:
            yield SignInk([RepeatStart], number, system, [*barline.dots_after, *barline.heavy])
        for system, barline in bar.end_repeats:
            yield SignInk([RepeatEnd], number, system, [*barline.dots_before, *barline.heavy])


def _endings(layout: Layout) -> Iterator[SignInk]:
    for bracket in layout.brackets:
        for stroke in (*bracket.strokes, *bracket.echoes):
            yield SignInk([Ending], bracket.bars.start, stroke.system, stroke.boxes)


def _words(layout: Layout, builder: RoadmapBuilder) -> Iterator[SignInk]:
    for bar, phrase, system, _, _ in layout.directions:
        reading = read_words(phrase.text)
        if boxes := _ink_of(phrase, builder.navigation_in(bar, phrase.text)):
            kinds = [type(sign) for sign in reading.signs] or ([RepeatEnd] if reading.times else [])
            yield SignInk(kinds, bar, system, boxes)


def _ink_of(phrase: Phrase, spans: Sequence[tuple[int, int]]) -> list[Box]:
    """The boxes of some characters of a phrase: one for each line that they are on."""
    letters, at = [], 0
    for letter in phrase.letters:
        at = phrase.text.index(letter.text, at)
        if any(start <= at < stop for start, stop in spans):
            letters.append((phrase.text.count("\n", 0, at), letter.box))
        at += len(letter.text)
    return [around(box for _, box in line) for _, line in groupby(letters, key=lambda pair: pair[0])]
