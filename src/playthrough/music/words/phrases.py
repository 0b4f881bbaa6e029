"""Read words that are all one instruction, and no jump: a stop, a target or a count."""

from collections.abc import Sequence
from itertools import pairwise

from playthrough.music.signs import Coda, Fine, Segno, Sign, ToCoda
from playthrough.music.words.reading import (
    CODAS,
    GLUE,
    LEADS,
    QUALIFIERS,
    SEGNOS,
    TIMES,
    Reading,
    set_label,
    time_named,
)
from playthrough.music.words.terms import Term, kinds_of
from playthrough.music.words.vocabulary import HEADINGS

_NUMERALS = frozenset({"first", "second", "number"})
_OF = ("del", "della", "dell", "dello", "du", "de", "des", "der")


def read_phrase(terms: Sequence[Term]) -> Reading | None:
    spans = ((terms[0].start, terms[-1].stop),)
    if times := _count(terms):
        return Reading(times=times, spans=spans)
    terms = _with_count_as_time(terms)
    core = _core(terms)
    if sign := _sign(terms, core):
        drawn = any(term.kind.endswith(" sign") for term in core)
        weak = sign == Fine() and core[0].everyday
        return Reading((sign,), spans=spans, drawn=drawn, weak=weak)
    if [term.word for term in terms] == ["al"]:
        return Reading(spans=spans, fragment=True)
    named = set(kinds_of(core)) - LEADS
    if named & QUALIFIERS - {"segno"} and named <= QUALIFIERS | GLUE:
        return Reading(spans=spans, fragment=True, unclear=named != {"fine"})
    return None


def _core(terms: Sequence[Term]) -> list[Term]:
    """The terms less those that only number a sign, or say when it acts."""
    is_timed = not TIMES.isdisjoint(kinds_of(terms))
    return [
        term for term in terms if not (term.kind in TIMES or _is_numeral(term) or (is_timed and term.kind == "only"))
    ]


def _is_numeral(term: Term) -> bool:
    """Numbers in words are left out: "très fin" holds no Spanish three."""
    return term.kind in ("first", "second") or (term.kind == "number" and term.word.isdecimal())


def _sign(terms: Sequence[Term], core: Sequence[Term]) -> Sign | None:
    named = set(kinds_of(core)) - LEADS
    if not named:
        return None
    leads = core[0].kind in LEADS
    if _is_fine(core):
        return Fine(time=time_named(terms))
    if named <= CODAS:
        label = set_label(terms, "coda sign")
        return ToCoda(label, time_named(terms)) if leads else Coda(label)
    if named <= SEGNOS and not leads and not all(term.everyday for term in core):
        return Segno(set_label(terms, "segno sign"))
    return None


def _is_fine(core: Sequence[Term]) -> bool:
    """Whether this is "Fine", or "Fine del Menuetto"."""
    first, *rest = core
    if first.kind != "fine":
        return False
    return not rest or (len(rest) == 2 and rest[0].word in _OF and rest[1].kind in HEADINGS)


def _count(terms: Sequence[Term]) -> int | None:
    rest = [term for term in terms if term.kind not in ("repeat", "play")]
    if kinds_of(rest) == ["twice"]:
        return 2
    if kinds_of(rest) == ["thrice"]:
        return 3
    numerals = [term for term in rest if term.kind in _NUMERALS]
    if len(rest) != 2 or len(numerals) != 1 or "times" not in kinds_of(rest):
        return None
    if terms[0].kind == "first":  # "1x" means the first time only
        return None
    return numerals[0].number


def _with_count_as_time(terms: Sequence[Term]) -> Sequence[Term]:
    """In a chart's "2x to Coda", the count names a time."""
    for index, (number, times) in enumerate(pairwise(terms)):
        if number.kind in _NUMERALS and number.number and times.kind == "times":
            return [*terms[:index], number._replace(kind="nth time", stop=times.stop), *terms[index + 2 :]]
    return terms
