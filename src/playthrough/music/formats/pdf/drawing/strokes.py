"""From the points of a path to lines and boxes."""

from operator import mul

from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.geometry import Box

Point = tuple[float, float]

_LEVEL = 0.1  # points by which the ends of a level or upright line may differ
_HAIRLINE = 2.1  # points across its bounds, in which PDFium allows a whole width of the pen on each side


def add_hairline(bounds: Box, ink: Ink) -> bool:
    """Add a thin level or upright stroke, if these are the bounds of one. Most paths are, and this is the quick way."""
    left, top, right, bottom = bounds
    width, height = right - left, bottom - top
    if height < _HAIRLINE < width / 2:
        ink.horizontals.append(Box(left + height / 2, top + height / 4, right - height / 2, bottom - height / 4))
    elif width < _HAIRLINE < height / 2:
        ink.verticals.append(Box(left + width / 4, top + width / 2, right - width / 4, bottom - width / 2))
    else:
        return False
    return True


def add_stroke(start: Point, stop: Point, half: float, ink: Ink) -> None:
    (left, top), (right, bottom) = start, stop
    if left > right:
        left, right = right, left
    if top > bottom:
        top, bottom = bottom, top
    if bottom - top < _LEVEL < right - left:
        ink.horizontals.append(Box(left, top - half, right, bottom + half))
    elif right - left < _LEVEL < bottom - top:
        ink.verticals.append(Box(left - half, top, right + half, bottom))
    else:
        ink.shapes.append(Box(left - half, top - half, right + half, bottom + half))


def along_curve(*controls: Point) -> list[Point]:
    points = []
    for step in range(1, 9):
        t, u = step / 8, 1 - step / 8
        weights = u**3, 3 * u * u * t, 3 * u * t * t, t**3
        x, y = (sum(map(mul, weights, axis)) for axis in zip(*controls, strict=True))
        points.append((x, y))
    return points


def box_of(points: list[Point]) -> Box:
    across, down = zip(*points, strict=True)
    return Box(min(across), min(down), max(across), max(down))
