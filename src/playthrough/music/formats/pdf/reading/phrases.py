"""Rebuild words and phrases from single letters, and give each to its system."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.letters import SYMBOLS, Letter
from playthrough.music.signs import ToCoda
from playthrough.music.words.navigation import read_words
from playthrough.music.words.terms import terms_of

# In shares of the size of the type.
_SAME_BASELINE, _WORD_GAP, _PHRASE_GAP = 0.15, 0.13, 0.8
_LEADS_TO_SYMBOL = ("until", "go to", "then", "dal segno", "da capo")


class Phrase(NamedTuple):
    """Letters that are read together."""

    text: str
    letters: Sequence[Letter]
    box: Box

    @property
    def baseline(self) -> float:
        return self.letters[0].setting.baseline

    @property
    def size(self) -> float:
        return self.letters[0].setting.size

    @property
    def style(self) -> tuple[str, int]:
        return self.letters[0].font, round(2 * self.size)


def make_phrases(letters: Iterable[Letter]) -> list[Phrase]:
    letters = list(letters)
    phrases = [phrase for line in _lines(each for each in letters if each.text not in SYMBOLS) for phrase in _cut(line)]
    placed: list[Box] = []
    for symbol in sorted((each for each in letters if each.text in SYMBOLS), key=lambda each: each.box):
        if not any(box.holds(symbol.box.x, symbol.box.y) for box in placed):  # found whole, and in a piece
            placed.append(symbol.box)
            _add_symbol(Phrase(symbol.text, [symbol], symbol.box), phrases)
    return phrases


def joined(first: Phrase, second: Phrase, between: str = " ") -> Phrase:
    text = f"{first.text}{between}{second.text}"
    return Phrase(text, [*first.letters, *second.letters], around((first.box, second.box)))


def _lines(letters: Iterable[Letter]) -> list[list[Letter]]:
    lines: list[list[Letter]] = []
    for letter in sorted(letters, key=lambda each: each.setting.baseline):
        if not lines or letter.setting.baseline - lines[-1][-1].setting.baseline > _SAME_BASELINE * letter.setting.size:
            lines.append([])
        lines[-1].append(letter)
    return [sorted(line, key=lambda each: each.setting.start) for line in lines]


def _cut(line: Sequence[Letter]) -> Iterator[Phrase]:
    text, run = line[0].text, [line[0]]
    for letter in line[1:]:
        last = run[-1]
        size = max(letter.setting.size, last.setting.size)
        if letter.text == last.text and letter.setting.start - last.setting.start < 0.1 * size:
            continue  # printed twice, to look bold
        gap = (letter.setting.start - last.setting.stop) / size
        changes_type = letter.font != last.font or abs(letter.setting.size - last.setting.size) > 0.1 * size
        if gap > (1.5 * _WORD_GAP if changes_type else _PHRASE_GAP):
            yield Phrase(text, run, around(each.box for each in run))
            text, run = "", []
        text += f" {letter.text}" if run and gap > _WORD_GAP else letter.text
        run.append(letter)
    yield Phrase(text, run, around(each.box for each in run))


def _add_symbol(symbol: Phrase, phrases: list[Phrase]) -> None:
    """A sign is part of the words beside it in "To 𝄌" and "𝄌 Coda", but not in "Fine 𝄋"."""
    level = [each for each in phrases if each.box.top < symbol.box.bottom and symbol.box.top < each.box.bottom]
    before = next((each for each in level if _are_neighbours(each, symbol) and _leads_to_symbol(each.text)), None)
    after = next((each for each in level if _are_neighbours(symbol, each)), None)
    if after and not _continues(after.text, after_words=before is not None):
        after = None
    if before:
        phrases.remove(before)
        symbol = joined(before, symbol)
    if after:
        phrases.remove(after)
        symbol = joined(symbol, after)
    phrases.append(symbol)


def _are_neighbours(first: Phrase, second: Phrase) -> bool:
    reach = 1.2 * min(first.size, second.size)
    return first.box.x < second.box.left and -reach / 2 < second.box.left - first.box.right < reach


def _leads_to_symbol(text: str) -> bool:
    terms = terms_of(text)
    if text in SYMBOLS or any(isinstance(sign, ToCoda) for sign in read_words(text).signs):
        return True
    return bool(terms) and (terms[-1].kind in _LEADS_TO_SYMBOL or terms[-1].word in ("dal", "segno"))


def _continues(text: str, after_words: bool) -> bool:
    terms = terms_of(text)
    kinds = ("until", "then", "filler", "with repeats", "without repeats") if after_words else ()
    return bool(terms) and terms[0].kind in (*kinds, "coda", "segno")
