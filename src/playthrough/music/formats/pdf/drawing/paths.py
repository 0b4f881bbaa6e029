"""Read one path: its straight lines, or its box if it is curved."""

from collections.abc import Iterable
from ctypes import byref, c_float, c_int, c_uint
from itertools import pairwise
from operator import add
from typing import Any

from pypdfium2 import raw

from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.drawing.strokes import Point, add_hairline, add_stroke, along_curve, box_of
from playthrough.music.formats.pdf.drawing.window import Window
from playthrough.music.formats.pdf.geometry import Box, Matrix

Handle = Any  # one of PDFium's pointers

_RECTANGLE = 5  # segments
_SYMBOL_SEGMENTS, _SYMBOL_SIZE = 13, 18  # a filled path with so many segments in so few points holds no line
_HEAD_SEGMENTS = 20
_LONG = 60  # points
_WHITE = 245


class PathReader:
    """PDFium answers through buffers, and making them anew for each path would take longer than the calls."""

    def __init__(self) -> None:
        self._sides = c_float(), c_float(), c_float(), c_float()
        self._colour = c_uint(), c_uint(), c_uint(), c_uint()
        self._to_sides, self._to_colour = tuple(map(byref, self._sides)), tuple(map(byref, self._colour))
        self._fill, self._stroke = c_int(), c_int()
        self._x, self._y = c_float(), c_float()
        self._matrix = raw.FS_MATRIX()
        self._insets: dict[tuple[int, float, float], list[float]] = {}

    def bounds(self, drawn: Handle, outer: Matrix) -> Box:
        left, bottom, right, top = self._sides
        raw.FPDFPageObj_GetBounds(drawn, *self._to_sides)
        return outer.box(left.value, bottom.value, right.value, top.value)

    def matrix(self, drawn: Handle, outer: Matrix) -> Matrix:
        own = self._matrix
        raw.FPDFPageObj_GetMatrix(drawn, own)
        return Matrix(own.a, own.b, own.c, own.d, own.e, own.f).then(outer)

    def clip(self, drawn: Handle, outer: Matrix, window: Window) -> Window:
        """The part of a window in which an object shows."""
        clip = raw.FPDFPageObj_GetClipPath(drawn)
        for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            segments = (raw.FPDFClipPath_GetPathSegment(clip, path, each) for each in range(count))
            if figures := self._figures(segments, outer):
                window = window.clipped([box_of(points) for points in figures])
        return window

    def read(self, path: Handle, outer: Matrix, ink: Ink) -> Box | None:
        """Add a path to the ink. A white rectangle adds none, and is returned: it covers what lies beneath."""
        raw.FPDFPath_GetDrawMode(path, self._fill, self._stroke)
        count = raw.FPDFPath_CountSegments(path)
        if self._stroke.value and not self._is_white(raw.FPDFPageObj_GetStrokeColor, path):
            if count != 2 or not add_hairline(self.bounds(path, outer), ink):
                self._read_stroked(path, count, outer, ink)
        elif self._fill.value:
            return self._read_filled(path, count, outer, ink)
        return None

    def _read_filled(self, path: Handle, count: int, outer: Matrix, ink: Ink) -> Box | None:
        box = self.bounds(path, outer)
        is_small = box.width < _SYMBOL_SIZE > box.height
        if count >= _SYMBOL_SEGMENTS and is_small:
            may_be_head = count < _HEAD_SEGMENTS and 0.9 * box.height < box.width < 1.8 * box.height
            ink.shapes.append(self._tightened(path, count, outer, box) if may_be_head else box)
        elif self._is_white(raw.FPDFPageObj_GetFillColor, path):
            return box if count <= _RECTANGLE else None
        elif count <= _RECTANGLE:
            ink.add_filled(box)
        elif outlines := self._outlines(path, count, self.matrix(path, outer)):
            for points in outlines:
                ink.add_filled(box_of(points))
        elif is_small:
            ink.shapes.append(self._tightened(path, count, outer, box))
        else:
            ink.add_filled(box)
        return None

    def _tightened(self, path: Handle, count: int, outer: Matrix, loose: Box) -> Box:
        """The box of the ink. PDFium's takes in the control points, which for a notehead of two curves lie far out."""
        key = count, round(loose.width, 1), round(loose.height, 1)
        if key not in self._insets:
            points = [point for figure in self._flattened(path, count, self.matrix(path, outer)) for point in figure]
            self._insets[key] = [tight - side for tight, side in zip(box_of(points), loose, strict=True)]
        return Box(*map(add, loose, self._insets[key]))

    def _read_stroked(self, path: Handle, count: int, outer: Matrix, ink: Ink) -> None:
        matrix = self.matrix(path, outer)
        raw.FPDFPageObj_GetStrokeWidth(path, self._x)
        half = self._x.value * matrix.scale / 2
        outlines = self._outlines(path, count, matrix)
        if outlines is None:
            box = self.bounds(path, outer).grown(-half, -half)
            if self._fill.value or box.width < _LONG:
                ink.add_filled(box)
                return
            outlines = self._flattened(path, count, matrix)  # a whole staff may share its path with a slur
        for points in outlines:
            if self._fill.value and len(points) > 3 and not self._is_white(raw.FPDFPageObj_GetFillColor, path):
                ink.add_filled(box_of(points).grown(half, half))
                continue
            for start, stop in pairwise(points):
                add_stroke(start, stop, half, ink)

    def _outlines(self, path: Handle, count: int, matrix: Matrix) -> list[list[Point]] | None:
        """The corners of each figure in a path, or None if it has a curve."""
        outlines: list[list[Point]] = [[]]
        for index in range(count):
            segment = raw.FPDFPath_GetPathSegment(path, index)
            if index and count > 2:
                kind = raw.FPDFPathSegment_GetType(segment)
                if kind == raw.FPDF_SEGMENT_BEZIERTO:
                    return None
                if kind == raw.FPDF_SEGMENT_MOVETO:
                    outlines.append([])
            outlines[-1].append(self._point(segment, matrix))
        return outlines if count else []

    def _flattened(self, path: Handle, count: int, matrix: Matrix) -> list[list[Point]]:
        """The corners of each figure in a path, with short lines for its curves."""
        return self._figures((raw.FPDFPath_GetPathSegment(path, index) for index in range(count)), matrix)

    def _figures(self, segments: Iterable[Handle], matrix: Matrix) -> list[list[Point]]:
        figures: list[list[Point]] = []
        controls: list[Point] = []
        for segment in segments:
            kind, point = raw.FPDFPathSegment_GetType(segment), self._point(segment, matrix)
            if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
                figures.append([point])
            elif kind == raw.FPDF_SEGMENT_LINETO:
                figures[-1].append(point)
            elif len(controls := [*controls, point]) == 3:
                figures[-1] += along_curve(figures[-1][-1], *controls)
                controls = []
        return figures

    def _point(self, segment: Handle, matrix: Matrix) -> Point:
        raw.FPDFPathSegment_GetPoint(segment, self._x, self._y)
        return matrix.point(self._x.value, self._y.value)

    def _is_white(self, get_colour: Any, path: Handle) -> bool:
        red, green, blue, _ = self._colour
        if not get_colour(path, *self._to_colour):
            return False
        return red.value > _WHITE and green.value > _WHITE and blue.value > _WHITE
