"""Notice words that are drawn as shapes, which cannot be read."""

from collections.abc import Sequence

from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.systems import System

_LEAST_LETTERS = 4


def has_outlined_words(ink: Ink, systems: Sequence[System]) -> bool:
    """Whether, clear of the staves, shapes of the size of letters stand close together on one baseline."""
    space = systems[0].space
    clear = [box for box in ink.shapes if 0.6 * space < box.bottom - box.top < 6 * space]
    for system in systems:
        top, bottom = system.box.top - space / 2, system.box.bottom + space / 2
        clear = [box for box in clear if box.bottom < top or box.top > bottom]
    if not ink.glyphs and any(box.width > 2.5 * box.height > 2.5 * space for box in clear):
        return True  # with no text at all, a whole word may be one shape
    lines: dict[int, list[Box]] = {}
    for box in sorted(set(clear)):
        lines.setdefault(round(box.bottom / (0.4 * space)), []).append(box)
    return any(_longest_word(line, space) >= _LEAST_LETTERS for line in lines.values())


def _longest_word(line: Sequence[Box], space: float) -> int:
    """In different letters: a row of equal noteheads is no word."""
    longest, widths, reach = 0, set[int](), 0.0
    for box in line:
        if abs(box.left - reach) > 0.3 * space:
            widths = set()
        widths.add(round(20 * box.width / space))
        longest, reach = max(longest, len(widths)), box.right
    return longest
