"""Find where printed words name a pass, as "2nd time", "beim letzten Mal" and "on D.S." do."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from playthrough.music.words.vocabulary import ORDINALS

MOST_PASSES = 200


class When(NamedTuple):
    """The passes that words name: any that fits, or with `excepted` all others. Without any, every pass."""

    numbers: frozenset[int] = frozenset()
    last: bool = False
    after_jump: bool = False
    verses: bool = False  # the numbers are those of verses
    excepted: bool = False

    def opposite(self) -> "When":
        return self._replace(excepted=not self.excepted)


class Name(NamedTuple):
    """Words that name a pass, such as "2nd time"."""

    start: int
    stop: int
    when: When | None  # None if the pass is only spoken of, as in "as 1st time"
    only: bool


# All patterns are for text in lower case, without accents.
_NUMBERS = {word.strip(): number for number, words in ORDINALS.items() for word in words.split("|")} | {
    **{f"{stem}{end}": n for n, stem in enumerate(("erst", "zweit", "dritt", "viert"), 1) for end in ("en", "er")},
    "ima": 1,
    "ia": 1,
    "ii": 2,
    "iia": 2,
    "iida": 2,
    "iii": 3,
    "iiia": 3,
    "iiiza": 3,
    "sixth": 6,
}
_LAST = r"last|final|ultim[ao]|letzte[nrs]?|dernier|derniere"
_SUFFIX = r" ?(?:st|nd|rd|th|\.?[dmrzt]?a|\.?[o°]|\.?e|er|e?re|e?me|te[ns]?|\.)"
_ORDINAL = rf"(?:\d\d?{_SUFFIX}|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))}|{_LAST})"
_RANGE = r"[-–]|to\b|bis\b"
_AND = rf"\.?\s*(?:[,&+/]|{_RANGE}|(?:and|und|et|e|y|u\.)\s)?\s*"
_ORDINALS = rf"(?:(?:{_ORDINAL}|\d\d?(?!\d)){_AND}){{0,8}}{_ORDINAL}"
_TIME = r"(?:times?|x|×|mal|volt[ae]|fois|vez|veces|pass|durchgang)(?:\s+(?:through|thru|a?round))?"
_VERSE = r"verses?|vers|strophen?|strophes|couplets?|e?strofa"
_JUMP = r"d\.? ?[sc]\b\.?|da capo|dal segno"
_ON = r"on|in|at|for|during|beim?|im|nel(?:la)?|al(?:la)?(?= )|per|a(?= la)|au|pour|lors du|en|para"
_THE = r"the|das|die|de[mr]|la|le|il|el|l['’]"
_ONLY = r"only|nur|soltanto|solamente|seulement|uniquement"
_EXCEPT = r"(?:all |always )?(?:except|not|but not|ausser|außer|nicht|sauf|tranne|eccetto|non|excepto|salvo)"
_NAME = rf"""(?x)(?<![\w#])
    (?:(?P<excepted>(?-x:{_EXCEPT}))\s+ | (?P<until>until|till?|bis\ zum?)\s+ | (?P<since>from|ab|dalla|des|desde)\s+)?
    (?P<only_before>(?:{_ONLY}|solo(?=\ (?:la|al)))\s+)?
    (?-x:(?P<on>(?:{_ON})\s+)?(?:(?:{_THE})\s*)?)
    (?: (?P<ordinals>(?-x:{_ORDINALS}))\.?\s*(?:{_TIME}|(?P<verse>{_VERSE}))
      | (?:{_VERSE}|vv?\.)\s*(?P<verses>\d\d?(?:(?-x:{_AND})\d\d?){{0,8}})
      | (?P<count>\d\d?)\s?[x×]
      | (?P<jump>(?-x:{_JUMP}))
      | (?P<repeat>repeat|wiederholung|wdh\.?|reprise|ripetizione|replica|repeticion) )
    (?!\w|\ signature)
    (?P<onwards>\s+onwards?)?
    (?P<only_after>\s+(?:{_ONLY})\b)?"""
# After these, a pass is a likeness or a place.
_SPOKEN_OF = (
    r"\b(?:as|like|than|then|after|before|to|of|wie|als|dann|nach|vor|zur?|zum|come|che|poi|dopo|della"
    r"|comme|que|puis|apres|de|como|luego)\s*$"
)
TACET = r"\btace[nt]*\b"


def folded(text: str) -> str:
    """The text in lower case and without accents, at the same length."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFKD", char)[0].lower()[0] for char in text)


def names_in(text: str) -> Iterator[Name]:
    text = folded(text)
    for found in re.finditer(_NAME, text):
        only = bool(found["only_before"] or found["only_after"])
        if _names_a_pass(found, only):
            is_spoken_of = re.search(_SPOKEN_OF, text[: found.start()])
            yield Name(found.start(), found.end(), None if is_spoken_of else _when(found), only)


def _names_a_pass(found: re.Match[str], only: bool) -> bool:
    """By themselves, "2x" is a count, "D.S." a jump, and "repeat" an order."""
    if found["count"]:
        is_heading = found.string[found.end() :].lstrip().startswith(":")
        return only or is_heading or found["count"] == "1" or bool(re.search(TACET, found.string))
    if found["jump"]:
        return bool(only or found["on"] or re.search(TACET, found.string))
    return bool(found["on"]) or not found["repeat"]


def _when(found: re.Match[str]) -> When | None:
    listed = found["ordinals"] or found["verses"] or found["count"] or ""
    when = When(
        frozenset([2] if found["repeat"] else _numbers(listed)),
        last=bool(re.search(_LAST, listed)),
        after_jump=bool(found["jump"]),
        verses=bool(found["verse"] or found["verses"]),
    )
    if found["since"] or found["onwards"] or found["until"]:
        if len(when.numbers) + when.last + when.after_jump != 1:
            return None
        if when.numbers:
            when = when._replace(numbers=frozenset(range(min(when.numbers), MOST_PASSES)))
    return when.opposite() if found["excepted"] or found["until"] else when


def _numbers(listed: str) -> set[int]:
    numbers: list[int] = []
    is_range = False
    for word in re.findall(rf"\d+|{_RANGE}|(?<!\d)[a-z]+", listed):
        if number := int(word) if word.isdecimal() else _NUMBERS.get(word):
            numbers += range(numbers[-1] + 1, number) if is_range and numbers else []
            numbers.append(number)
        is_range = bool(re.fullmatch(_RANGE, word))
    return set(numbers)
