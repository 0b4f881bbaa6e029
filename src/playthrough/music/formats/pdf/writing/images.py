"""The pages of a proof as SVG pictures, for a browser: pixels for the source, and shapes for the overlay."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import closing
from html import escape

from playthrough.music.formats.document import PagePicture
from playthrough.music.formats.pdf.drawing.opening import opened
from playthrough.music.formats.pdf.drawing.pictures import grey_pixels
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.formats.pdf.writing.canvas import Patch
from playthrough.music.formats.pdf.writing.overlay import Drawn

_LONG_SIDE = 1800  # pixels
_HEADROOM = 2  # staff spaces above and below the staves of a bar's box


def page_pictures(source: bytes, layout: Layout, overlay: Sequence[Sequence[Drawn]]) -> Iterator[PagePicture]:
    starts = [bar.spans[0] for bar in layout.bars]
    with opened(source) as pdf:
        for page, things in zip(layout.pages, overlay, strict=True):
            size = page.ink.page
            width, height = (max(round(side * _LONG_SIDE / max(size)), 1) for side in (size.width, size.height))
            with closing(pdf[page.number]) as drawn:
                drawn.set_rotation(page.rotation)
                image = b64encode(_png(grey_pixels(drawn, size, width, height))).decode()
            extent = f'width="{size.width:.2f}" height="{size.height:.2f}"'
            svg = (
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size.width:.2f} {size.height:.2f}" '
                f'font-family="Helvetica, Arial, sans-serif"><image {extent} href="data:image/png;base64,{image}"/>'
                f"{''.join(map(_element, things))}</svg>"
            )
            boxes = [
                each.box.grown(0, _HEADROOM * each.system.space) for each in starts if each.system.page == page.number
            ]
            yield PagePicture(svg, size.width, size.height, boxes)


def _element(thing: Drawn) -> str:
    fill = "#" + bytes(round(255 * share) for share in thing.colour).hex()
    if isinstance(thing, Patch):
        box = thing.box
        place = f'x="{box.left:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'
        return f'<rect {place} fill="{fill}" opacity="{thing.opacity}"/>'
    place = f'x="{thing.x:.1f}" y="{thing.baseline:.1f}" font-size="{thing.size}"'
    return f'<text {place} fill="{fill}">{escape(thing.text)}</text>'


def _png(rows: Sequence[bytes]) -> bytes:
    """Rows of grey pixels as a PNG file."""
    chunks = (
        b"IHDR" + struct.pack(">2I5B", len(rows[0]), len(rows), 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
