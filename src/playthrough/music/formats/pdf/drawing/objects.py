"""Walk the objects of a page, and keep the ink that shows."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from ctypes import addressof
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from playthrough.errors import PlaythroughError
from playthrough.music.formats.pdf.drawing.characters import Characters
from playthrough.music.formats.pdf.drawing.covers import covered, over_lines
from playthrough.music.formats.pdf.drawing.ink import Glyph, Ink
from playthrough.music.formats.pdf.drawing.paths import Handle, PathReader
from playthrough.music.formats.pdf.drawing.window import Window
from playthrough.music.formats.pdf.geometry import Box, Matrix
from playthrough.music.limits import MAX_PDF_OBJECTS, MAX_PDF_PAGE_OBJECTS

_MOST_COVERS = 1000  # on a page; any more are taken for backgrounds


class Budget:
    """Counts what a file draws, and refuses it once that is past a limit."""

    def __init__(self) -> None:
        self.in_file = self.on_page = 0

    def spend(self, objects: int) -> None:
        self.in_file += objects
        self.on_page += objects
        if self.on_page > MAX_PDF_PAGE_OBJECTS:
            raise PlaythroughError(f"the page draws more than the limit of {MAX_PDF_PAGE_OBJECTS:,} objects")
        if self.in_file > MAX_PDF_OBJECTS:
            raise PlaythroughError(f"the PDF draws more than the limit of {MAX_PDF_OBJECTS:,} objects")


class Cover(NamedTuple):
    """A white rectangle, and how long each list of the walk was when it was drawn."""

    box: Box
    lengths: Sequence[int]


def read_ink(page: pdfium.PdfPage, characters: Characters, budget: Budget) -> Ink:
    """The ink of a page as it is now turned, less what is cropped, clipped or covered."""
    ink = Ink(Box(0, 0, *page.get_size()), upright_matrix(page))
    walk = _Walk(ink, budget)
    budget.spend(count := raw.FPDFPage_CountObjects(page))
    handle = page.raw
    walk.read((raw.FPDFPage_GetObject(handle, index) for index in range(count)), ink.upright, Window(ink.page))
    ink.glyphs = walk.shown(characters.glyphs(ink.upright), characters)
    ink.covers = over_lines(ink.horizontals, [(cover.box, cover.lengths[0]) for cover in walk.covers])
    for kind, boxes in enumerate(walk.lists):
        covers = [(cover.box, cover.lengths[kind]) for cover in walk.covers]
        hidden = covered(boxes, range(len(boxes)), covers)
        boxes[:] = [box for index, box in enumerate(boxes) if index not in hidden] if hidden else boxes
    return ink


def upright_matrix(page: pdfium.PdfPage) -> Matrix:
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: Matrix(1, 0, 0, -1, -left, top),
        90: Matrix(0, 1, 1, 0, -bottom, -left),
        180: Matrix(-1, 0, 0, 1, right, -bottom),
        270: Matrix(0, -1, -1, 0, top, right),
    }
    return by_rotation[page.get_rotation()]


class _Walk:
    """Goes through the objects of a page, and adds each to its ink."""

    def __init__(self, ink: Ink, budget: Budget) -> None:
        self.ink, self.budget, self.paths = ink, budget, PathReader()
        self.lists = ink.horizontals, ink.verticals, ink.shapes, ink.images
        self.texts: list[tuple[Handle, Window]] = []  # each with the window in which it shows
        self.covers: list[Cover] = []
        self.is_clipped = False

    def read(self, objects: Iterable[Handle], matrix: Matrix, window: Window) -> None:
        starts = [len(boxes) for boxes in self.lists]
        covers = len(self.covers)
        for drawn in objects:
            kind = raw.FPDFPageObj_GetType(drawn)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append((drawn, window))
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                if cover := self.paths.read(drawn, matrix, self.ink):
                    self._cover(cover.within(window.box))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.ink.images.append(self.paths.bounds(drawn, matrix))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                self._read_form(drawn, matrix, window)
        self._crop(starts, covers, window.box)

    def _read_form(self, form: Handle, matrix: Matrix, window: Window) -> None:
        self.budget.spend(count := raw.FPDFFormObj_CountObjects(form))
        inner = self.paths.clip(form, matrix, window)
        self.is_clipped |= inner != window
        objects = (raw.FPDFFormObj_GetObject(form, index) for index in range(count))
        self.read(objects, self.paths.matrix(form, matrix), inner)

    def _cover(self, box: Box) -> None:
        lengths = [len(each) for each in (*self.lists, self.texts)]
        if any(lengths) and len(self.covers) < _MOST_COVERS:
            self.covers.append(Cover(box, lengths))

    def _crop(self, starts: Sequence[int], first_cover: int, window: Box) -> None:
        """Drop what was just added outside the window."""
        left, top, right, bottom = window
        for kind, (boxes, start) in enumerate(zip(self.lists, starts, strict=True)):
            kept = [
                index
                for index, (x0, y0, x1, y1) in enumerate(boxes[start:], start)
                if x0 <= right and x1 >= left and y0 <= bottom and y1 >= top
            ]
            if start + len(kept) == len(boxes):
                continue
            boxes[start:] = [boxes[index] for index in kept]
            for number, (box, lengths) in enumerate(self.covers[first_cover:], first_cover):
                length = start + bisect_left(kept, lengths[kind])
                self.covers[number] = Cover(box, [*lengths[:kind], length, *lengths[kind + 1 :]])

    def shown(self, glyphs: list[Glyph], characters: Characters) -> list[Glyph]:
        """Finding the object of each glyph takes time, and most pages hide none."""
        if not self.covers and not self.is_clipped:
            return [glyph for glyph in glyphs if self.ink.page.meets(glyph.box)]
        turn_of = {addressof(text.contents): turn for turn, (text, _) in enumerate(self.texts)}
        turns = [turn_of[characters.object_of(glyph)] for glyph in glyphs]
        boxes = [glyph.box for glyph in glyphs]
        hidden = covered(boxes, turns, [(cover.box, cover.lengths[-1]) for cover in self.covers])
        return [
            glyph
            for index, (glyph, turn) in enumerate(zip(glyphs, turns, strict=True))
            if index not in hidden and self.texts[turn][1].holds(glyph.box.x, glyph.box.y)
        ]
