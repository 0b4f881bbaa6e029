"""The characters of a page. Boxes are read for all, and the slower details only for those that may be words."""

from collections import Counter
from ctypes import addressof, byref, c_double, create_string_buffer
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from playthrough.music.formats.pdf.drawing.ink import Glyph
from playthrough.music.formats.pdf.geometry import Matrix

_SAMPLE = 24  # characters that vote on which way is up
_LEAST_INK = 0.05  # points


class Setting(NamedTuple):
    """How a glyph is set."""

    baseline: float
    start: float
    stop: float  # where the next letter of a word would start
    size: float


class Characters:
    """The text of one page, as PDFium gives it."""

    def __init__(self, text: pdfium.PdfTextPage) -> None:
        self._text = text.raw
        self.count: int = text.count_chars()
        self._doubles = c_double(), c_double(), c_double(), c_double()
        self._matrix, self._rectangle = raw.FS_MATRIX(), raw.FS_RECTF()
        self._name = create_string_buffer(256)

    def rotation(self) -> int | None:
        """The rotation of the page at which most of its text is upright; None if it has no text."""
        votes: Counter[int] = Counter()
        for number in range(0, self.count, self.count // _SAMPLE + 1):
            if not raw.FPDFText_IsGenerated(self._text, number):
                raw.FPDFText_GetMatrix(self._text, number, self._matrix)
                across, up = self._matrix.a, self._matrix.b
                votes[(0 if across >= 0 else 180) if abs(across) >= abs(up) else (90 if up > 0 else 270)] += 1
        return votes.most_common(1)[0][0] if votes else None

    def glyphs(self, upright: Matrix) -> list[Glyph]:
        """The characters that have ink."""
        text, (left, right, bottom, top) = self._text, self._doubles
        sides, glyphs = tuple(map(byref, self._doubles)), []
        for number in range(self.count):
            raw.FPDFText_GetCharBox(text, number, *sides)
            if top.value - bottom.value > _LEAST_INK < right.value - left.value:
                box = upright.box(left.value, bottom.value, right.value, top.value)
                glyphs.append(Glyph(box, raw.FPDFText_GetUnicode(text, number), number))
        return glyphs

    def object_of(self, glyph: Glyph) -> int:
        """The address of the text object that draws a glyph."""
        drawn = raw.FPDFText_GetTextObject(self._text, glyph.number)
        return addressof(drawn.contents) if drawn else 0

    def font_of(self, glyph: Glyph) -> str:
        """The name of a glyph's font; a Type 3 font often has none."""
        length = raw.FPDFText_GetFontInfo(self._text, glyph.number, self._name, len(self._name), None)
        return self._name.value.decode("latin-1") if 0 < length <= len(self._name) else ""

    def has_unicode(self, glyph: Glyph) -> bool:
        return glyph.code != 0 and not raw.FPDFText_HasUnicodeMapError(self._text, glyph.number)

    def setting_of(self, glyph: Glyph, upright: Matrix) -> Setting:
        text, matrix, loose = self._text, self._matrix, self._rectangle
        x, y = self._doubles[:2]
        raw.FPDFText_GetCharOrigin(text, glyph.number, x, y)
        raw.FPDFText_GetLooseCharBox(text, glyph.number, loose)
        raw.FPDFText_GetMatrix(text, glyph.number, matrix)
        start, baseline = upright.point(x.value, y.value)
        stop = upright.box(loose.left, loose.bottom, loose.right, loose.top).right
        size = abs(raw.FPDFText_GetFontSize(text, glyph.number)) * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
        # A Type 3 font may state any size, and scale its glyphs to suit.
        is_likely = glyph.box.height / 2 < size < 25 * glyph.box.height
        return Setting(baseline, start, stop, size if is_likely else 1.6 * max(glyph.box.height, stop - start))
