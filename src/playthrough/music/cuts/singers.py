"""Sort the lyrics of a staff by who sings them, and in which language."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from playthrough.music.cuts.languages import lines_by_language
from playthrough.music.cuts.lyrics import Lines, Lyric, Lyrics


class Text(NamedTuple):
    """The words of one singer in one language."""

    verses: Sequence[int]  # the line of each
    bars: Mapping[int, Lines]
    top: int  # the line to which the verse that is sung moves

    def lines_in(self, bars: Iterable[int]) -> list[int]:
        """The lines that have a syllable in any of these bars."""
        found = set[int]()
        for bar in bars:
            for line, lyrics in self.bars.get(bar, {}).items():
                if line not in found and any(lyric.text for lyric in lyrics):
                    found.add(line)
        return sorted(found)


Singer = Sequence[Text]  # one for each language


def singers_of(lyrics: Lyrics, languages: int | None) -> list[Singer]:
    """The singers of one staff. `languages` is how many there are, where the user says so."""
    lines_of: defaultdict[Hashable, set[int]] = defaultdict(set)
    for found in lyrics.values():
        for lyric in found:
            if lyric.text:
                lines_of[lyric.voice].add(lyric.line)
    groups = _lines_sung_together(lines_of.values())
    return [_singer(lyrics, lines, languages, is_alone=len(groups) == 1) for lines in groups]


def _lines_sung_together(voices: Iterable[set[int]]) -> list[set[int]]:
    """The lines of each singer, given those of each voice.

    Voices that share no line, as sopranos and altos may, each have their own verses. Where they share one, the second
    voice holds the extra notes of a verse.
    """
    groups: list[set[int]] = []
    for lines in voices:
        joined = lines.union(*(group for group in groups if group & lines))
        groups = [*(group for group in groups if not group & lines), joined]
    return groups


def _singer(lyrics: Lyrics, lines: Collection[int], languages: int | None, *, is_alone: bool) -> Singer:
    syllables: dict[int, list[Lyric]] = {line: [] for line in sorted(lines)}
    for found in lyrics.values():
        for lyric in found:
            if lyric.text and lyric.line in syllables:
                syllables[lyric.line].append(lyric)
    tops = range(len(lines)) if is_alone else sorted(lines)
    by_language = zip(lines_by_language(syllables, languages), tops, strict=False)
    return [Text(verses, _on_lines(lyrics, set(verses)), top) for verses, top in by_language]


def _on_lines(lyrics: Lyrics, lines: Collection[int]) -> dict[int, Lines]:
    bars: dict[int, Lines] = {}
    for bar, found in lyrics.items():
        for lyric in found:
            if lyric.line in lines:
                bars.setdefault(bar, {}).setdefault(lyric.line, []).append(lyric)
    return bars
