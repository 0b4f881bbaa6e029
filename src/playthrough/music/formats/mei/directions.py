"""The text of a direction, and the sign that its attributes name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from playthrough.music.formats.mei.syntax import name_of, played_children
from playthrough.music.formats.xml import Element
from playthrough.music.signs import Coda, Sign, ToCoda
from playthrough.music.words.navigation import read_words
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH, SYMBOLS

# Values of repeatMark's @func, and of the @type that Verovio gives a <dir>, in lower case.
_FUNCTIONS = {
    "segno": SEGNO_GLYPH,
    "coda": CODA_GLYPH,
    "tocoda": "To Coda",
    "fine": "Fine",
    **{
        jump + stop: f"{words}{more}"
        for jump, words in (("dacapo", "D.C."), ("dalsegno", "D.S."))
        for stop, more in (("", ""), ("alfine", " al Fine"), ("alcoda", " al Coda"))
    },
}
_GLYPHS = SYMBOLS | {"daCapo": "\U0001d10a", "dalSegno": "\U0001d109"}


class Run(NamedTuple):
    """A stretch of a direction's text, and where the tree holds it."""

    element: Element
    slot: Literal["text", "tail", "whole"]
    text: str


class Direction(NamedTuple):
    """The printed words of a direction, and the signs that its attributes state."""

    text: str
    playback: Sequence[Sign]


def printed_text(element: Element) -> str:
    return "".join(run.text for run in runs(element))


def read_direction(element: Element) -> Direction:
    text = printed_text(element)
    function = function_of(element)
    if not function:
        return Direction(text, ())
    if not text.strip():
        return Direction(function, ())
    named, printed = read_words(function).signs, read_words(text).signs
    # @func has no value for To Coda, so "coda" stands for both.
    leaves = isinstance(named[0], Coda) and any(isinstance(each, ToCoda) for each in printed)
    return Direction(text, () if leaves else named)


def function_of(element: Element) -> str:
    match name_of(element):
        case "repeatMark":
            return _FUNCTIONS.get(element.get("func", "").strip().lower()) or _glyph(element)
        case "dir":
            return _FUNCTIONS.get(element.get("type", "").lower(), "")
    return ""


def _glyph(element: Element) -> str:
    code = element.get("glyph.num", "").upper().removeprefix("U+").removeprefix("#X")
    with suppress(ValueError, OverflowError):
        if read_words(character := chr(int(code, 16))).signs:
            return character
    return _GLYPHS.get(element.get("glyph.name", ""), "")


def runs(element: Element) -> Iterator[Run]:
    if element.text:
        yield Run(element, "text", _unindented(element.text))
    shown = set(played_children(element)) if len(element) else ()
    for child in element:
        if name_of(child) == "lb":
            yield Run(child, "whole", "\n")
        elif name_of(child) == "symbol":
            yield Run(child, "whole", _glyph(child))
        elif child in shown and name_of(child):
            yield from runs(child)
        if child.tail:
            yield Run(child, "tail", _unindented(child.tail))


def _unindented(text: str) -> str:
    """A line break in the file is only a space."""
    return text.replace("\n", " ")
