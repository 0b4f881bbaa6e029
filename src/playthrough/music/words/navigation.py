"""Read printed words as a musician does."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from playthrough.music.signs import Coda, Fine, Heading, Jump, Segno, Sign, ToCoda
from playthrough.music.words.terms import Term, terms_of
from playthrough.music.words.vocabulary import HEADINGS, NUMBERS

_LONGEST_TEXT = 500  # longer text is a note to the reader
_JUMPS = {
    "da capo": Jump("start"),
    "minuet da capo": Jump("start", "minuet"),
    "dal segno": Jump("segno"),
    "dal segno segno": Jump("segno", "2"),
}
_CODAS, _SEGNOS = {"coda", "coda sign"}, {"segno", "segno sign"}
_LEADS = {"until", "go to"}
_GLUE = {*_LEADS, "then", "filler", "repeat", "play", "last time", "first"}
_QUALIFIERS = {"fine", *_CODAS, *_SEGNOS, "with repeats", "without repeats", "second"}
_DOUBTFUL = {*_QUALIFIERS, *_JUMPS, *HEADINGS, "times", "twice", "thrice", "repeat", "place"}  # beside a jump
_REPEAT_VERBS = {"repeat", "ripetere", "wiederholen", "reprendre", "reprenez", "repetir", "si", "on", "wird"}


class Reading(NamedTuple):
    signs: tuple[Sign, ...] = ()
    times: int | None = None  # "3x"
    spans: tuple[tuple[int, int], ...] = ()  # the characters that are navigation
    fragment: bool = False  # "al Fine" or "senza rep.", which may complete a jump in the same bar
    unclear: bool = False
    drawn: bool = False  # a segno or coda as a symbol, not as a word


@lru_cache(maxsize=4096)
def read_words(text: str) -> Reading:
    terms = terms_of(text) if len(text) <= _LONGEST_TEXT else []
    if not any(term.kind and term.kind != "title" for term in terms):
        return Reading()
    terms = _with_implied_jump(terms)
    kinds = [term.kind for term in terms]
    if any(kind in _JUMPS for kind in kinds):
        return _read_jump(text, terms)
    if whole := _read_phrase(terms):
        return whole._replace(spans=((0, len(text)),) if whole.spans else ())
    # A sign may share its direction with other words, on a line, in brackets or in a sentence of its own.
    # There "end" is more likely that of a solo or a ritardando.
    readings = (_read_phrase(clause) for clause in _clauses(text, terms) if clause[0].word != "end")
    if clauses := [reading for reading in readings if reading and not reading.fragment]:
        signs = tuple(sign for reading in clauses for sign in reading.signs)
        times = next((reading.times for reading in clauses if reading.times), None)
        spans = tuple(_with_punctuation(text, *reading.spans[0]) for reading in clauses)
        return Reading(signs, times, spans, drawn=any(reading.drawn for reading in clauses))
    if kinds[0] in HEADINGS:
        is_second = kinds[1:2] == ["second"] and kinds[0] != "trio"  # "Menuetto II" serves as a trio
        return Reading((Heading(f"{kinds[0]} 2" if is_second else kinds[0]),))
    return Reading(unclear=_looks_like_navigation(terms))


def is_weak_fine(text: str) -> bool:
    """Whether this reads as a Fine but may be a stray syllable, as "fin" or "end" in lower case may."""
    return text.islower() and "fine" not in text and read_words(text).signs == (Fine(),)


def without(text: str, spans: Sequence[tuple[int, int]], offset: int = 0) -> str:
    """The text less its navigation. `offset` is where it began in the text that was read."""
    kept = "".join(char for at, char in enumerate(text, offset) if not any(a <= at < b for a, b in spans))
    return text if kept == text else kept.strip() if any(map(str.isalnum, kept)) else ""


def _with_implied_jump(terms: list[Term]) -> list[Term]:
    """The words "al segno" and "on reprend le Menuet" are jumps, though they have no word for one."""
    kinds = [term.kind for term in terms]
    if not _JUMPS.keys().isdisjoint(kinds):
        return terms
    at = next((index for index, kind in enumerate(kinds) if kind not in _GLUE), 0)
    if at and kinds[at - 1] in _LEADS and kinds[at] in _SEGNOS:
        return [*terms[: at - 1], terms[at - 1]._replace(kind="dal segno"), *terms[at:]]
    named = [term for term in terms if term.kind not in ("filler", "first")]
    if len(named) == 2 and not HEADINGS.isdisjoint(kinds) and any(term.word in _REPEAT_VERBS for term in named):
        return [term._replace(kind="da capo") if term.kind == "repeat" else term for term in terms]
    return terms


def _clauses(text: str, terms: Sequence[Term]) -> list[list[Term]]:
    clauses = [[terms[0]]]
    for term in terms[1:]:
        before = clauses[-1][-1]
        parted = re.search(r"[\n.,:;()\[\]–—-]", text[before.stop : term.start])
        plain = [each.kind in ("", "title") for each in (before, term)]
        beside_symbol = any(plain) and any(each.kind.endswith(" sign") for each in (before, term))
        after_heading = before is terms[0] and before.kind == "coda" and plain[1] and text[term.start].isupper()
        if (parted or beside_symbol or after_heading) and before.kind not in _LEADS:
            clauses.append([])
        clauses[-1].append(term)
    return clauses


def _with_punctuation(text: str, start: int, stop: int) -> tuple[int, int]:
    return len(text[:start].rstrip(" ([,;-")), len(text) - len(text[stop:].lstrip(".)]:!,;"))


def _label(terms: Sequence[Term], glyph: str) -> str | None:
    """A second set of signs is numbered, or drawn double."""
    kinds = [term.kind for term in terms]
    number = next((term.word for term in terms if term.kind == "number" and term.word.isdecimal()), None)
    return number or ("2" if "second" in kinds or kinds.count(glyph) > 1 else None)


def _read_phrase(terms: Sequence[Term]) -> Reading | None:
    """Words that are all one instruction, and no jump."""
    spans = ((terms[0].start, terms[-1].stop),)
    if times := _count(terms):
        return Reading(times=times, spans=spans)
    kinds = [term.kind for term in terms if term.kind not in ("first", "second", "number", "last time")]
    drawn = any(kind.endswith(" sign") for kind in kinds)
    leads, named = bool(kinds) and kinds[0] in _LEADS, set(kinds) - _LEADS
    sign: Sign
    if kinds == ["fine"] or (kinds in (["fine", "", "minuet"], ["fine", "", "scherzo"]) and terms[1].word[0] == "d"):
        sign = Fine()
    elif named and named <= _CODAS:
        label = _label(terms, "coda sign")
        sign = ToCoda(label) if leads else Coda(label)
    elif named and named <= _SEGNOS and not leads and (drawn or "segno" in (term.word for term in terms)):
        sign = Segno(_label(terms, "segno sign"))
    elif [term.word for term in terms] == ["al"]:
        return Reading(spans=spans, fragment=True)
    elif named & _QUALIFIERS - {"segno"} and named <= _QUALIFIERS | _GLUE:
        return Reading(spans=spans, fragment=True, unclear=named != {"fine"})
    else:
        return None
    return Reading((sign,), spans=spans, drawn=drawn)


def _count(terms: Sequence[Term]) -> int | None:
    rest = [term for term in terms if term.kind not in ("repeat", "play")]
    kinds = sorted("number" if term.kind in ("first", "second") else term.kind for term in rest)
    if kinds in (["twice"], ["thrice"]):
        return 2 if kinds == ["twice"] else 3
    if kinds != ["number", "times"] or terms[0].kind == "first":  # "1x" means the first time only
        return None
    word = next(term.word for term in rest if term.kind != "times")
    if word.isdecimal():
        return int(word[:9])
    return next((number for number, spellings in NUMBERS.items() if word in spellings.split()), None)


def _read_jump(text: str, terms: Sequence[Term]) -> Reading:
    kinds = [term.kind for term in terms]
    first = last = next(index for index, kind in enumerate(kinds) if kind in _JUMPS)
    before, after = kinds[first - 1] if first else None, kinds[first + 1 : first + 2]
    if before in _LEADS or (first and terms[first - 1].word == "tacet") or after == ["only"]:
        return Reading()
    jump = _JUMPS[kinds[first]]
    while last + 1 < len(terms) and kinds[last + 1] in {*_GLUE, *_QUALIFIERS, *_JUMPS, *HEADINGS, "number", "title"}:
        if kinds[last + 2 : last + 3] == ["times"] or _is_own_remark(text, terms, last + 1, last):
            break
        last += 1
    while kinds[last] in _GLUE - {"first"} and last + 1 < len(terms):
        last -= 1
    jump = _qualified(jump, terms[first + 1 : last + 1])
    # A last "al" may be completed by another direction; "al" and something unknown is a stop that would be missed.
    leads_elsewhere = any(t.kind in _LEADS and t.word != "ad" and text[t.stop :].strip() for t in terms[last:])
    unread = kinds[last] == "repeat" or (leads_elsewhere and jump.until is None)
    while first and kinds[first - 1] in {*_GLUE, *_SEGNOS, *HEADINGS, "title", "with repeats", "without repeats"}:
        if _is_own_remark(text, terms, first - 1, first):
            break
        first -= 1
        if kinds[first] not in _SEGNOS:
            jump = _qualified(jump, [terms[first]])
    others = [*terms[:first], *terms[last + 1 :]]
    if not others:
        return Reading((jump,), spans=((0, len(text)),), unclear=unread)
    span = _with_punctuation(text, terms[first].start, terms[last].stop)
    if (fine := _read_phrase(others)) and fine.signs == (Fine(),):
        return Reading((Fine(), jump), spans=((0, len(text)),))
    return Reading((jump,), spans=(span,), unclear=unread or any(term.kind in _DOUBTFUL for term in others))


def _is_own_remark(text: str, terms: Sequence[Term], index: int, neighbour: int) -> bool:
    """Whether a word such as "Allegro" is a tempo, set off from the jump, and not the name of what is repeated."""
    gap = text[terms[min(index, neighbour)].stop : terms[max(index, neighbour)].start]
    return terms[index].kind == "title" and bool(gap.strip(" '’"))


def _qualified(jump: Jump, terms: Sequence[Term]) -> Jump:
    """The jump with what the words after it add: "al Fine", "con rep.", "e poi la Coda"."""
    leads = False
    for index, (kind, *_) in enumerate(terms):
        if kind in _LEADS or kind == "then":
            leads = True
        elif kind in _CODAS and jump.until != "coda":
            # In "al segno 𝄌" the sign meant is the one shown.
            at_segno = jump.until == "segno" and (terms[index - 1].kind, kind) != ("segno", "coda sign")
            jump = replace(jump, until="segno" if at_segno else "coda", stop=_label(terms[index:], "coda sign"))
        elif kind == "fine" and jump.until is None:
            jump = replace(jump, until="fine")
        elif kind in _SEGNOS and leads and jump.to == "start":
            jump = replace(jump, until="segno")
        elif kind in ("with repeats", "without repeats"):
            jump = replace(jump, repeats=kind == "with repeats")
        elif not leads:
            jump = _retargeted(jump, terms, kind)
    return jump


def _retargeted(jump: Jump, terms: Sequence[Term], kind: str) -> Jump:
    if kind in HEADINGS and jump.to == "start":
        return replace(jump, label=kind)
    if kind == "dal segno" or (kind in _SEGNOS and jump.to == "start"):
        return replace(jump, to="segno", label=None)
    doubled = kind == "segno sign" and sum(term.kind == kind for term in terms) > 1
    return replace(jump, label="2") if jump.to == "segno" and (kind == "second" or doubled) else jump


def _looks_like_navigation(terms: Sequence[Term]) -> bool:
    for before, term in zip(["", *(term.kind for term in terms)], terms, strict=False):
        names_place = term.kind in ("place", "number", "first", "second") or len(term.word) == 1
        if (
            (term.word == "fine" and before not in _LEADS)
            or (before == "go to" and names_place)
            or term.kind in ("with repeats", "without repeats", "coda sign", "segno sign")
            or term.word in ("coda", "segno", "wiederholung")
            or (term.kind == "repeat" and term.word in _REPEAT_VERBS)
        ):
            return True
    return False
