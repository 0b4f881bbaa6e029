"""Cut a printed text into the terms of the vocabulary."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from playthrough.music.words.vocabulary import COMPOUNDS, NUMBERS, VOCABULARY

_LONGEST_PHRASE = 4
_ORDINAL = r"\d+(?:(?:st|nd|rd|th|d?a|ª|e|er|[eè]?me|tes)\b|\.(?= ?(?:x|mal)\b))"
_RUN_TOGETHER = r"d[cs](?=al(?:fine|coda))|al(?=fine|coda)|(?:vier|fünf|sechs|acht)(?=mal)"
# Compiled on first use, since many scores have no words.
_WORD = rf"(?i:{_ORDINAL}|{_RUN_TOGETHER})|\d+|[^\W\d_]+|[×§⊕⨁\ue045-\ue04b\U0001d109-\U0001d10c]"
_NOTHING_ALONE = frozenset({"with", "without", "from", "go", "a", "ordinal", "time", "during"})


class Term(NamedTuple):
    kind: str  # from the vocabulary or its compounds, "number", or "" for any other word
    word: str  # its first
    start: int
    stop: int


def terms_of(text: str) -> list[Term]:
    terms: list[Term] = []
    for term in _phrases_in(text):
        before = terms[-1] if terms else term._replace(kind="")
        kind = COMPOUNDS.get((before.kind, term.kind))
        if kind is not None and before.word not in ("1st", "1.", "1a"):  # the first time is never the last
            terms[-1] = Term(kind, before.word, before.start, term.stop)
            continue
        if before.kind == "a" and len(terms) > 1 and term.kind in ("fine", "coda", "coda sign"):
            terms[-1] = before._replace(kind="until")
        terms.append(term)
    return [term._replace(kind="") if term.kind in _NOTHING_ALONE else term for term in terms]


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    table = {**VOCABULARY, "number": " | ".join(NUMBERS.values())}
    return {tuple(phrase.split()): kind for kind, spellings in table.items() for phrase in spellings.split("|")}


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(char))


def _phrases_in(text: str) -> list[Term]:
    found = list(re.finditer(_WORD, text))
    words = tuple(_folded(each.group()) for each in found)
    terms, index, phrases = [], 0, _phrases()
    while index < len(words):
        word, longest = words[index], min(_LONGEST_PHRASE, len(words) - index)
        size = next((size for size in range(longest, 1, -1) if words[index : index + size] in phrases), 1)
        unlisted = "number" if word.isdecimal() else "ordinal" if word[:1].isdecimal() else ""
        kind = phrases.get(words[index : index + size], unlisted)
        terms.append(Term(kind, word, found[index].start(), found[index + size - 1].end()))
        index += size
    return terms
