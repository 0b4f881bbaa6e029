"""The part of a page in which an object shows."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around


class Window(NamedTuple):
    """The part of a page that clipping leaves to be seen."""

    box: Box
    clips: Sequence[Sequence[Box]] = ()  # the figures of each clip that has several

    def clipped(self, figures: Sequence[Box]) -> "Window":
        return Window(self.box.within(around(figures)), [*self.clips, figures] if len(figures) > 1 else self.clips)

    def holds(self, x: float, y: float) -> bool:
        return self.box.holds(x, y) and all(_shows(figures, x, y) for figures in self.clips)


def _shows(figures: Sequence[Box], x: float, y: float) -> bool:
    """PDFium does not tell a clip's rule of filling, so a figure inside the first is taken for a hole."""
    first, *others = figures
    inside = [each for each in others if each.holds(x, y)]
    if any(first.grown(0.05, 0.05).encloses(each) for each in inside):
        return False
    return bool(inside) or first.holds(x, y)
