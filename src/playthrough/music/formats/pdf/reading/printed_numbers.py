"""Find the printed bar numbers, and the counts over rests of several bars, among all the figures of a page."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.bars import Bars, Span
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.phrases import Phrase

# In staff spaces.
_ABOVE, _BELOW, _AT_BARLINE = 6, 4, 2.2


class Printed(NamedTuple):
    """A bar number as it is printed."""

    bar: int
    number: int
    opens_system: bool


class Figures(NamedTuple):
    """The numbers over the bars: bar numbers, and the lengths of rests."""

    series: Sequence[Sequence[Printed]]  # one for each type in which figures stand at the starts of bars
    rests: dict[int, int]  # the length of each rest of several bars


def find_figures(pages: Sequence[Page], bars: Bars, taken: Collection[Box]) -> Figures:
    by_style: defaultdict[object, dict[int, Printed]] = defaultdict(dict)
    rests = {}
    for span, phrase in _figures(pages, bars, taken):
        number, box, system = int(phrase.text), phrase.box, span.system
        spans, reach = bars.on[system], _AT_BARLINE * system.space
        if _counts_rest(phrase, span):
            rests[span.bar] = number
        elif span is spans[0] and system.box.left - 3 * reach < box.x < span.start:
            by_style[phrase.style].setdefault(span.bar, Printed(span.bar, number, opens_system=True))
        elif abs((after := bars.span_at(system, box.x + reach)).cell.left - box.x) < reach:
            by_style[phrase.style].setdefault(after.bar, Printed(after.bar, number, opens_system=False))
    return Figures([sorted(series.values()) for series in by_style.values()], rests)


def _figures(pages: Sequence[Page], bars: Bars, taken: Collection[Box]) -> Iterator[tuple[Span, Phrase]]:
    for page in pages:
        figures = [each for each in page.phrases if each.text.isdecimal() and len(each.text) < 5]
        for system in page.systems:
            top, bottom, space = system.box.top, system.box.bottom, system.space
            for phrase in figures:
                y = phrase.box.y
                is_near = top - _ABOVE * space < y < top + space or bottom < y < bottom + _BELOW * space
                if is_near and phrase.box not in taken:
                    yield bars.span_at(system, phrase.box.x), phrase


def _counts_rest(phrase: Phrase, span: Span) -> bool:
    if span.cell.has_notes or phrase.box.y > span.system.box.top or int(phrase.text) < 2:
        return False
    left, right = span.start, span.cell.right
    return abs(phrase.box.x - (left + right) / 2) < max(0.2 * (right - left), 1.5 * span.system.space)
