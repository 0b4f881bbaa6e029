"""Printed words, which kern keeps in layout comments such as `!LO:TX:a:t=D.C. al Fine`."""

import re
from collections.abc import Sequence

from playthrough.music.words.navigation import without
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

_TEXT = re.compile(r"!!?LO:TX(?::[^:]*)*?:t=([^:]*)")
_ESCAPES = {"&colon;": ":", "\\n": "\n", "[segno]": SEGNO_GLYPH, "[coda]": CODA_GLYPH}


def printed_text(comment: str) -> str:
    found = _TEXT.match(comment)
    text = found[1] if found else ""
    for escape, character in _ESCAPES.items():
        text = text.replace(escape, character)
    return text


def without_navigation(comment: str, spans: Sequence[tuple[int, int]]) -> str:
    """The comment less these characters of its text; a null comment if no word is left."""
    found, text = _TEXT.match(comment), without(printed_text(comment), spans)
    if not (found and text):
        return "!"
    for escape, character in _ESCAPES.items():
        text = text.replace(character, escape)
    return comment[: found.start(1)] + text + comment[found.end(1) :]
