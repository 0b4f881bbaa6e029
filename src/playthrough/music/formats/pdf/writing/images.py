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
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout

_LONG_SIDE = 2400  # pixels
_MARGIN = 12  # pixels of paper that stay around the ink
_CLEARING = 3  # staff spaces of blank paper that part a heading or a footer from the music
_WHITE = b"\xff"
_HEADROOM = 1.5  # staff spaces above and below the staves of a bar's box
_MILLIMETRES_A_POINT = 25.4 / 72


def system_pictures(source: bytes, layout: Layout) -> Iterator[SystemPicture]:
    """Each system with all that stands around it, and each heading and footer: together, the whole of every page."""
    bars: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
    for span in (bar.spans[0] for bar in layout.bars):
        bars[span.system.page, span.system.number].append(span.box.grown(0, _HEADROOM * span.system.space))
    with opened(source) as pdf:
        for page in layout.pages:
            yield from _cut_page(pdf, page, [bars[page.number, system.number] for system in page.systems])


def _cut_page(pdf: pdfium.PdfDocument, page: Page, bars: Sequence[Sequence[Box]]) -> Iterator[SystemPicture]:
    size = page.ink.page
    scale = _LONG_SIDE / max(size)  # pixels a point
    with closing(pdf[page.number]) as drawn:
        drawn.set_rotation(page.rotation)
        rows = grey_pixels(drawn, size, *(max(round(side * scale), 1) for side in (size.width, size.height)))
    ink = [len(row) - row.count(_WHITE) for row in rows]
    left, right = _inked_columns(rows)
    pixel = _MILLIMETRES_A_POINT / scale
    cuts = [min(max(cut, 0), len(rows)) for cut in _cuts(ink, page.systems, scale)]
    for (start, stop), boxes in zip(pairwise(cuts), [[], *bars, []], strict=True):
        inked = [row for row in range(start, stop) if ink[row]]
        if not inked and not boxes:
            continue
        top = max(inked[0] - _MARGIN, start) if inked else min(start, len(rows) - 1)
        bottom = min(inked[-1] + _MARGIN, stop) if inked else top + 1
        picture = [row[left:right] for row in rows[top:bottom]]
        edges = [_in_millimetres(box, left / scale, top / scale) for box in boxes]
        yield SystemPicture(_svg(picture), len(picture[0]) * pixel, len(picture) * pixel, edges, page.number + 1)


def _cuts(ink: Sequence[int], systems: Sequence[System], scale: float) -> list[int]:
    """The rows that part a page into its heading, each of its systems, and its footer."""
    if not systems:
        return [0, len(ink), len(ink)]
    first, last = systems[0], systems[-1]
    gaps = [range(round(a.box.bottom * scale), round(b.box.top * scale)) for a, b in pairwise(systems)]
    above = _next_clearing(ink, range(round(first.box.top * scale), -1, -1), _CLEARING * first.space * scale)
    below = _next_clearing(ink, range(round(last.box.bottom * scale), len(ink)), _CLEARING * last.space * scale)
    return [0, above or 0, *(_clearest_row(ink, gap) for gap in gaps), below or len(ink), len(ink)]


def _next_clearing(ink: Sequence[int], rows: range, least: float) -> int | None:
    """The middle of the first run of blank rows that is long enough."""
    for is_inked, rows_alike in groupby((row for row in rows if 0 <= row < len(ink)), lambda row: ink[row] > 0):
        run = list(rows_alike)
        if not is_inked and len(run) >= least:
            return run[len(run) // 2]
    return None


def _in_millimetres(box: Box, left: float, top: float) -> Box:
    """A box of the page, measured from a picture's corner."""
    edges = box.left - left, box.top - top, box.right - left, box.bottom - top
    return Box(*(edge * _MILLIMETRES_A_POINT for edge in edges))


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
