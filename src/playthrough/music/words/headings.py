"""Read the names of dances and other sections, in a heading, a title or a da capo."""

import re
from collections.abc import Sequence

from playthrough.music.words.terms import Term, has_word_of, terms_of, without_markup
from playthrough.music.words.vocabulary import HEADINGS

_NEVER_PAIRED = ("trio", "variation")  # "Trio II" is one more trio, but "Gavotte II" is the trio of a gavotte
_ALSO_WORDS = ("men", "min", "march", "theme", "var")
_MOVEMENT_NUMBER = r"\s*(?:(?i:n[or°º]?\.?\s*)?\d{1,2}|[IVX]{1,4})\s*[.:)\s]\s*"
_LATER_MOVEMENT = r"\s*(?!I\.)[IVX]{1,4}\.\s+(.+)"
_FIRST_WORDS = r"(?:[\W_]*+[^\W_]++){0,8}"  # enough for a number and the longest name
_TEMPOS = r"(?i)(?:adagi|allegr|andant|finale|grave|larg|lent|moderato|prest|vivace)"


def heading_in(text: str, terms: Sequence[Term]) -> str | None:
    """The name of the section that this text heads, as "II. Menuetto" or "Trio. Vivace" does."""
    index = next((index for index, term in enumerate(terms) if term.kind in HEADINGS), None)
    if index is None:
        return None
    is_counted = index == 1 and terms[0].kind in ("ordinal", "first")
    if index and not is_counted and not re.fullmatch(_MOVEMENT_NUMBER, text[: terms[index].start]):
        return None
    runs_on = any(term.kind == "" and text[term.start].islower() for term in terms[index + 1 : index + 2])
    if terms[index].word in _ALSO_WORDS and (runs_on or text[terms[index].start].islower()):
        return None  # "men. mosso", "Men only", "theme in the bass"
    return name_at(terms, index)


def opens_with_a_name(text: str) -> bool:
    """A quick test for a heading, such as "II. Menuetto", among texts that are mostly credits or verses."""
    opening = re.match(_FIRST_WORDS, without_markup(text))
    return opening is not None and has_word_of(HEADINGS, opening[0])


def name_at(terms: Sequence[Term], index: int) -> str:
    """The name of the section at this term: "minuet", or "minuet 2" for the second of a pair."""
    kind = terms[index].kind
    numbered_before = index > 0 and terms[index - 1].kind == "ordinal" and terms[index - 1].number == 2
    numbered_after = index + 1 < len(terms) and terms[index + 1].kind == "second"
    return f"{kind} 2" if (numbered_before or numbered_after) and kind not in _NEVER_PAIRED else kind


def sections_in_title(title: str) -> set[str]:
    """The sections that a title names. A trio counts only on its own, since a "Piano Trio in G" is none."""
    names = set()
    for clause in re.split(r"[:;,()–—]|\s-\s|\.\s", title[:500]):
        terms = terms_of(clause)
        stands_alone = all(term.kind in ("trio", "first", "second") for term in terms)
        for index, term in enumerate(terms):
            if term.kind in HEADINGS and (term.kind != "trio" or stands_alone):
                names.add(name_at(terms, index))
    return names


def heads_later_movement(text: str) -> bool:
    """Whether this numbers a movement after the first, as "II. Andante" and "III. Menuetto" do."""
    numbered = re.match(_LATER_MOVEMENT, text) if "." in text[:8] else None
    if not numbered:
        return False
    kinds = [term.kind for term in terms_of(numbered[1][:100])]
    is_dance = bool(kinds) and kinds[0] in HEADINGS and kinds[0] not in _NEVER_PAIRED
    return is_dance or bool(re.match(_TEMPOS, numbered[1]))
