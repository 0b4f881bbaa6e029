"""Read a direction that holds words of navigation, alone or among others."""

import re
from collections.abc import Sequence

from playthrough.music.signs import Heading
from playthrough.music.words.doubts import doubt_about
from playthrough.music.words.headings import heading_in
from playthrough.music.words.jumps import JUMPS, read_jump, with_implied_jump
from playthrough.music.words.phrases import read_phrase
from playthrough.music.words.reading import LEADS, PLAIN, Reading, with_punctuation
from playthrough.music.words.terms import Term


def read_sentence(text: str, terms: list[Term]) -> Reading:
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
    if before.kind in PLAIN:
        return term.kind.endswith(" sign")
    if term.kind not in PLAIN:
        return False
    follows_heading = index == 1 and before.kind == "coda" and text[term.start].isupper()  # "CODA Più mosso"
    return follows_heading or before.kind.endswith(" sign")
