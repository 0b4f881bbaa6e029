"""Read a direction that holds a D.C. or a D.S., with all that qualifies it."""

from collections.abc import Sequence
from dataclasses import replace

from playthrough.music.signs import Fine, Jump
from playthrough.music.words.headings import name_at
from playthrough.music.words.phrases import read_phrase
from playthrough.music.words.reading import (
    CODAS,
    GLUE,
    LEADS,
    QUALIFIERS,
    SEGNOS,
    Reading,
    set_label,
    time_named,
    with_punctuation,
)
from playthrough.music.words.terms import Term, kinds_of
from playthrough.music.words.vocabulary import HEADINGS, REPEAT_VERBS

JUMPS = {
    "da capo": Jump("start"),
    "minuet da capo": Jump("start", "minuet"),
    "dal segno": Jump("segno"),
    "dal segno segno": Jump("segno", "2"),
}
_REPEATS = {"with repeats": True, "without repeats": False}
_MAY_PRECEDE = {*GLUE, *SEGNOS, *HEADINGS, *_REPEATS, "title", "second", "ordinal"}
_MAY_FOLLOW = {*GLUE, *QUALIFIERS, *JUMPS, *HEADINGS, "number", "title"}
_DOUBTFUL_BESIDE = {*QUALIFIERS, *JUMPS, *HEADINGS, "times", "twice", "thrice", "repeat", "place"}


def with_implied_jump(terms: list[Term]) -> list[Term]:
    """The terms, with a jump put into "al segno" and "on reprend le Menuet", which have no word for one."""
    kinds = kinds_of(terms)
    if not JUMPS.keys().isdisjoint(kinds):
        return terms
    at = next((index for index, kind in enumerate(kinds) if kind not in GLUE), 0)
    if at and kinds[at - 1] in LEADS and kinds[at] in SEGNOS:
        is_drawn = "segno sign" in kinds
        jump = terms[at - 1]._replace(kind="dal segno", everyday=terms[at].everyday and not is_drawn)
        return [*terms[: at - 1], jump, *terms[at:]]
    named = [term for term in terms if term.kind not in ("filler", "first")]
    if len(named) == 2 and not HEADINGS.keys().isdisjoint(kinds) and _has_repeat_verb(named):
        return [term._replace(kind="da capo") if term.kind == "repeat" else term for term in terms]
    return terms


def read_jump(text: str, terms: Sequence[Term]) -> Reading:
    at = next(index for index, term in enumerate(terms) if term.kind in JUMPS)
    if _is_only_mentioned(terms, at):
        return Reading()
    first, last = _first_term(text, terms, at), _last_term(text, terms, at)
    own, others = terms[first : last + 1], [*terms[:first], *terms[last + 1 :]]
    if terms[at].everyday and not _makes_up_direction(own, others):
        return Reading(unclear=_has_repeat_verb(own) or not QUALIFIERS.isdisjoint(kinds_of(own)))

    jump = _qualified_by_later(JUMPS[terms[at].kind], terms[at + 1 : last + 1])
    is_incomplete = terms[last].kind == "repeat" or (jump.until is None and _leads_elsewhere(text, terms[last:]))
    jump = _qualified_by_earlier(jump, terms[first : at + 1])
    # In "D.S. 2nd verse" the verse is where the jump leads, not when it is taken.
    jump = replace(jump, time=time_named([term for term in own if term.kind != "nth verse"]))
    whole = ((0, len(text)),)
    if not others:
        return Reading((jump,), spans=whole, unclear=is_incomplete)
    if (beside := read_phrase(others)) and beside.signs == (Fine(),):
        return Reading((Fine(), jump), spans=whole)
    span = with_punctuation(text, own[0].start, own[-1].stop)
    return Reading((jump,), spans=(span,), unclear=is_incomplete or not _DOUBTFUL_BESIDE.isdisjoint(kinds_of(others)))


def _has_repeat_verb(terms: Sequence[Term]) -> bool:
    return any(term.kind == "repeat" and term.word in REPEAT_VERBS for term in terms)


def _is_only_mentioned(terms: Sequence[Term], at: int) -> bool:
    """Whether the jump is only spoken of: "rit. until D.C.", "tacet D.S.", "D.S. only"."""
    if at and (terms[at - 1].kind in LEADS or terms[at - 1].word == "tacet"):
        return True
    return kinds_of(terms[at + 1 : at + 2]) == ["only"]


def _makes_up_direction(own: Sequence[Term], others: Sequence[Term]) -> bool:
    """Whether everyday words say nothing but the jump. "Allegro du début" is the tempo of the opening."""
    names_a_tempo = any(term.kind == "title" or term.kind in HEADINGS for term in own)
    is_instruction = _has_repeat_verb(own) or not QUALIFIERS.isdisjoint(kinds_of(own))
    return not others and (is_instruction or not names_a_tempo)


def _first_term(text: str, terms: Sequence[Term], at: int) -> int:
    first = at
    while first and terms[first - 1].kind in _MAY_PRECEDE:
        if terms[first - 1].kind == "title" and _are_parted(text, terms[first - 1], terms[first]):
            break  # in "Allegro. D.C." it is a tempo, not the name of what is repeated
        first -= 1
    return first


def _last_term(text: str, terms: Sequence[Term], at: int) -> int:
    last = at
    while last + 1 < len(terms) and _may_follow(text, terms, last + 1):
        last += 1
    # Words that only join belong to what comes after them, if anything does.
    while last + 1 < len(terms) and terms[last].kind in GLUE - {"first"}:
        last -= 1
    return last


def _may_follow(text: str, terms: Sequence[Term], index: int) -> bool:
    before, term = terms[index - 1], terms[index]
    if term.kind == "only":
        return before.kind in ("nth time", "last time") and term.word != "tacet"
    if kinds_of(terms[index + 1 : index + 2]) == ["times"]:
        return False
    if term.kind == "title" and _are_parted(text, before, term):
        return False
    return term.kind in _MAY_FOLLOW


def _are_parted(text: str, first: Term, second: Term) -> bool:
    return bool(text[first.stop : second.start].strip(" '’"))


def _leads_elsewhere(text: str, rest: Sequence[Term]) -> bool:
    """Whether "al" leads to a stop that is not understood. A last "al" may be completed by another direction."""
    return any(term.kind in LEADS and term.word != "ad" and text[term.stop :].strip() for term in rest)


def _qualified_by_earlier(jump: Jump, terms: Sequence[Term]) -> Jump:
    """The jump with what the words before it add. Of several sections, it goes to the one named last."""
    for index, term in enumerate(terms):
        if term.kind in _REPEATS:
            jump = replace(jump, repeats=_REPEATS[term.kind])
        elif term.kind in HEADINGS and jump.to == "start":
            jump = replace(jump, label=name_at(terms, index))
    return jump


def _qualified_by_later(jump: Jump, terms: Sequence[Term]) -> Jump:
    """The jump with what the words after it add: "al Fine", "con rep.", "e poi la Coda"."""
    has_led = False  # after "al" or "e poi", words no longer say where the jump goes
    for index, term in enumerate(terms):
        kind = term.kind
        if kind in LEADS or kind == "then":
            has_led = True
        elif kind in CODAS and jump.until != "coda":
            until = jump.until if jump.until == "segno" else "coda"
            jump = replace(jump, until=until, stop=set_label(terms[index:], "coda sign"))
        elif kind == "fine" and jump.until is None:
            jump = replace(jump, until="fine")
        elif kind in SEGNOS and has_led and jump.to == "start":
            jump = replace(jump, until="segno")
        elif kind in _REPEATS:
            jump = replace(jump, repeats=_REPEATS[kind])
        elif not has_led:
            jump = _retargeted(jump, terms, index)
    return jump


def _retargeted(jump: Jump, terms: Sequence[Term], index: int) -> Jump:
    """The jump, if this term says where it goes: "da capo il Minuetto", "da capo dal segno", "D.S. II"."""
    kind = terms[index].kind
    if kind in HEADINGS and jump.to == "start":
        return replace(jump, label=name_at(terms, index))
    if kind == "dal segno" or (kind in SEGNOS and jump.to == "start"):
        return replace(jump, to="segno", label=None)
    is_doubled = kind == "segno sign" and kinds_of(terms).count(kind) > 1
    if jump.to == "segno" and (kind == "second" or is_doubled):
        return replace(jump, label="2")
    return jump
