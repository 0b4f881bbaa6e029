"""Draw the small notes that say, above a row, where its music comes from."""

from collections.abc import Sequence

from playthrough.music.formats.pdf.geometry import Matrix
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import CUE_SIZE
from playthrough.music.formats.pdf.writing.canvas import BLUE, Canvas, Caption, text_width
from playthrough.music.formats.pdf.writing.changes import Metre
from playthrough.music.formats.pdf.writing.rows import Cue
from playthrough.music.formats.pdf.writing.strips import Strip

# In points.
HEADROOM = 13
_POINTER, _METRE_SPACE = 5, 3.2


def draw_cues(canvas: Canvas, cues: Sequence[tuple[Cue, Metre | None]], strip: Strip, system: System) -> None:
    """Each has a pointer at its bar. Its words stand to the right of that, or to the left where there is no room."""
    baseline = strip.box.top - 3
    free = system.box.left
    for index, (cue, metre) in enumerate(cues):
        x = cue.span.start + _POINTER / 2
        limit = cues[index + 1][0].span.start if index + 1 < len(cues) else max(system.box.right, strip.band.right - 25)
        text, extra = cue.text, _width_of(metre)
        left = x + _POINTER
        if left + text_width(text, CUE_SIZE) + extra > limit:
            left = x - _POINTER - text_width(text, CUE_SIZE) - extra
            if left < free:
                text, left = cue.brief, x + _POINTER
        canvas.pointer(x, baseline + 1, _POINTER + 1, BLUE)
        canvas.draw([Caption(text, left + extra, baseline, CUE_SIZE, BLUE)])
        if metre:
            _draw_metre(canvas, metre, left, baseline + 2)
        free = max(x, left + extra + text_width(text, CUE_SIZE)) + _POINTER


def _width_of(metre: Metre | None) -> float:
    return metre.box.width * _METRE_SPACE / metre.space + _POINTER if metre else 0


def _draw_metre(canvas: Canvas, metre: Metre, left: float, bottom: float) -> None:
    box, scale = metre.box.grown(0.4, 0.2), _METRE_SPACE / metre.space
    matrix = Matrix(scale, 0, 0, scale, left - scale * box.left, bottom - scale * box.bottom)
    with canvas.moved(matrix), canvas.clipped([box]):
        canvas.show_page(metre.page.number, metre.page.ink.upright)
