"""A direction's words and symbols as one text."""

import re
from typing import NamedTuple

from playthrough.music.formats.musicxml.survey import WORDING
from playthrough.music.formats.xml import Element
from playthrough.music.words.navigation import read_words
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH, SYMBOLS

# Before SMuFL, music fonts drew these signs in the place of other characters.
_STAND_INS = {"$": SEGNO_GLYPH, "Ø": CODA_GLYPH, "%": SEGNO_GLYPH, "Þ": CODA_GLYPH}
_MUSIC_FONTS = ("maestro", "opus", "petrucci", "engraver", "jazz", "sonata")


class Wording(NamedTuple):
    """The whole text of a direction, and the elements that hold it."""

    text: str
    pieces: list[tuple[Element, str, int]]  # each element, its text, and where that begins


def wording_of(direction: Element) -> Wording:
    texts = [(each, _text(each)) for each in direction.iter(*WORDING)]
    spaced = _joined(texts, " ")
    if len(texts) > 1 and not read_words(spaced.text).spans and read_words((tight := _joined(texts, "")).text).spans:
        return tight  # a change of font inside a word
    return spaced


def _joined(texts: list[tuple[Element, str]], gap: str) -> Wording:
    pieces, offset = [], 0
    for element, text in texts:
        pieces.append((element, text, offset))
        offset += len(text) + len(gap)
    return Wording(gap.join([text for _, text in texts]), pieces)


def _text(element: Element) -> str:
    tag, text = element.tag, element.text or ""
    if tag == "words":
        return _with_signs(text, element) if "$" in text or "%" in text or not text.isascii() else text
    if tag == "rehearsal":
        return f"{text}\n" if len(text) > 3 else ""  # "Coda" or "Trio", but not a letter
    return SYMBOLS.get(text.strip() if tag == "symbol" else str(tag), "")


def _with_signs(text: str, words: Element) -> str:
    in_music_font = words.get("font-family", "").lower().startswith(_MUSIC_FONTS)
    pattern = r"(?<!\w)[$Ø%Þ](?!\w)" if in_music_font else r"(?<!\w)[$Ø](?!\s*\w)"
    return re.sub(pattern, lambda found: _STAND_INS[found[0]], text)
