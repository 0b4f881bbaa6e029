"""Draw on one new page, measured from its top left corner like the pages that were read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, Matrix, around

Colour = tuple[float, float, float]
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
BLUE, RED, GREEN = (0.05, 0.3, 0.7), (0.8, 0.1, 0.1), (0.0, 0.5, 0.25)


class Patch(NamedTuple):
    """A rectangle of colour."""

    box: Box
    colour: Colour
    opacity: float = 1.0


class Caption(NamedTuple):
    """A line of added text."""

    text: str
    x: float
    baseline: float
    size: float
    colour: Colour


def text_width(text: str, size: float) -> float:
    """A little more than Helvetica takes."""
    return size * sum(0.3 if char in " .,:;()'iljtfr" else 0.72 if char.isupper() else 0.57 for char in text)


class Canvas:
    """A page that is being drawn."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.sources: set[int] = set()  # the pages that it shows
        self.opacities: set[int] = set()  # in hundredths
        self._steps = [f"1 0 0 -1 0 {_numbers([height])} cm"]

    def content(self) -> bytes:
        return "\n".join(self._steps).encode("ascii")

    @contextmanager
    def moved(self, matrix: Matrix) -> Iterator[None]:
        self._steps.append(f"q {_numbers(matrix, 4)} cm")
        yield
        self._steps.append("Q")

    @contextmanager
    def clipped(self, inside: Sequence[Box], outside: Sequence[Box] = ()) -> Iterator[None]:
        """What is drawn shows in any of the first boxes, and in none of the second."""
        self._steps.append(f"q {' '.join(map(_rectangle, inside))} W n")
        everything = _rectangle(around((*inside, *outside)))
        self._steps += [f"{everything} {_rectangle(hole)} W* n" for hole in outside]
        yield
        self._steps.append("Q")

    def show_page(self, number: int, upright: Matrix) -> None:
        self.sources.add(number)
        self._steps.append(f"q {_numbers(upright)} cm /P{number} Do Q")

    def draw(self, things: Iterable[Patch | Caption]) -> None:
        for thing in things:
            self._steps.append(self._patch(thing) if isinstance(thing, Patch) else _caption(thing))

    def pointer(self, x: float, y: float, size: float, colour: Colour) -> None:
        """A triangle with its tip at a point."""
        corners = (_numbers(each) for each in ((x, y), (x - size / 2, y - size), (x + size / 2, y - size)))
        self._steps.append("q {} rg {} m {} l {} l f Q".format(_numbers(colour), *corners))

    def _patch(self, patch: Patch) -> str:
        self.opacities.add(opacity := round(100 * patch.opacity))
        return f"q /A{opacity} gs {_numbers(patch.colour)} rg {_rectangle(patch.box)} f Q"


def _caption(caption: Caption) -> str:
    """In hexadecimal, no text can end its string and be taken for an operator."""
    text = caption.text.encode("cp1252", "replace").hex()
    place = f"1 0 0 -1 {_numbers((caption.x, caption.baseline))} Tm"
    return f"q BT {_numbers(caption.colour)} rg /F {_numbers([caption.size])} Tf {place} <{text}> Tj ET Q"


def _rectangle(box: Box) -> str:
    return f"{_numbers((box.left, box.top, box.width, box.height))} re"


def _numbers(values: Iterable[float], decimals: int = 2) -> str:
    return " ".join(f"{value:.{decimals}f}".rstrip("0").rstrip(".") for value in values)
