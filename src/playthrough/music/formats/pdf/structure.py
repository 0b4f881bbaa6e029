"""All that is found on the pages of a PDF, each thing with its place."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.formats.pdf.drawing.opening import opened
from playthrough.music.formats.pdf.reading.bars import Bars
from playthrough.music.formats.pdf.reading.directions import Direction, find_directions
from playthrough.music.formats.pdf.reading.endings import Bracket, find_brackets
from playthrough.music.formats.pdf.reading.labels import Numbering, number_bars
from playthrough.music.formats.pdf.reading.pages import Page, read_pages
from playthrough.music.formats.pdf.reading.printed_numbers import find_figures

# How a result is known when it is read again, and its cues among its words.
CREATOR, CUE_FONT, CUE_SIZE = "playthrough", "Helvetica", 7.5


class Layout(NamedTuple):
    """All that was read from the pages."""

    pages: Sequence[Page]
    bars: Bars
    brackets: Sequence[Bracket]
    directions: Sequence[Direction]  # in order of bars
    numbering: Numbering


def read_layout(data: bytes) -> Layout:
    with opened(data) as pdf:
        return layout_of(read_pages(pdf, data), is_unfolded=pdf.get_metadata_value("Creator") == CREATOR)


def layout_of(pages: Sequence[Page], is_unfolded: bool = False) -> Layout:
    if is_unfolded:
        _forget_cues(pages)
    bars = Bars(system for page in pages for system in page.systems)
    brackets = find_brackets(pages, bars)
    directions = sorted((each for page in pages for each in find_directions(page, bars)), key=lambda each: each.bar)
    labels = {stroke.label.box for bracket in brackets for stroke in bracket.strokes if stroke.label}
    figures = find_figures([] if is_unfolded else pages, bars, labels)  # a result's numbers are those of its source
    later_endings = {b.bars.start: len(a.bars) for a, b in pairwise(brackets) if a.bars.stop == b.bars.start}
    return Layout(pages, bars, brackets, directions, number_bars(bars, figures, later_endings))


def _forget_cues(pages: Sequence[Page]) -> None:
    """The words that unfolding printed are no signs of the music."""
    for page in pages:
        page.phrases = [each for each in page.phrases if each.style != (CUE_FONT, 2 * CUE_SIZE)]
