"""A proof as a PDF: the source's pages under their overlay, and then the route in words."""

import textwrap
from collections.abc import Iterator, Sequence

from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.formats.pdf.writing.binding import Bookmark, bind
from playthrough.music.formats.pdf.writing.canvas import BLACK, Canvas, Caption
from playthrough.music.formats.pdf.writing.overlay import Drawn

# In points.
_PAPER, _MARGIN, _SIZE, _LEADING = (595, 842), 50, 10, 15
_COLUMNS = 100
_KEY = (
    "Each bar that was found is tinted and named: blue if it is played, grey if not, and red if it has a problem. "
    "Signs are orange. Green tags show where each leg of the route starts, and which leg follows it."
)


def proof(source: bytes, layout: Layout, overlay: Sequence[Sequence[Drawn]], title: str, lines: Sequence[str]) -> bytes:
    canvases = []
    for page, things in zip(layout.pages, overlay, strict=True):
        canvases.append(canvas := Canvas(page.ink.page.width, page.ink.page.height))
        canvas.show_page(page.number, page.ink.upright)
        canvas.draw(things)
    bookmarks = [Bookmark("The pages", 0, 0), Bookmark("The route", len(canvases), 0)]
    return bind(source, [*canvases, *_text_pages(["The route", "", *lines, "", _KEY])], bookmarks, title)


def _text_pages(paragraphs: Sequence[str]) -> Iterator[Canvas]:
    lines = [line for each in paragraphs for line in textwrap.wrap(each, _COLUMNS) or [""]]
    depth = (_PAPER[1] - 2 * _MARGIN) // _LEADING
    for start in range(0, len(lines), depth):
        canvas = Canvas(*_PAPER)
        rows = enumerate(lines[start : start + depth], 1)
        canvas.draw(Caption(line, _MARGIN, _MARGIN + row * _LEADING, _SIZE, BLACK) for row, line in rows)
        yield canvas
