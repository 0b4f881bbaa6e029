"""Part a direction into clauses, each with the passes on which it holds."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from playthrough.music.words.expression import is_bare_level
from playthrough.music.words.navigation import read_words, without
from playthrough.music.words.pass_names import MOST_PASSES, TACET, Name, When, folded, names_in
from playthrough.music.words.terms import without_markup

Span = tuple[int, int]
_LONGEST_CLAUSE = 6  # words
_AROUND = " \t\n\xa0,;:=/*-–—"
_BRACKETS = (("(", ")"), ("[", "]"))
_PLAY = r"(?:play|sing|spielen|jouer|suonare|tocar)?"


class Clause(NamedTuple):
    """The part of a direction that holds on certain passes."""

    when: When | None  # None for every pass
    span: Span  # its words in the direction
    instead: str = ""  # words that the direction implies, and does not hold
    rest: Span | None = None  # the words after a name that stands in the middle

    @property
    def spans(self) -> list[Span]:
        return [self.span, self.rest] if self.rest else [self.span]

    def words_in(self, text: str) -> str:
        return self.instead or " ".join(text[start:stop] for start, stop in self.spans)


class PassWords(NamedTuple):
    """`kind` is "levels" for such as "f-p", and "name" for a name with nothing else. Unclear words have no clauses."""

    kind: Literal["words", "levels", "tacet", "name", "unclear"]
    clauses: Sequence[Clause] = ()


_UNCLEAR = PassWords("unclear")


def read_clauses(text: str) -> PassWords | None:
    text = without_markup(text)
    if spans := read_words(text).spans:  # "last time to Coda" is navigation, and goes with the signs
        return _UNCLEAR if any(names_in(without(text, spans))) else None
    whole = _trimmed(text, (0, len(text)))
    if not (names := list(names_in(text))):
        return _levels_in_turn(text, whole)
    if any(name.when is None for name in names):
        return _UNCLEAR
    clauses = _clauses(text, whole, names)
    if not clauses or any(len(each.words_in(text).split()) > _LONGEST_CLAUSE for each in clauses):
        return _UNCLEAR
    if len(clauses) == 1:
        return _lone_clause(text, clauses[0], only=names[0].only)
    has_words = [bool(each.words_in(text)) for each in clauses]
    if not any(has_words):  # as in "1er couplet / Verse 1"
        return PassWords("name", clauses)
    return PassWords("words", clauses) if all(has_words) else _UNCLEAR


def _levels_in_turn(text: str, whole: Span) -> PassWords | None:
    """As "f-p": one level for each pass. With more passes, they come round again."""
    parts = re.compile("[^-–/]+").finditer(text, *whole)
    spans = [_trimmed(text, found.span()) for found in parts]
    if len(spans) < 2 or not all(is_bare_level(text[slice(*span)]) for span in spans):
        return None
    turns = (When(frozenset(range(first, MOST_PASSES, len(spans)))) for first in range(1, len(spans) + 1))
    return PassWords("levels", list(map(Clause, turns, spans)))


def _clauses(text: str, whole: Span, names: Sequence[Name]) -> list[Clause]:
    """Each name stands before its words, or each after them, or a lone one among them. Empty if none of that is so."""
    edges = [whole[0], *(edge for name in names for edge in (name.start, name.stop)), whole[1]]
    gaps = [_trimmed(text, gap) for gap in list(pairwise(edges))[::2]]
    has_words = [any(map(_is_sign, text[slice(*gap)])) for gap in gaps]
    gaps = [gap if worded else (0, 0) for gap, worded in zip(gaps, has_words, strict=True)]
    whens = [name.when for name in names]
    before = text[whole[0] : names[0].start]
    if not has_words[0]:
        return list(map(Clause, whens, gaps[1:]))
    if has_words[-1]:
        is_set_off = re.search(r"[,;(\[\n/–—-]\s*$", before)
        if is_set_off and not text[names[0].stop :].startswith((")", "]")):
            return _with_opening(text, gaps[0], list(map(Clause, whens, gaps[1:])))
        return [Clause(whens[0], gaps[0], rest=gaps[1])] if len(names) == 1 else []
    if (aside := re.search(r"[(\[]\s*[^\s()\[\]][^()\[\]]*$", before)) and aside.start():  # "f (p 2nd time)"
        bracket = whole[0] + aside.start()
        gaps[0] = _trimmed(text, (bracket, names[0].start))
        return _with_opening(text, _trimmed(text, (whole[0], bracket)), list(map(Clause, whens, gaps)))
    return list(map(Clause, whens, gaps))


def _with_opening(text: str, opening: Span, clauses: list[Clause]) -> list[Clause]:
    """Words before the named ones hold on every pass, but one level gives way to another."""
    gives_way = len(clauses) == 1 and all(is_bare_level(text[slice(*span)]) for span in (opening, clauses[0].span))
    return [Clause(clauses[0].when.opposite() if gives_way and clauses[0].when else None, opening), *clauses]


def _lone_clause(text: str, clause: Clause, *, only: bool) -> PassWords:
    """A player who rests on some passes is told to play on the others."""
    words = clause.words_in(text)
    others = clause.when.opposite() if clause.when else None
    if tacet := re.search(TACET, folded(words)):
        return PassWords("tacet", [clause, Clause(others, (0, 0), f"{words[: tacet.start()]}play")])
    if not words and not only:
        return PassWords("name", [clause])
    if re.fullmatch(_PLAY, folded(words)):
        return PassWords("tacet", [Clause(others, (0, 0), "tacet"), clause._replace(instead="" if words else "play")])
    return PassWords("words", [clause])


def _is_sign(char: str) -> bool:
    """A letter, a digit or a symbol of music."""
    return char.isalnum() or char >= "\u2600"


def _trimmed(text: str, span: Span) -> Span:
    """A span without the punctuation around it, and without brackets that enclose it or have no partner in it."""
    start, stop = span
    while start < stop:
        words = text[start:stop]
        if words[0] in f"{_AROUND}.)]" or any(words[0] == a and b not in words for a, b in _BRACKETS):
            start += 1
        elif words[-1] in f"{_AROUND}([" or any(words[-1] == b and a not in words for a, b in _BRACKETS):
            stop -= 1
        elif (words[0], words[-1]) in _BRACKETS and words[-1] not in words[:-1]:
            start, stop = start + 1, stop - 1
        else:
            break
    return start, stop
