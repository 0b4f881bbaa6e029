"""Find the lines of endings on one system: thin, above a staff, and with a hook at the start of a bar."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from playthrough.music.builder.builder import parse_passes
from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.bars import Bars, Span
from playthrough.music.formats.pdf.reading.lyrics import is_chord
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
        if self.label:
            words = [each.box for each in self.label.letters]
            if is_chord(self.label.text.partition(" ")[2]):  # which stands so close that it was read with the number
                words = words[: self.label.text.index(" ")]
            return [self.line, *self.hooks, around(words)]
        corners = [hook._replace(right=hook.right + 2.4 * self.system.space) for hook in self.hooks[:1]]
        return [self.line, *self.hooks, *(corners if self.is_begun else ())]  # with any number drawn as outlines


def passes_of(label: Phrase | None) -> tuple[int, ...]:
    numbers = re.match(rf"(?:[^\W\d]{{2,}} ){{0,2}}{_NUMBERS}", label.text) if label else None  # as in "Zur 2. Strophe"
    return parse_passes(re.sub("st|nd|rd|th", "", numbers[0].replace("to", "-"))) if numbers else ()


def strokes_over(system: System, page: Page, bars: Bars) -> list[Stroke]:
    """Those above the top staff, and the numbered ones above others: some engravers set them over every player."""
    above = page.systems[system.number - 2].box.bottom if system.number > 1 else 0
    strokes = _BracketFinder(page, system, bars, above, system.box.top).strokes()
    starts = {stroke.bars.start for stroke in strokes}
    for upper, lower in pairwise(system.staves if strokes else system.staves[:3]):
        for stroke in _BracketFinder(page, system, bars, upper.bottom, lower.top).strokes():
            if stroke.is_plain and stroke.label and (stroke.bars.start in starts or "." in stroke.label.text):
                strokes.append(stroke)
    return sorted(strokes, key=lambda stroke: stroke.bars.start)


class _BracketFinder:
    """Looks in the gap above one staff."""

    def __init__(self, page: Page, system: System, bars: Bars, above: float, bottom: float) -> None:
        self._system, self._space, self._spans = system, system.space, bars.on[system]
        top = max(above + self._space, bottom - _HIGHEST * self._space)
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
        opening = {span.bar: hook for hook in hooks if (span := self._opened_by(hook, line))}
        starts = sorted(opening.values())
        if line.left < self._spans[0].start + 2.5 * space and not (starts and starts[0].x < line.left + space):
            stop = starts[0].x if starts else line.right
            yield self._stroke(line._replace(right=stop), hooks, is_begun=False)
        for hook, following in zip_longest(starts, starts[1:]):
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

    def _opened_by(self, hook: Box, line: Box) -> Span | None:
        """Away from the left end, what touches the line may be a stem, unless it stands at a barline."""
        span = self._begun(hook.x) if hook.x < line.right - 2 * self._space else None
        is_at_end = hook.x < line.left + self._space
        return span if span and (is_at_end or hook.x < span.cell.left + 0.5 * self._space) else None

    def _begun(self, x: float) -> Span | None:
        """The bar at whose start a point lies."""
        space = self._space
        near = [span for span in self._spans if span.cell.left - 2.2 * space < x < self._latest_start(span)]
        return min(near, key=lambda span: abs(span.cell.left - x), default=None)

    def _latest_start(self, span: Span) -> float:
        """After an end repeat a new key or metre may come before the bracket."""
        follows_repeat = span.cell.opening and span.cell.opening.dots_before
        reach = (4.5 if span is self._spans[0] else 2.2) * self._space
        return max(span.start + reach, span.box.x if follows_repeat else 0)

    def _stroke(self, line: Box, hooks: Sequence[Box], is_begun: bool) -> Stroke:
        label = self._label_at_hook(line)
        if label and not is_begun and label.text.isdecimal():  # the number of the system's first bar
            label = None
        is_plain = is_begun and label is not None
        is_open = not any(hook.x > line.right - self._space for hook in hooks)
        if is_begun and is_open and not label and (found := self._label_in_gap(line)):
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
        near = [each for each in self._phrases if corner.holds(each.box.left, each.box.y) and passes_of(each)]
        # A bar number or a fingering may stand there too, but seldom so close under the line.
        return min(near, key=lambda each: abs(each.box.top - line.y) + each.box.left - line.left, default=None)

    def _label_in_gap(self, line: Box) -> tuple[Phrase, Box] | None:
        """A number that interrupts the line, and the line with its second half."""
        space = self._space
        gap = Box(line.right, line.y - 1.5 * space, line.right + 4 * space, line.y + 1.5 * space)
        label = next((each for each in self._phrases if gap.holds(each.box.x, each.box.y) and passes_of(each)), None)
        if label is None:
            return None
        level = [each for each in self._lines if abs(each.y - line.y) < 0.1 * space]
        return label, around([line, *(each for each in level if 0 < each.left - label.box.right < 4 * space)])
