"""The bars of a file, in written order, and which of them lies at a point of a system."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.barlines import Barline, Style
from playthrough.music.formats.pdf.reading.cells import Cell
from playthrough.music.formats.pdf.reading.systems import System


class Span(NamedTuple):
    """A bar on one system. A bar that a line break divides has two."""

    bar: int
    system: System
    cell: Cell

    @property
    def box(self) -> Box:
        return Box(self.cell.left, self.system.box.top, self.cell.right, self.system.box.bottom)

    @property
    def start(self) -> float:
        """Where its music begins, after any clef and key."""
        return min(max(self.cell.left, self.system.music_starts), self.cell.right)


class Drawn(NamedTuple):
    """A barline, and the system in which it stands."""

    system: System
    barline: Barline


@dataclass(eq=False)
class Bar:
    """One bar of the piece, which a line break may divide."""

    spans: list[Span]
    start_repeats: list[Drawn] = field(default_factory=list)  # a line break may show one twice
    end_repeats: list[Drawn] = field(default_factory=list)
    closing: Style | None = None

    @property
    def system(self) -> System:
        return self.spans[0].system

    @property
    def ends_section(self) -> bool:
        return self.closing not in (None, "plain") or bool(self.end_repeats)


class Bars:
    """The bars of all systems, in order."""

    def __init__(self, systems: Iterable[System]) -> None:
        self._bars: list[Bar] = []
        self.on: dict[System, list[Span]] = {}
        self._starts: list[Drawn] = []  # that wait for their bar
        for system in systems:
            self.on[system] = []
            for cell in system.cells:
                self._add_cell(system, cell)

    def __len__(self) -> int:
        return len(self._bars)

    def __getitem__(self, index: int) -> Bar:
        return self._bars[index]

    def __iter__(self) -> Iterator[Bar]:
        return iter(self._bars)

    def span_at(self, system: System, x: float) -> Span:
        """The bar that a point lies in; outside the bars, the one before it, or else the first."""
        spans = self.on[system]
        return spans[max(bisect_right(spans, x, key=lambda span: span.cell.left) - 1, 0)]

    def _add_cell(self, system: System, cell: Cell) -> None:
        if cell.opening and cell.opening.dots_after:
            self._starts.append(Drawn(system, cell.opening))
        last = self._bars[-1] if self._bars else None
        if cell.is_music:
            runs_on = last and last.closing is None and not self._starts and not self.on[system]
            if not (last and runs_on):
                self._bars.append(last := Bar([], self._starts))
                self._starts = []
            last.spans.append(Span(len(self._bars) - 1, system, cell))
            self.on[system].append(last.spans[-1])
        if last and cell.closing:
            self._close(last, cell, Drawn(system, cell.closing))

    def _close(self, bar: Bar, cell: Cell, closing: Drawn) -> None:
        if cell.is_music or bar.closing is None:
            bar.closing = closing.barline.style
        if closing.barline.dots_before:
            bar.end_repeats.append(closing)
        if closing.barline.dots_after and cell is closing.system.cells[-1]:
            self._starts.append(closing)
