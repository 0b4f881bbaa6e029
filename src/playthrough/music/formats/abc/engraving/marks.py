"""Decorations, words, tempos and the labels of parts as MEI's control events."""

import re

from lxml import etree

from playthrough.music.formats.abc.directions import parted, printed_words
from playthrough.music.formats.abc.engraving.text import unescaped
from playthrough.music.formats.abc.structure import Token
from playthrough.music.formats.xml import Element
from playthrough.music.words.expression import is_dynamic_sign
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

_SYMBOLS = {".": "staccato", "~": "roll", "H": "fermata", "L": "accent", "M": "lowermordent", "P": "uppermordent"}
_SYMBOLS |= {"T": "trill", "u": "upbow", "v": "downbow", "J": "slide", "R": "roll"}
_ARTICULATIONS = {"staccato": "stacc", "accent": "acc", ">": "acc", "emphasis": "acc", "tenuto": "ten", "^": "marc"}
_ARTICULATIONS |= {"marcato": "marc", "wedge": "stacciss", "upbow": "upbow", "downbow": "dnbow", "open": "open"}
_ARTICULATIONS |= {"snap": "snap", "+": "stop", "plus": "stop", "thumb": "harm"}
_ORNAMENTS: dict[str, tuple[str, dict[str, str]]] = {
    "trill": ("trill", {}),
    "trill(": ("trill", {}),
    "roll": ("turn", {}),
    "turn": ("turn", {}),
    "invertedturn": ("turn", {"form": "lower"}),
    "lowermordent": ("mordent", {"form": "lower"}),
    "mordent": ("mordent", {"form": "lower"}),
    "uppermordent": ("mordent", {"form": "upper"}),
    "pralltriller": ("mordent", {"form": "upper"}),
    "fermata": ("fermata", {"place": "above"}),
    "invertedfermata": ("fermata", {"place": "below", "form": "inv"}),
    "breath": ("breath", {}),
    "arpeggio": ("arpeg", {}),
}
_SIGNS = {SEGNO_GLYPH: "segno", CODA_GLYPH: "coda"}
_UNPRINTED = ("trill)", "nil", "none", "invisible", "beambr1", "beambr2", "rbstop", "rbend")

_METRONOME = re.compile(r"(\d{1,3}/\d{1,3})\s*=\s*(\d{1,4})")
_BEATS = {"1/1": "\ueca2", "1/2": "\ueca3", "1/4": "\ueca5", "1/8": "\ueca7", "1/16": "\ueca9"}
_BEATS |= {"3/4": "\ueca3 \uecb7", "3/8": "\ueca5 \uecb7", "3/16": "\ueca7 \uecb7"}


def decoration_name(token: Token) -> str:
    """`trill` for both `T` and `!trill!`; nothing for quoted text or a field."""
    if token.name or token.value.startswith('"'):
        return ""
    return token.value[1:-1] if len(token.value) > 2 else _SYMBOLS.get(token.value, "")


def articulation(token: Token) -> str | None:
    return _ARTICULATIONS.get(decoration_name(token))


def control_event(token: Token) -> Element | None:
    """What a token prints beside the staff, still without its place. A decoration that is not known prints its name."""
    if token.name:
        return _field(token)
    if token.value.startswith('"'):
        return _quoted(token.value)
    name, words = decoration_name(token), printed_words(token.value)
    if not name or name in _ARTICULATIONS or name in _UNPRINTED:
        return None
    if name in _ORNAMENTS:
        return etree.Element(*_ORNAMENTS[name])
    if words in _SIGNS:
        return etree.Element("repeatMark", func=_SIGNS[words], place="above")
    if is_dynamic_sign(name):
        return _text("dynam", name)
    return _text("fing" if name.isdecimal() else "dir", words.replace(CODA_GLYPH, "Coda") or name, place="above")


def _quoted(quoted: str) -> Element | None:
    placing, text = parted(quoted)
    if not text.strip():
        return None
    if not placing and not printed_words(quoted):
        flats = re.sub(r"(?<=[A-G])b|b(?=\d)", "♭", text) if re.match(r"[ (]*[A-G]", text) else text
        return _text("harm", flats.replace("#", "♯"), place="above")
    return _text("dir", text, place="below" if placing == "_" else "above")


def _field(token: Token) -> Element | None:
    if not token.value or token.name not in "PQT":
        return None
    if token.name == "Q":
        return _tempo(token.value)
    return _text("reh" if token.name == "P" else "tempo", token.value, place="above")


def _tempo(value: str) -> Element | None:
    tempo = _text("tempo", " ".join(re.findall(r'"([^"]*)"', value)), place="above")
    if (found := _METRONOME.search(value)) and found[1] in _BEATS and value.count("/") == 1:
        tempo.text = f"{tempo.text} ".lstrip()
        note = etree.SubElement(tempo, "rend", {"glyph.auth": "smufl"})
        note.text, note.tail = _BEATS[found[1]], f" = {found[2]}"
    return tempo if tempo.text or len(tempo) else None


def _text(tag: str, text: str, **attributes: str) -> Element:
    element = etree.Element(tag, attributes)
    element.text = unescaped(text)
    return element
