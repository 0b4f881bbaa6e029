"""Pour blocks down new pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Matrix, around
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.writing.canvas import BLACK, Canvas, Caption, text_width
from playthrough.music.formats.pdf.writing.strips import Strip

# In points.
_MOST_MARGIN, _LEAST_MARGIN = 40, 22
_PAGE_NUMBER = 8
_PIXEL = 0.8  # by which a viewer may widen a clip


class Block(NamedTuple):
    """A strip, with the room that it needs above it."""

    strip: Strip
    gap: float  # above it, unless it follows its neighbour in the source
    follows: bool = False  # that neighbour
    headroom: float = 0  # for cues
    decorate: Callable[[Canvas], None] | None = None  # draws over it, in the measures of its source page
    bookmarks: Sequence[str] = ()


@dataclass
class _Run:
    """Blocks that lie as they do in the source, so that one showing of its page serves for all."""

    matrix: Matrix
    blocks: list[Block] = field(default_factory=list)


class Flow:
    """Stacks blocks down new pages."""

    def __init__(self, first: Page, top: float, bottom: float, footer: Strip | None) -> None:
        """`top` and `bottom` are the extent of the source's music, which the new pages keep."""
        self._size, self._footer = first.ink.page, footer
        self._top = min(max(top, _LEAST_MARGIN), _MOST_MARGIN)
        self._bottom = self._size.bottom - min(max(self._size.bottom - bottom, _LEAST_MARGIN), _MOST_MARGIN)
        self.canvases: list[Canvas] = []
        self.places: list[tuple[str, int, float]] = []  # of the bookmarks
        self._runs: list[_Run] = []
        self._y = self._top

    def add_page(self, page: Page) -> None:
        """A page with no music, as it is."""
        self.finish_page()
        self.canvases.append(Canvas(page.ink.page.width, page.ink.page.height))
        self.canvases[-1].show_page(page.number, page.ink.upright)

    def add(self, block: Block, then: float = 0) -> None:
        """Place a block. `then` is the height of what must follow it on the same page."""
        box, last = block.strip.box, self._runs[-1] if self._runs else None
        scale = min(1, self._size.width / box.width, (self._bottom - self._top - block.headroom) / box.height)
        joins = last is not None and block.follows and not block.headroom and scale == last.matrix.a
        top = last.matrix.point(0, box.top)[1] if last and joins else self._y + block.gap + block.headroom
        if not last or top + scale * box.height + then > self._floor:
            self.finish_page()
            joins, top = False, self._top + block.headroom
        if not joins:
            across = (self._size.width - scale * box.width) / 2
            self._runs.append(_Run(Matrix(scale, 0, 0, scale, across, top - scale * box.top)))
        self._runs[-1].blocks.append(block)
        self._y = top + scale * box.height
        self.places += [(name, len(self.canvases), top - block.headroom - _PAGE_NUMBER) for name in block.bookmarks]

    def finish_page(self) -> None:
        if not self._runs:
            return
        canvas = Canvas(self._size.width, self._size.height)
        for run in self._runs:
            with canvas.moved(run.matrix):
                _show(canvas, [block.strip for block in run.blocks])
                for block in run.blocks:
                    if block.decorate:
                        block.decorate(canvas)
        if self._footer and self._y <= self._footer.top:
            _show(canvas, [self._footer])
            self._footer = None
        elif self.canvases:
            number = str(len(self.canvases) + 1)
            x, y = self._size.x - text_width(number, _PAGE_NUMBER) / 2, self._size.bottom - _LEAST_MARGIN / 2 - 2
            canvas.draw([Caption(number, x, y, _PAGE_NUMBER, BLACK)])
        self.canvases.append(canvas)
        self._runs = []

    @property
    def _floor(self) -> float:
        return min(self._bottom, self._footer.top - _PAGE_NUMBER) if self._footer else self._bottom


def _show(canvas: Canvas, strips: Sequence[Strip]) -> None:
    first, last = strips[0], strips[-1]
    band = around((first.band, last.band))
    own = [box for strip in (first, last) for box in strip.own if not band.grown(1, 1).encloses(box)]
    shared = {box for strip in strips for box in strip.own}
    foreign = {box for strip in (first, last) for box in strip.foreign if box not in shared}
    with canvas.clipped([band, *own], [box.grown(_PIXEL, _PIXEL) for box in sorted(foreign)]):
        canvas.show_page(first.page.number, first.page.ink.upright)
