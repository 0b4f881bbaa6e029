"""Printed words, which kern keeps in layout comments such as `!LO:TX:a:t=D.C. al Fine`."""

import re
from collections.abc import Sequence

from playthrough.music.formats.kern.syntax import BARLINE, DATA, Records
from playthrough.music.words.expression import tempo_kind
from playthrough.music.words.navigation import without
from playthrough.music.words.passes import read_passes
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
    return with_text(comment, without(printed_text(comment), spans))


def with_text(comment: str, text: str) -> str:
    """The comment with other words; a null comment without any."""
    if not (text and (found := _TEXT.match(comment))):
        return "!"
    for escape, character in _ESCAPES.items():
        text = text.replace(character, escape)
    return comment[: found.start(1)] + text + comment[found.end(1) :]


def words_of_tempo(records: Records, line: int) -> str:
    """Words such as "rit. last time" at the moment of an `*MM`. Other words there may have nothing to do with it."""
    first = last = line
    while first > 0 and records.kinds[first - 1] not in DATA + BARLINE:
        first -= 1
    while last + 1 < len(records.kinds) and records.kinds[last + 1] not in DATA + BARLINE:
        last += 1
    comments = (each for record in records.lines[first : last + 1] if "LO:TX" in record for each in record.split("\t"))
    texts = map(printed_text, comments)
    return next((text for text in texts if read_passes(text) and tempo_kind(text) == "gradual"), "")
