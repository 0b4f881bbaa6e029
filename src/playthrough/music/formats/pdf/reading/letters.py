"""Pick out, from all the marks of a page, the letters and the segno and coda signs."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.drawing.characters import Characters, Setting
from playthrough.music.formats.pdf.drawing.ink import Glyph, Ink
from playthrough.music.formats.pdf.geometry import Box, around, touching
from playthrough.music.formats.pdf.reading.shapes import SIDE, symbol_in
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

UNKNOWN = "\ufffd"
SYMBOLS = SEGNO_GLYPH, CODA_GLYPH

_MOST_LOOKS = 400  # shapes drawn for a page, which is ten times what a crowded one needs
_PRIVATE = range(0xE000, 0xF900)
_SYMBOL_FONT = range(0xF020, 0xF100)  # where Windows puts the codes of a font such as Maestro
_BY_CODE = {
    **dict.fromkeys((0xE047, 0xE04A, 0xE04B, ord(SEGNO_GLYPH)), SEGNO_GLYPH),
    **dict.fromkeys((0xE048, 0xE049, ord(CODA_GLYPH)), CODA_GLYPH),
    0xE045: "D.S.",
    0xE046: "D.C.",
    **{0xE080 + digit: str(digit) for digit in range(10)},  # as on a rest of several bars
}
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_BY_NAME = {
    **{name: str(digit) for digit, name in enumerate(_DIGITS)},
    **dict.fromkeys(("segno", "varsegno"), SEGNO_GLYPH),
    **dict.fromkeys(("coda", "varcoda"), CODA_GLYPH),
}


class Letter(NamedTuple):
    """One character of the page's text, or a navigation symbol among it."""

    text: str
    box: Box
    setting: Setting
    font: str

    def moved_to(self, box: Box) -> "Letter":
        across, down = box.left - self.box.left, box.top - self.box.top
        baseline, start, stop, size = self.setting
        return Letter(self.text, box, Setting(baseline + down, start + across, stop + across, size), self.font)


class Sight(NamedTuple):
    """The ways to ask more about a mark."""

    characters: Characters
    name_of: Callable[[str, int], str]  # a glyph, by font and code
    pixels: Callable[[Box, int, int], Sequence[bytes]]


class LetterReader:
    """Tells what each glyph of a page says, by its code, its name or its shape."""

    def __init__(self, ink: Ink, systems: Sequence[System], sight: Sight, known: dict[object, str]) -> None:
        self._ink, self._sight = ink, sight
        self._known = known  # what each shape of the file has turned out to be
        self._looks = 0
        self._space = max((system.space for system in systems), default=5.0)
        self._staves = sorted((staff.box for system in systems for staff in system.staves), key=lambda box: box.top)
        self._tops = [box.top for box in self._staves]
        self._music_fonts = {sight.characters.font_of(glyph) for glyph in ink.glyphs if self._is_clef(glyph.box)}

    def letters(self) -> Iterator[Letter]:
        yield from self._from_glyphs()
        yield from self._from_shapes()

    def _from_glyphs(self) -> Iterator[Letter]:
        """A glyph is asked about once: another with its code and size is the same, in another place."""
        models: dict[object, Letter | None] = {}
        for glyph in self._ink.glyphs:
            box, code, _ = glyph
            if _is_other_music(code) or self._staff_under(box):
                continue
            if code == ord("O") and self._has_symbol_size(box) and len(self._lines_through(box)) == 2:
                yield self._drawn(CODA_GLYPH, box)
                continue
            key = code, int(50 * (box.right - box.left)), int(50 * (box.bottom - box.top))
            if key not in models:
                models[key] = self._letter_of(glyph)
            if model := models[key]:
                yield model.moved_to(box)

    def _letter_of(self, glyph: Glyph) -> Letter | None:
        characters = self._sight.characters
        font = characters.font_of(glyph)
        text = self._text_of(glyph, font)
        return Letter(text, glyph.box, characters.setting_of(glyph, self._ink.upright), font) if text else None

    def _from_shapes(self) -> Iterator[Letter]:
        outlines = [box for box in self._ink.shapes if box.right - box.left < 7 * self._space]
        outlines = [box for box in outlines if not self._staff_under(box)]
        for box in sorted({*outlines, *touching(outlines)}):  # a sign may be drawn in several pieces
            if self._has_symbol_size(box) and (symbol := self._by_shape(box, None)):
                yield self._drawn(symbol, box)

    def _drawn(self, symbol: str, box: Box) -> Letter:
        whole = around([box, *self._lines_through(box)])
        return Letter(symbol, whole, Setting(box.bottom, box.left, box.right, box.height), "")

    def _lines_through(self, box: Box) -> list[Box]:
        """The lines whose middle is that of a box, as the cross of a coda sign."""
        middle = box.grown(-0.35 * box.width, -0.35 * box.height)
        lines = (*self._ink.horizontals, *self._ink.verticals)
        return [
            line for line in lines if line.top < box.bottom and line.bottom > box.top and middle.holds(line.x, line.y)
        ]

    def _text_of(self, glyph: Glyph, font: str) -> str:
        if glyph.code in _BY_CODE:
            return _BY_CODE[glyph.code]
        code = glyph.code - 0xF000 if glyph.code in _SYMBOL_FONT else glyph.code
        text = chr(code) if code < 0x110000 and chr(code).isprintable() else UNKNOWN
        is_mapped = self._sight.characters.has_unicode(glyph)
        name = None if is_mapped else self._sight.name_of(font, code)
        if name and (named := _by_name(name)) is not None:
            return named
        is_music = bool(font) and font in self._music_fonts
        may_be_symbol = is_music or not is_mapped or not (text.isascii() and text.isalnum())
        if may_be_symbol and self._has_symbol_size(glyph.box) and (symbol := self._by_shape(glyph.box, code)):
            return symbol
        return _as_read(text, is_music=is_music)

    def _by_shape(self, box: Box, code: int | None) -> str:
        key = code, round(box.width, 1), round(box.height, 1)
        if key not in self._known and self._looks < _MOST_LOOKS:
            self._looks += 1
            self._known[key] = symbol_in(self._sight.pixels(box.grown(0.02 * box.width, 0.02 * box.height), SIDE, SIDE))
        return self._known.get(key, "")

    def _has_symbol_size(self, box: Box) -> bool:
        left, top, right, bottom = box
        height = bottom - top
        return 1.4 * self._space < height < 7 * self._space and 0.55 * height < right - left < 1.3 * height

    def _staff_under(self, box: Box) -> Box | None:
        left, top, right, bottom = box
        y = (top + bottom) / 2
        above = bisect_right(self._tops, y)
        for staff in self._staves[max(above - 2, 0) : above]:  # two may lie side by side
            if y <= staff.bottom and staff.left <= right and left <= staff.right:
                return staff
        return None

    def _is_clef(self, box: Box) -> bool:
        if box.bottom - box.top < 2.9 * self._space:
            return False
        staff = self._staff_under(box)
        return staff is not None and box.left < staff.left + 3 * self._space


def _as_read(character: str, *, is_music: bool) -> str:
    """Of a music font only the figures are text. A ligature, as in "fine", is its letters."""
    if is_music:
        return character if character in "0123456789" else ""
    return unicodedata.normalize("NFKC", character) if "ﬀ" <= character <= "ﬆ" else character


def _by_name(name: str) -> str | None:
    """What a glyph of this name says: nothing if it is another symbol of a music font, None if the name is no help."""
    if named := next((_BY_NAME[part] for part in name.split(".") if part in _BY_NAME), None):
        return named
    return "" if "." in name else None


def _is_other_music(code: int) -> bool:
    return code in _PRIVATE and code not in _BY_CODE and code not in _SYMBOL_FONT
