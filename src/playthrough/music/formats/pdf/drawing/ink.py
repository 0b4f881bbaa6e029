"""All that one page draws."""

from dataclasses import dataclass, field
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, Matrix

_SLENDER = 4  # a line is at least this many times as long as it is thick


class Glyph(NamedTuple):
    """One character as it is drawn."""

    box: Box  # of its ink
    code: int  # Unicode, or the font's own code where it gives none
    number: int  # in PDFium's text of the page


@dataclass
class Ink:
    """All that is drawn on one page, sorted by shape."""

    page: Box
    upright: Matrix  # from the page's own coordinates
    horizontals: list[Box] = field(default_factory=list)
    verticals: list[Box] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)  # any other path
    images: list[Box] = field(default_factory=list)
    glyphs: list[Glyph] = field(default_factory=list)
    covers: list[Box] = field(default_factory=list)  # white rectangles that hide some of the rest

    def add_filled(self, box: Box) -> None:
        """Engravers draw a line as a stroke or as a thin rectangle, and the two are read alike."""
        left, top, right, bottom = box
        if right - left > _SLENDER * (bottom - top):
            self.horizontals.append(box)
        elif bottom - top > _SLENDER * (right - left):
            self.verticals.append(box)
        else:
            self.shapes.append(box)

    def boxes(self) -> list[Box]:
        return [*self.horizontals, *self.verticals, *self.shapes, *self.images, *(each.box for each in self.glyphs)]
