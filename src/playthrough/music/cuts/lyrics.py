"""Lyrics as the adapters read them: syllables on numbered lines."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

_VERSE_NUMBER = re.compile(r"\s*\(?(\d{1,3})[.)](?!\d)\s*")


class Lyric(NamedTuple):
    """One syllable under one note. With no text, the syllable before is held on."""

    ref: int  # by which the adapter finds it again in its bar
    note: int  # rises through the bar, and is the same for all lyrics of one note
    voice: Hashable
    line: int  # from 0, downwards
    text: str
    ends_word: bool = True
    language: str = ""


Lyrics = Mapping[int, Sequence[Lyric]]  # those of one staff, by bar, both in written order
Lines = dict[int, list[Lyric]]  # those of one bar, by line


def verse_number(lyric: Lyric) -> int | None:
    """The number that is printed before a syllable, as in "2. Und"."""
    found = _VERSE_NUMBER.match(lyric.text)
    return int(found[1]) if found else None


def as_words(lyrics: Iterable[Lyric], count: int) -> str:
    """The first words that these syllables make, without verse numbers."""
    words: list[str] = []
    word = ""
    for lyric in lyrics:
        number = _VERSE_NUMBER.match(lyric.text)
        syllable = lyric.text[number.end() if number else 0 :].strip().strip("_")
        word += syllable.strip("- ")
        if word and lyric.ends_word and not syllable.endswith("-"):
            words += word.split()
            word = ""
        if len(words) >= count:
            break
    return " ".join([*words, word][:count]).strip()
