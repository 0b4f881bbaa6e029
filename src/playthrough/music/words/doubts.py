"""Tell words that look like navigation, though they give no sign, from remarks that only mention it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from playthrough.music.words.reading import CODAS, GLUE, LEADS, SEGNOS, Reading
from playthrough.music.words.terms import Term, kinds_of
from playthrough.music.words.vocabulary import HEADINGS, REPEAT_VERBS

_PLACES = frozenset({"place", "number", "first", "second"})
_ALWAYS_DOUBTFUL = frozenset({"with repeats", "without repeats", "coda sign", "segno sign"})
_LONGEST_INSTRUCTION = 8  # terms; a longer text is a note to the reader
_NOTE_GLYPHS = r"[♩-♬\ue1d0-\ue1ff\ue500-\ue52f\ueca0-\uecbf]"  # these show a figure to be repeated
_RESUMING = ("reprendre", "reprenez")  # these also mean "take up the tempo again"
_MANNERS = ("va", "vb", "octave", "ottava", "optional", "ad")


def doubt_about(text: str, terms: Sequence[Term]) -> Reading:
    if _names_a_sign(text, terms) or _sends_to_a_place(terms):
        return Reading(unclear=True)
    if any(map(_asks_to_repeat, terms)) and not re.search(_NOTE_GLYPHS, text):
        return _doubt_about_repeating(terms)
    return Reading()


def _names_a_sign(text: str, terms: Sequence[Term]) -> bool:
    if not _ALWAYS_DOUBTFUL.isdisjoint(kinds_of(terms)):
        return True
    if len(terms) > _LONGEST_INSTRUCTION:
        return False
    for before, term in zip(["", *kinds_of(terms)], terms, strict=False):
        if term.everyday or text[term.start : term.stop] == "fine":  # in lower case, it is English
            continue
        if term.kind in CODAS | SEGNOS or (term.kind == "fine" and before not in LEADS):
            return True
    return False


def _sends_to_a_place(terms: Sequence[Term]) -> bool:
    """Whether it says "go to bar 5" or "back to A"."""
    for before, term in pairwise(terms):
        if before.kind == "go to" and (term.kind in _PLACES or len(term.word) == 1):
            return True
    return False


def _asks_to_repeat(term: Term) -> bool:
    return term.kind == "repeat" and (term.word in REPEAT_VERBS or term.word == "wiederholung")


def _doubt_about_repeating(terms: Sequence[Term]) -> Reading:
    """Words such as "repeat from bar 9" give a route of their own. Others say how to play a repeat that is written."""
    says_how = any(term.word in _MANNERS for term in terms)
    if says_how or len(terms) > _LONGEST_INSTRUCTION:
        return Reading()
    if any(term.kind == "place" or term.kind in HEADINGS or term.word == "from" for term in terms):
        return Reading(unclear=True)
    if any(term.word in _RESUMING for term in terms):
        return Reading(unclear=any(term.kind not in GLUE and term.kind != "" for term in terms))
    return Reading(unclear=True, about_repeat=True)
