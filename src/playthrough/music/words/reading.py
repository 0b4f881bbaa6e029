"""What one printed direction says about the route."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.signs import Sign, Time
from playthrough.music.words.terms import Term

Span = tuple[int, int]  # of characters

# Kinds of term that several readers ask for.
PLAIN = frozenset({"", "title"})
CODAS = frozenset({"coda", "coda sign"})
SEGNOS = frozenset({"segno", "segno sign"})
LEADS = frozenset({"until", "go to"})
TIMES = frozenset({"nth time", "nth verse", "last time", "after the jump"})
GLUE = LEADS | TIMES | {"then", "filler", "repeat", "play", "first"}
QUALIFIERS = CODAS | SEGNOS | {"fine", "with repeats", "without repeats", "second"}


class Reading(NamedTuple):
    """What the words of a direction mean for the route."""

    signs: tuple[Sign, ...] = ()
    times: int | None = None  # "3x"
    spans: tuple[Span, ...] = ()  # the characters that are navigation
    fragment: bool = False  # "al Fine" or "senza rep.", which may complete a jump in the same bar
    unclear: bool = False
    drawn: bool = False  # a segno or coda as a symbol, not as a word
    weak: bool = False  # a Fine such as "Schluss", which is only a word unless a jump needs it
    about_repeat: bool = False  # unclear, unless it stands in a written repeat: "repeat until cue"
    leaves_count_open: bool = False  # "vamp"


def with_punctuation(text: str, start: int, stop: int) -> Span:
    """The span with the brackets and stops that would be left hanging without it."""
    return len(text[:start].rstrip(" ([,;-")), len(text) - len(text[stop:].lstrip(".)]:!,;"))


def set_label(terms: Sequence[Term], glyph: str) -> str | None:
    """The label of a further set of signs, which is numbered or drawn double."""
    for term in terms:
        if term.kind == "number" and term.word.isdecimal():
            return term.word
    kinds = [term.kind for term in terms]
    return "2" if "second" in kinds or kinds.count(glyph) > 1 else None


def time_named(terms: Sequence[Term]) -> Time:
    for term in terms:
        if term.kind in ("nth time", "nth verse"):
            return term.number
        if term.kind == "last time":
            return "last"
    return None
