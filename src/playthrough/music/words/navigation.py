"""Read printed words as a musician does."""

import re
from collections.abc import Sequence
from functools import lru_cache

from playthrough.music.signs import Heading
from playthrough.music.words.doubts import doubt_about
from playthrough.music.words.headings import heading_in
from playthrough.music.words.jumps import JUMPS, read_jump, with_implied_jump
from playthrough.music.words.open_repeats import is_open_repeat
from playthrough.music.words.phrases import read_phrase
from playthrough.music.words.reading import LEADS, Reading, Span, with_punctuation
from playthrough.music.words.terms import Term, terms_of, without_markup

_LONGEST_TEXT = 500  # longer text is a note to the reader
_PLAIN = ("", "title")


@lru_cache(maxsize=4096)
def read_words(text: str) -> Reading:
    if len(text) > _LONGEST_TEXT:
        return Reading()
    text = without_markup(text)
    reading = _read(text)
    return reading._replace(leaves_count_open=True) if reading.times is None and is_open_repeat(text) else reading


def _read(text: str) -> Reading:
    terms = terms_of(text)
    if all(term.kind in _PLAIN for term in terms):
        return Reading()
    terms = with_implied_jump(terms)
    if any(term.kind in JUMPS for term in terms):
        return read_jump(text, terms)
    if whole := read_phrase(terms):
        return whole._replace(spans=((0, len(text)),))
    if shared := _read_clauses(text, terms):
        return shared
    if name := heading_in(text, terms):
        return Reading((Heading(name),))
    return doubt_about(text, terms)


def without(text: str, spans: Sequence[Span], offset: int = 0) -> str:
    """The text less its navigation. `offset` is where it began in the text that was read."""
    kept = "".join(char for at, char in enumerate(text, offset) if not any(a <= at < b for a, b in spans))
    if kept == text:
        return text
    has_words = any(map(str.isalnum, without_markup(kept)))
    return kept.strip() if has_words else ""


def _read_clauses(text: str, terms: Sequence[Term]) -> Reading | None:
    """The signs that share a direction with other words: on a line, in brackets or in a sentence of their own."""
    readings = []
    for clause in _clauses(text, terms):
        is_speech = any(term.everyday for term in clause)
        if not is_speech and (reading := read_phrase(clause)) and not reading.fragment:
            readings.append(reading)
    if not readings:
        return None
    return Reading(
        signs=tuple(sign for reading in readings for sign in reading.signs),
        times=next((reading.times for reading in readings if reading.times), None),
        spans=tuple(with_punctuation(text, *reading.spans[0]) for reading in readings),
        drawn=any(reading.drawn for reading in readings),
    )


def _clauses(text: str, terms: Sequence[Term]) -> list[list[Term]]:
    clauses = [[terms[0]]]
    for index in range(1, len(terms)):
        if _begins_clause(text, terms, index):
            clauses.append([])
        clauses[-1].append(terms[index])
    return clauses


def _begins_clause(text: str, terms: Sequence[Term], index: int) -> bool:
    before, term = terms[index - 1], terms[index]
    if before.kind in LEADS:
        return False
    if re.search(r"[\n.,:;()\[\]–—-]", text[before.stop : term.start]):
        return True
    if before.kind in _PLAIN:
        return term.kind.endswith(" sign")
    if term.kind not in _PLAIN:
        return False
    follows_heading = index == 1 and before.kind == "coda" and text[term.start].isupper()  # "CODA Più mosso"
    return follows_heading or before.kind.endswith(" sign")
