"""The pages of a PDF as pictures for a browser, cut apart between their systems."""

import struct
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise

import pypdfium2 as pdfium

from playthrough.music.formats.document import SystemPicture
from playthrough.music.formats.pdf.drawing.opening import opened
from playthrough.music.formats.pdf.drawing.pictures import grey_pixels
from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.structure import Layout

_LONG_SIDE = 2400  # pixels
_MARGIN = 12  # pixels of paper that stay around the ink
_WHITE = b"\xff"
_HEADROOM = 1.5  # staff spaces above and below the staves of a bar's box
_MILLIMETRES_A_POINT = 25.4 / 72


def system_pictures(source: bytes, layout: Layout) -> Iterator[SystemPicture]:
    """Each system with all that stands around it, so that together they show the whole of every page."""
    bars: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
    for span in (bar.spans[0] for bar in layout.bars):
        bars[span.system.page, span.system.number].append(span.box.grown(0, _HEADROOM * span.system.space))
    with opened(source) as pdf:
        for page in layout.pages:
            boxes = [bars[page.number, system.number] for system in page.systems]
            yield from _cut_page(pdf, page, boxes or [[]])


def _cut_page(pdf: pdfium.PdfDocument, page: Page, bars: Sequence[Sequence[Box]]) -> Iterator[SystemPicture]:
    size = page.ink.page
    scale = _LONG_SIDE / max(size)  # pixels a point
    with closing(pdf[page.number]) as drawn:
        drawn.set_rotation(page.rotation)
        rows = grey_pixels(drawn, size, *(max(round(side * scale), 1) for side in (size.width, size.height)))
    ink = [len(row) - row.count(_WHITE) for row in rows]
    left, right = _inked_columns(rows)
    gaps = [range(round(a.box.bottom * scale), round(b.box.top * scale)) for a, b in pairwise(page.systems)]
    cuts = [0, *(_clearest_row(ink, gap) for gap in gaps), len(rows)]
    pixel = _MILLIMETRES_A_POINT / scale
    for (start, stop), boxes in zip(pairwise(cuts), bars, strict=True):
        inked = [row for row in range(start, min(stop, len(rows))) if ink[row]] or [min(start, len(rows) - 1)]
        top, bottom = max(inked[0] - _MARGIN, min(start, inked[0])), min(inked[-1] + _MARGIN, max(stop, inked[0] + 1))
        picture = [row[left:right] for row in rows[top:bottom]]
        edges = [
            (
                (box.left * scale - left) * pixel,
                (box.top * scale - top) * pixel,
                (box.right * scale - left) * pixel,
                (box.bottom * scale - top) * pixel,
            )
            for box in boxes
        ]
        yield SystemPicture(_svg(picture), len(picture[0]) * pixel, len(picture) * pixel, edges, page.number + 1)


def _inked_columns(rows: Sequence[bytes]) -> tuple[int, int]:
    left = min(len(row) - len(row.lstrip(_WHITE)) for row in rows)
    right = max(len(row.rstrip(_WHITE)) for row in rows)
    return (max(left - _MARGIN, 0), right + _MARGIN) if left < right else (0, len(rows[0]))


def _clearest_row(ink: Sequence[int], gap: range) -> int:
    """The middle of the longest run of rows that have the least ink."""
    runs = [list(run) for _, run in groupby((row for row in gap if 0 <= row < len(ink)), ink.__getitem__)]
    if not runs:
        return max(gap.start, 0)
    run = min(runs, key=lambda run: (ink[run[0]], -len(run)))
    return run[len(run) // 2]


def _svg(rows: Sequence[bytes]) -> str:
    width, height = len(rows[0]), len(rows)
    image = f'<image width="{width}" height="{height}" href="data:image/png;base64,{b64encode(_png(rows)).decode()}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{image}</svg>'


def _png(rows: Sequence[bytes]) -> bytes:
    """Rows of grey pixels as a PNG file."""
    chunks = (
        b"IHDR" + struct.pack(">2I5B", len(rows[0]), len(rows), 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
