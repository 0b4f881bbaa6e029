"""Cut a printed text into the terms of the vocabulary."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

from playthrough.music.words.vocabulary import (
    COMPOUNDS,
    EVERYDAY,
    HEADINGS,
    NUMBERS,
    ORDINALS,
    SYMBOLS,
    VOCABULARY,
)

_LONGEST_PHRASE = 4
_ORDINAL = r"\d+(?:(?:st|nd|rd|th|d?a|ª|\.?e|er|[dr]e|[eè]re|[eè]?me|tes)\b|\.(?= ?(?:x|mal|strophe|vers)\b))"
_RUN_TOGETHER = r"d[cs](?=al(?:fine|coda))|al(?=fine|coda)|(?:vier|fünf|sechs|acht)(?=mal)"
_LETTERS = r"[^\W\d_]+"
# Patterns are compiled on first use, since many scores have no words.
_WORD = rf"(?i:{_ORDINAL}|{_RUN_TOGETHER})|\d+|{_LETTERS}|[×§⊕⨁\ue045-\ue04b\U0001d109-\U0001d10c]"
_MARKUP = r"<sym>(\w*)</sym>|</?(?:font|[bius]|su[bp])(?:\s[^<>]*)?/?>"
_NOTHING_ALONE = frozenset({"with", "without", "from", "go", "a", "time", "verse", "during", "as"})


class Term(NamedTuple):
    """A word or phrase of the vocabulary, and where it stands in the text."""

    kind: str  # from the vocabulary or its compounds, "number", "ordinal", or "" for any other word
    word: str  # its first
    start: int
    stop: int
    number: int | None = None  # the value of a number, an ordinal, an "nth time" or an "nth verse"
    everyday: bool = False


class _Meaning(NamedTuple):
    """What the vocabulary says of a word or phrase."""

    kind: str
    number: int | None = None
    everyday: bool = False


_UNKNOWN = _Meaning("")


def terms_of(text: str) -> list[Term]:
    terms: list[Term] = []
    for term in _phrases_in(without_markup(text)):
        if terms and (compound := _compound(terms[-1], term)):
            terms[-1] = compound
            continue
        if len(terms) > 1 and terms[-1].kind == "a" and term.kind in ("fine", "coda", "coda sign"):
            terms[-1] = terms[-1]._replace(kind="until")
        terms.append(term)
    return [term._replace(kind="") if term.kind in _NOTHING_ALONE else term for term in terms]


def has_word_of(kinds: Container[str], text: str) -> bool:
    """Whether a single word of the text is of one of these kinds. Far quicker than reading it."""
    meanings = _meanings()
    words = re.findall(_LETTERS, without_markup(text))
    return any(meanings.get((_folded(word),), _UNKNOWN).kind in kinds for word in words)


def kinds_of(terms: Sequence[Term]) -> list[str]:
    return [term.kind for term in terms]


def without_markup(text: str) -> str:
    """The text at the same length, with spaces for the tags of MuseScore, which its exports leave in."""
    if "<" not in text:
        return text
    return re.sub(_MARKUP, lambda tag: SYMBOLS.get(tag[1], "").ljust(len(tag[0])), text)


def _compound(first: Term, second: Term) -> Term | None:
    kind = COMPOUNDS.get((first.kind, second.kind))
    if kind is None:
        return None
    return Term(kind, first.word, first.start, second.stop, first.number, second.everyday)


@cache
def _meanings() -> dict[tuple[str, ...], _Meaning]:
    rows = [
        *((_Meaning(kind), spellings) for kind, spellings in (VOCABULARY | HEADINGS).items()),
        *((_Meaning(kind, everyday=True), spellings) for kind, spellings in EVERYDAY.items()),
        *((_Meaning("number", number), spellings) for number, spellings in NUMBERS.items()),
        *((_Meaning("ordinal", number), spellings) for number, spellings in ORDINALS.items()),
    ]
    return {tuple(phrase.split()): meaning for meaning, spellings in rows for phrase in spellings.split("|")}


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(char))


def _phrases_in(text: str) -> list[Term]:
    found = list(re.finditer(_WORD, text))
    words = tuple(_folded(each.group()) for each in found)
    terms = []
    index = 0
    while index < len(words):
        phrase = _longest_phrase(words[index : index + _LONGEST_PHRASE])
        start, stop = found[index].start(), found[index + len(phrase) - 1].end()
        kind, number, everyday = _meaning(phrase, text[start:stop])
        terms.append(Term(kind, phrase[0], start, stop, number, everyday))
        index += len(phrase)
    return terms


def _longest_phrase(words: tuple[str, ...]) -> tuple[str, ...]:
    meanings = _meanings()
    while len(words) > 1 and words not in meanings:
        words = words[:-1]
    return words


def _meaning(phrase: tuple[str, ...], printed: str) -> _Meaning:
    meaning = _meanings().get(phrase, _UNKNOWN)
    if phrase[0][:1].isdecimal():
        number = int("".join(filter(str.isdecimal, phrase[0]))[:9])
        return _Meaning(meaning.kind or ("number" if phrase[0].isdecimal() else "ordinal"), number)
    if phrase == ("d", "c") and "." not in printed:
        # Without a dot these may be the names of notes or chords: "d c", "D/C", "G D C".
        return meaning._replace(everyday=True) if printed.split() == ["D", "C"] else _UNKNOWN
    if printed in ("dc", "ds", "d s"):  # "dc" may be two notes as well
        return meaning._replace(everyday=True)
    return meaning
