"""Read each page of a file: its systems, its words and its brackets."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import pypdfium2 as pdfium

from playthrough.errors import PlaythroughError, located
from playthrough.music.formats.pdf.drawing.characters import Characters
from playthrough.music.formats.pdf.drawing.glyph_names import GlyphNames
from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.drawing.objects import Budget, read_ink
from playthrough.music.formats.pdf.drawing.pictures import grey_pixels
from playthrough.music.formats.pdf.reading.letters import LetterReader, Sight
from playthrough.music.formats.pdf.reading.phrases import Phrase, make_phrases
from playthrough.music.formats.pdf.reading.systems import System, find_systems

_SCANNED = 0.4  # of a page, under images


@dataclass(eq=False)
class Page:
    """One page, with the systems and phrases that were found on it."""

    number: int  # from 0
    rotation: int  # at which it is upright
    ink: Ink
    systems: Sequence[System]
    phrases: Sequence[Phrase]

    @property
    def is_scan(self) -> bool:
        pictured = sum(box.width * box.height for box in self.ink.images)
        return not self.systems and pictured > _SCANNED * self.ink.page.width * self.ink.page.height


def read_pages(pdf: pdfium.PdfDocument, data: bytes) -> list[Page]:
    reader = _PageReader(data)
    pages = []
    for number in range(len(pdf)):
        with located(place=f"page {number + 1}"), closing(pdf[number]) as page:
            pages.append(reader.read(page, number))
    if any(page.systems for page in pages):
        return pages
    if any(page.is_scan for page in pages):
        raise PlaythroughError("this PDF is a scan; only one that a notation program exported can be read")
    raise PlaythroughError("no staves are drawn in this PDF; only one that a notation program exported can be read")


class _PageReader:
    """Reads page after page, and remembers the shapes that it has met."""

    def __init__(self, data: bytes) -> None:
        self._names, self._budget = GlyphNames(data), Budget()
        self._known_shapes: dict[object, str] = {}

    def read(self, page: pdfium.PdfPage, number: int) -> Page:
        self._budget.on_page = 0
        stated = page.get_rotation()
        with closing(page.get_textpage()) as text:
            characters = Characters(text)
            by_text = characters.rotation()
            first = stated if by_text is None else by_text
            ink = self._ink_at(page, first, characters)
            rotation, systems = first, find_systems(ink, number)
            if not systems and len(ink.verticals) >= 5:  # the staves may run down the page
                rotation = next(each for each in (stated, 0, 90) if (each - first) % 180)
                ink, upright = self._ink_at(page, rotation, characters), ink
                if not (systems := find_systems(ink, number)):
                    return Page(number, first, upright, [], [])
            sight = Sight(characters, partial(self._names.name, number), partial(grey_pixels, page))
            letters = LetterReader(ink, systems, sight, self._known_shapes).letters() if systems else ()
            return Page(number, rotation, ink, systems, make_phrases(letters))

    def _ink_at(self, page: pdfium.PdfPage, rotation: int, characters: Characters) -> Ink:
        if rotation != page.get_rotation():
            page.set_rotation(rotation)
        return read_ink(page, characters, self._budget)
