"""Decorations and quoted text as the words that a player sees."""

import re
from collections.abc import Sequence
from functools import lru_cache

from playthrough.music.formats.abc.structure import Kind, Token
from playthrough.music.words.navigation import read_words, without
from playthrough.music.words.sections import section_name
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

# By name in lower case, without dots and spaces. Those with "al" are not in the standard, but typesetters know them.
_DECORATIONS = {
    "segno": SEGNO_GLYPH,
    "coda": CODA_GLYPH,
    "dacoda": f"To {CODA_GLYPH}",
    "tocoda": f"To {CODA_GLYPH}",
    "fine": "Fine",
    **{
        f"{name}{until}": f"{jump}{words}"
        for name, jump in {"dc": "D.C.", "dacapo": "D.C.", "ds": "D.S.", "dalsegno": "D.S."}.items()
        for until, words in {"": "", "alfine": " al Fine", "alcoda": " al Coda"}.items()
    },
}
_QUALITY = r"(?:[#b+\d]|maj|min|m|dim|aug|sus|add)*+"
_CHORD = re.compile(rf"[\s(]*[A-G]{_QUALITY}(?:[\s/();,]+[A-Ga-g]{_QUALITY})*+[\s)]*")  # "D/C" is no da capo
_PLACING = re.compile(r"[\^_<>]|@(?:-?[\d.]+,-?[\d.]+ ?)?|")


def parted(quoted: str) -> tuple[str, str]:
    """The sign that places a quoted text, if it has one, and the text."""
    found = _PLACING.match(quoted, 1)
    placing = found[0] if found else ""
    return placing, quoted[1 + len(placing) : -1]


def text_in(token: Token) -> str:
    """The words of an annotation or a `Q:` field, or the name of a decoration."""
    if token.kind is not Kind.WORDS:
        return next(iter(token.value.split('"')[1:]), "")
    return parted(token.value)[1] if token.value.startswith('"') else token.value[1:-1]


@lru_cache(maxsize=4096)
def printed_words(token: str) -> str:
    """What a decoration or quoted text says, or nothing if it cannot bear on the route."""
    if not token.startswith('"'):
        return _DECORATIONS.get(re.sub(r"[.\s]", "", token[1:-1].lower()), "")
    placing, text = parted(token)
    if not placing and _CHORD.fullmatch(text):
        return ""
    text = text.replace("\\n", " \n")  # of the same length, so that spans fit the source
    return text if any(read_words(text)) or section_name(text) else ""


def less_navigation(token: str, spans: Sequence[tuple[int, int]]) -> str:
    if not spans:
        return token
    if not token.startswith('"'):
        return ""
    placing, text = parted(token)
    kept = without(text, spans)
    return f'"{placing}{kept}"' if kept else ""
