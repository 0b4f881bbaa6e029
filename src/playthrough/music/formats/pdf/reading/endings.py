"""Find the brackets of endings: a thin line above a system, with a hook at the start of a bar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.builder.builder import parse_passes
from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.bars import Bars, Span
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.phrases import Phrase
from playthrough.music.formats.pdf.reading.staves import joined_lines
from playthrough.music.formats.pdf.reading.systems import System

# In staff spaces.
_HIGHEST, _LOWEST, _SHORTEST = 16, 0.7, 2.5
_HOOK = 0.7
_NUMBERS = r"[(\[]?\d{1,2}(?!\d)((\.|st|nd|rd|th)?([\s,+&/–-]|and|und|u\.|et?|y|to)*\d{1,2}(?!\d))*"


class Stroke(NamedTuple):
    """A bracket on one system."""

    system: System
    line: Box
    hooks: Sequence[Box]
    bars: range
    label: Phrase | None
    is_begun: bool  # by a hook
    is_plain: bool  # its number stands beside that hook, as no other bracket's does

    @property
    def boxes(self) -> list[Box]:
        return [self.line, *self.hooks, *([self.label.box] if self.label else [])]


@dataclass
class Bracket:
    strokes: list[Stroke]
    bars: range
    passes: tuple[int, ...]  # none if the number cannot be read


def find_brackets(pages: Sequence[Page], bars: Bars) -> list[Bracket]:
    brackets: list[Bracket] = []
    for page in pages:
        for system in page.systems:
            for stroke in _BracketFinder(page, system, bars).strokes():
                if brackets and _continues(brackets[-1], stroke, bars):
                    brackets[-1].strokes.append(stroke)
                    brackets[-1].bars = range(brackets[-1].bars.start, stroke.bars.stop)
                elif stroke.is_begun and not (brackets and stroke.bars.start <= brackets[-1].bars.start):
                    brackets.append(Bracket([stroke], stroke.bars, _passes(stroke.label)))
    return _lengthened(_endings_among(brackets, bars), bars)


def _passes(label: Phrase | None) -> tuple[int, ...]:
    numbers = re.match(_NUMBERS, label.text) if label else None
    return parse_passes(re.sub("st|nd|rd|th", "", numbers[0].replace("to", "-"))) if numbers else ()


def _continues(bracket: Bracket, stroke: Stroke, bars: Bars) -> bool:
    last = bracket.strokes[-1]
    if last.system is stroke.system or stroke.bars.start != bars.on[stroke.system][0].bar:
        return False
    is_next = stroke.bars.start - bracket.bars.stop in (-1, 0)
    is_closed = stroke.bars.start == bracket.bars.stop and bars[bracket.bars[-1]].end_repeats
    return is_next and not is_closed and _passes(stroke.label) in ((), bracket.passes)


def _endings_among(brackets: Sequence[Bracket], bars: Bars) -> list[Bracket]:
    """A bracket with no plain number may be a tuplet's or a barré's, unless it stands at an end repeat."""
    endings: list[Bracket] = []
    for bracket, following in pairwise([*brackets, None]):
        assert bracket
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


class _BracketFinder:
    def __init__(self, page: Page, system: System, bars: Bars) -> None:
        self._system, self._space, self._spans = system, system.space, bars.on[system]
        above = page.systems[system.number - 2].box.bottom if system.number > 1 else 0
        top, bottom = max(above + self._space, system.box.top - _HIGHEST * self._space), system.box.top
        lines = joined_lines(box for box in page.ink.horizontals if top < box.top < bottom - _LOWEST * self._space)
        self._lines = [line for line in lines if line.width > _SHORTEST * self._space]
        if self._lines:
            self._uprights = [box for box in page.ink.verticals if top - self._space < box.top < bottom]
            self._phrases = [each for each in page.phrases if top - 3 * self._space < each.box.y < bottom]

    def strokes(self) -> list[Stroke]:
        found = [stroke for line in self._lines for stroke in self._strokes_of(line)]
        return sorted(found, key=lambda stroke: (stroke.bars.start, not stroke.is_plain, not stroke.is_begun))

    def _strokes_of(self, line: Box) -> Iterator[Stroke]:
        """One line may serve two endings, with a hook between them."""
        space = self._space
        hooks = self._hooks_on(line)
        opening = {
            span.bar: hook for hook in hooks if hook.x < line.right - 2 * space and (span := self._begun(hook.x))
        }
        starts = sorted(opening.values())
        if line.left < self._spans[0].start + 2.5 * space and not (starts and starts[0].x < line.left + space):
            stop = starts[0].x if starts else line.right
            yield self._stroke(line._replace(right=stop), hooks, is_begun=False)
        for hook, following in pairwise([*starts, None]):
            assert hook
            yield self._stroke(line._replace(left=hook.x, right=following.x if following else line.right), hooks, True)

    def _hooks_on(self, line: Box) -> list[Box]:
        space = self._space
        reach = line.grown(0.3 * space, 0.3 * space)
        hooks = [box for box in self._uprights if reach.holds(box.x, box.top) and box.height > _HOOK * space]
        return sorted(hook for hook in hooks if not self._is_side_of_frame(hook, line))

    def _is_side_of_frame(self, hook: Box, line: Box) -> bool:
        """A frame round words or a rehearsal mark has a floor as long as its roof."""
        slack = 0.3 * self._space
        floors = (each for each in self._lines if abs(each.y - hook.bottom) < slack)
        return any(abs(each.left - line.left) < slack > abs(each.right - line.right) for each in floors)

    def _begun(self, x: float) -> Span | None:
        """The bar at whose start a point lies."""
        space = self._space
        near = [span for span in self._spans if span.cell.left - 2.2 * space < x < self._latest_start(span)]
        return min(near, key=lambda span: abs(span.cell.left - x), default=None)

    def _latest_start(self, span: Span) -> float:
        """After an end repeat a new key or metre may come before the bracket."""
        follows_repeat = span.cell.opening and span.cell.opening.dots_before
        return max(span.start + 2.2 * self._space, span.box.x if follows_repeat else 0)

    def _stroke(self, line: Box, hooks: Sequence[Box], is_begun: bool) -> Stroke:
        label = self._label_at_hook(line)
        if label and not is_begun and label.text.isdecimal():  # the number of the system's first bar
            label = None
        is_plain = is_begun and label is not None
        if not label and (found := self._label_in_gap(line)):
            label, line = found
            hooks = [*hooks, *self._hooks_on(line)]
        first = (self._begun(line.left) if is_begun else None) or self._spans[0]
        covered = [span.bar for span in self._spans if line.right > span.start + (span.cell.right - span.start) / 3]
        bars = range(first.bar, max(first.bar, *covered[-1:], 0) + 1)
        own = [hook for hook in hooks if line.left - self._space < hook.x < line.right + 0.3 * self._space]
        return Stroke(self._system, line, own, bars, label, is_begun, is_plain)

    def _label_at_hook(self, line: Box) -> Phrase | None:
        space = self._space
        corner = Box(line.left - 0.2 * space, line.y - 2.2 * space, line.left + 2.6 * space, line.y + 3 * space)
        near = [each for each in self._phrases if corner.holds(each.box.left, each.box.y) and _passes(each)]
        # A bar number or a fingering may stand there too, but seldom so close under the line.
        return min(near, key=lambda each: abs(each.box.top - line.y) + each.box.left - line.left, default=None)

    def _label_in_gap(self, line: Box) -> tuple[Phrase, Box] | None:
        """A number that interrupts the line, and the line with its second half."""
        space = self._space
        gap = Box(line.right, line.y - 1.5 * space, line.right + 4 * space, line.y + 1.5 * space)
        label = next((each for each in self._phrases if gap.holds(each.box.x, each.box.y) and _passes(each)), None)
        if label is None:
            return None
        level = [each for each in self._lines if abs(each.y - line.y) < 0.1 * space]
        return label, around([line, *(each for each in level if 0 < each.left - label.box.right < 4 * space)])
