"""Join the strokes of brackets across systems, and keep those that are endings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.bars import Bars
from playthrough.music.formats.pdf.reading.brackets import Stroke, passes_of, strokes_over
from playthrough.music.formats.pdf.reading.pages import Page


@dataclass
class Bracket:
    """A numbered ending as it is drawn."""

    strokes: list[Stroke]
    bars: range
    passes: tuple[int, ...]  # none if the number cannot be read
    echoes: list[Stroke] = field(default_factory=list)  # the same bracket over lower staves


def find_brackets(pages: Sequence[Page], bars: Bars) -> list[Bracket]:
    brackets: list[Bracket] = []
    for page in pages:
        for system in page.systems:
            for stroke in strokes_over(system, page, bars):
                if brackets and _continues(brackets[-1], stroke, bars):
                    brackets[-1].strokes.append(stroke)
                    brackets[-1].bars = range(brackets[-1].bars.start, stroke.bars.stop)
                elif brackets and _echoes(brackets[-1], stroke):
                    brackets[-1].echoes.append(stroke)
                elif stroke.is_begun and not (brackets and _lies_under(stroke, brackets[-1])):
                    brackets.append(Bracket([stroke], stroke.bars, passes_of(stroke.label)))
    endings = _lengthened(_endings_among(brackets, bars), bars)
    starts = {ending.bars.start for ending in endings}
    bare = (_bare_number_after(each, pages, bars) for each in endings if each.bars.stop not in starts)
    return sorted([*endings, *filter(None, bare)], key=lambda each: each.bars.start)


def _bare_number_after(ending: Bracket, pages: Sequence[Page], bars: Bars) -> Bracket | None:
    """A last ending may have its number and no line."""
    bar = ending.bars.stop
    if bar == len(bars) or not ending.passes or not bars[bar - 1].end_repeats:
        return None
    span = bars[bar].spans[0]
    space, top = span.system.space, span.system.box.top
    corner = Box(span.cell.left - space, top - 10 * space, span.start + 3 * space, top)
    for phrase in pages[span.system.page].phrases:
        if phrase.text == f"{max(ending.passes) + 1}." and corner.holds(phrase.box.left, phrase.box.y):
            stroke = Stroke(span.system, phrase.box, (), range(bar, bar + 1), phrase, is_begun=True, is_plain=True)
            return Bracket([stroke], stroke.bars, passes_of(phrase))
    return None


def _continues(bracket: Bracket, stroke: Stroke, bars: Bars) -> bool:
    last = bracket.strokes[-1]
    if last.system is stroke.system or stroke.bars.start != bars.on[stroke.system][0].bar:
        return False
    is_next = stroke.bars.start - bracket.bars.stop in (-1, 0)
    is_closed = stroke.bars.start == bracket.bars.stop and bars[bracket.bars[-1]].end_repeats
    return is_next and not is_closed and passes_of(stroke.label) in ((), bracket.passes)


def _echoes(bracket: Bracket, stroke: Stroke) -> bool:
    return stroke.bars.start == bracket.bars.start and stroke.is_plain and stroke.line.y > stroke.system.box.top


def _lies_under(stroke: Stroke, bracket: Bracket) -> bool:
    """Ledger lines with a stem, or a tuplet's bracket, may lie under an ending and look like one."""
    return stroke.bars.start == bracket.bars.start or (stroke.bars.start in bracket.bars and not stroke.is_plain)


def _endings_among(brackets: Sequence[Bracket], bars: Bars) -> list[Bracket]:
    """A bracket with no plain number may be a tuplet's or a barré's, unless it stands at an end repeat."""
    endings: list[Bracket] = []
    for bracket, following in zip_longest(brackets, brackets[1:]):
        start, stop = bracket.bars.start, bracket.bars.stop
        reach = following.bars.start if following and following.bars.start - stop < 8 else stop
        leads_back = any(bars[bar - 1].end_repeats for bar in (stop, reach))
        is_first = leads_back and bracket.passes[:1] in ((), (1,))
        is_later = bool(endings) and start - endings[-1].bars.stop < 8 and bool(bars[start - 1].end_repeats)
        if bracket.strokes[0].is_plain or is_first or is_later:
            endings.append(bracket)
    return endings


def _lengthened(endings: list[Bracket], bars: Bars) -> list[Bracket]:
    """An ending reaches to the repeat sign before the next one, however short its line is drawn."""
    for ending, following in pairwise(endings):
        start = following.bars.start
        repeats = [bar for bar in range(ending.bars.start, start) if bars[bar].end_repeats]
        if ending.bars.stop > start or (repeats == [start - 1] and 1 not in following.passes):
            ending.bars = range(ending.bars.start, start)
    return endings
