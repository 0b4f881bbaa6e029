"""Read printed words as a musician does."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from playthrough.music.signs import Coda, Fine, Heading, Jump, Segno, Sign, ToCoda
from playthrough.music.vocabulary import HEADINGS, NUMBERS, VOCABULARY

_LONGEST_TEXT = 500  # longer text is a note to the reader
_LONGEST_PHRASE = 4
_WORD = re.compile(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+|[×\ue045-\ue04b\U0001d109-\U0001d10c]")
_JUMPS = {
    "da capo": Jump("start"),
    "minuet da capo": Jump("start", "minuet"),
    "dal segno": Jump("segno"),
    "dal segno segno": Jump("segno", "2"),
}
_CODAS, _SEGNOS = {"coda", "coda sign"}, {"segno", "segno sign"}
_GLUE = {"until", "then", "filler", "repeat", "play", "last time", "first"}
_QUALIFIERS = {"fine", *_CODAS, *_SEGNOS, "with repeats", "without repeats", "second"}


class Reading(NamedTuple):
    signs: tuple[Sign, ...] = ()
    times: int | None = None  # "3x"
    spans: tuple[tuple[int, int], ...] = ()  # the characters that are navigation
    fragment: bool = False  # "al Fine" or "senza rep.", which may complete a jump in the same bar
    unclear: bool = False
    drawn: bool = False  # a segno or coda as a symbol, not as a word


class _Term(NamedTuple):
    kind: str  # a key of the vocabulary, "number", or "" for any other word
    word: str
    start: int
    stop: int


@lru_cache(maxsize=4096)
def read_words(text: str) -> Reading:
    terms = _terms(text) if len(text) <= _LONGEST_TEXT else []
    kinds = [term.kind for term in terms]
    if not any(kinds):
        return Reading()
    if any(kind in _JUMPS for kind in kinds):
        return _read_jump(text, terms)
    if whole := _read_phrase(terms):
        return whole._replace(spans=((0, len(text)),) if whole.spans else ())
    # A sign may share its direction with other words, on a line, in brackets or in a sentence of its own.
    clauses = [reading for clause in _clauses(text, terms) if (reading := _read_phrase(clause)) and reading.spans]
    if clauses := [reading for reading in clauses if not reading.fragment]:
        signs = tuple(sign for reading in clauses for sign in reading.signs)
        times = next((reading.times for reading in clauses if reading.times), None)
        spans = tuple(_with_punctuation(text, *reading.spans[0]) for reading in clauses)
        return Reading(signs, times, spans, drawn=any(reading.drawn for reading in clauses))
    if kinds[0] in HEADINGS:
        is_second = kinds[1:2] == ["second"] and kinds[0] != "trio"  # "Menuetto II" serves as a trio
        return Reading((Heading(f"{kinds[0]} 2" if is_second else kinds[0]),))
    return Reading(unclear=_looks_like_navigation(terms))


def without(text: str, spans: Sequence[tuple[int, int]], offset: int = 0) -> str:
    """The text less its navigation. `offset` is where it began in the text that was read."""
    kept = "".join(char for at, char in enumerate(text, offset) if not any(a <= at < b for a, b in spans))
    return text if kept == text else kept.strip() if any(map(str.isalnum, kept)) else ""


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    table = {**VOCABULARY, "number": " | ".join(NUMBERS.values())}
    return {tuple(phrase.split()): kind for kind, spellings in table.items() for phrase in spellings.split("|")}


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(char))


def _terms(text: str) -> list[_Term]:
    found = list(_WORD.finditer(text))
    words = tuple(_folded(each.group()) for each in found)
    terms, index, phrases = [], 0, _phrases()
    while index < len(words):
        longest = min(_LONGEST_PHRASE, len(words) - index)
        size = next((size for size in range(longest, 1, -1) if words[index : index + size] in phrases), 1)
        kind = phrases.get(words[index : index + size], "number" if words[index].isdecimal() else "")
        terms.append(_Term(kind, words[index], found[index].start(), found[index + size - 1].end()))
        index += size
    return terms


def _clauses(text: str, terms: Sequence[_Term]) -> list[list[_Term]]:
    clauses = [[terms[0]]]
    for term in terms[1:]:
        before = clauses[-1][-1]
        parted = re.search(r"[\n.,;()\[\]–—-]", text[before.stop : term.start]) or (
            (term.kind.endswith(" sign") and not before.kind) or (before.kind.endswith(" sign") and not term.kind)
        )
        if parted and before.kind != "until":
            clauses.append([])
        clauses[-1].append(term)
    return clauses


def _with_punctuation(text: str, start: int, stop: int) -> tuple[int, int]:
    return len(text[:start].rstrip(" ([,;-")), len(text) - len(text[stop:].lstrip(".)]:!,;"))


def _label(terms: Sequence[_Term], glyph: str) -> str | None:
    """A second set of signs is numbered, or drawn double."""
    kinds = [term.kind for term in terms]
    number = next((term.word for term in terms if term.kind == "number" and term.word.isdecimal()), None)
    return number or ("2" if "second" in kinds or kinds.count(glyph) > 1 else None)


def _read_phrase(terms: Sequence[_Term]) -> Reading | None:
    """Words that are all one instruction, and no jump."""
    spans = ((terms[0].start, terms[-1].stop),)
    if times := _count(terms):
        return Reading(times=times, spans=spans)
    kinds = [term.kind for term in terms if term.kind not in ("first", "second", "number", "last time")]
    drawn = any(kind.endswith(" sign") for kind in kinds)
    leads, named = kinds[:1] == ["until"], set(kinds) - {"until"}
    sign: Sign
    if kinds == ["fine"]:
        sign = Fine()
    elif named and named <= _CODAS:
        label = _label(terms, "coda sign")
        sign = ToCoda(label) if leads else Coda(label)
    elif named and named <= _SEGNOS and (drawn or "segno" in (term.word for term in terms) or leads):
        label = _label(terms, "segno sign")
        sign = Jump("segno", label) if leads else Segno(label)
    elif named & _QUALIFIERS - {"segno"} and named <= _QUALIFIERS | _GLUE:
        return Reading(spans=spans, fragment=True, unclear=named != {"fine"})
    else:
        return None
    return Reading((sign,), spans=spans, drawn=drawn)


def _count(terms: Sequence[_Term]) -> int | None:
    rest = [term for term in terms if term.kind not in ("repeat", "play")]
    kinds = sorted("number" if term.kind in ("first", "second") else term.kind for term in rest)
    if kinds in (["twice"], ["thrice"]):
        return 2 if kinds == ["twice"] else 3
    if kinds != ["number", "times"]:
        return None
    word = next(term.word for term in rest if term.kind != "times")
    if word.isdecimal():
        return int(word[:9])
    return next((number for number, spellings in NUMBERS.items() if word in spellings.split()), None)


def _read_jump(text: str, terms: Sequence[_Term]) -> Reading:
    kinds = [term.kind for term in terms]
    first = last = next(index for index, kind in enumerate(kinds) if kind in _JUMPS)
    before, after = kinds[first - 1] if first else None, kinds[first + 1 : first + 2]
    if before in ("during", "until") or (first and terms[first - 1].word == "tacet") or after == ["only"]:
        return Reading()
    jump = _JUMPS[kinds[first]]
    while last + 1 < len(terms) and kinds[last + 1] in {*_GLUE, *_QUALIFIERS, *_JUMPS, *HEADINGS, "number"}:
        last += 1
    while kinds[last] in _GLUE - {"first"}:
        last -= 1
    jump = _qualified(jump, terms[first + 1 : last + 1])
    while first and kinds[first - 1] in {*_GLUE, *_SEGNOS, *HEADINGS, "with repeats", "without repeats"}:
        first -= 1
        if kinds[first] not in _SEGNOS:
            jump = _qualified(jump, [terms[first]])
    others = [*terms[:first], *terms[last + 1 :]]
    if not others:
        return Reading((jump,), spans=((0, len(text)),))
    span = _with_punctuation(text, terms[first].start, terms[last].stop)
    if (fine := _read_phrase(others)) and fine.signs == (Fine(),):
        return Reading((Fine(), jump), spans=((0, len(text)),))
    doubtful = any(term.kind in {*_QUALIFIERS, *_JUMPS, *HEADINGS, "times"} for term in others)
    return Reading((jump,), spans=(span,), unclear=doubtful)


def _qualified(jump: Jump, terms: Sequence[_Term]) -> Jump:
    """The jump with what the words after it add: "al Fine", "con rep.", "e poi la Coda"."""
    leads = False
    for index, (kind, *_) in enumerate(terms):
        if kind in ("until", "then"):
            leads = True
        elif kind in _CODAS and jump.until != "coda":
            jump = replace(
                jump, until="segno" if jump.until == "segno" else "coda", stop=_label(terms[index:], "coda sign")
            )
        elif kind == "fine" and jump.until is None:
            jump = replace(jump, until="fine")
        elif kind in _SEGNOS and leads and jump.to == "start":
            jump = replace(jump, until="segno")
        elif kind in ("with repeats", "without repeats"):
            jump = replace(jump, repeats=kind == "with repeats")
        elif not leads:
            jump = _retargeted(jump, terms, kind)
    return jump


def _retargeted(jump: Jump, terms: Sequence[_Term], kind: str) -> Jump:
    if kind in HEADINGS and jump.to == "start":
        return replace(jump, label=kind)
    if kind == "dal segno" or (kind in _SEGNOS and jump.to == "start"):
        return replace(jump, to="segno", label=None)
    doubled = kind == "segno sign" and sum(term.kind == kind for term in terms) > 1
    return replace(jump, label="2") if jump.to == "segno" and (kind == "second" or doubled) else jump


def _looks_like_navigation(terms: Sequence[_Term]) -> bool:
    kinds = [term.kind for term in terms]
    stated_fine = any(
        term.word == "fine" and before != "until" for before, term in zip(["", *kinds], terms, strict=False)
    )
    again = {"with repeats", "without repeats", "coda sign", "segno sign"}
    return stated_fine or bool(again & set(kinds)) or any(t.word in ("coda", "segno", "repeat") for t in terms)
