"""Know a segno or a coda by how it is built, whatever its font: by its separate parts, and the holes in them.

A picture is one integer with a bit for each pixel, so that a whole region grows in one step.
"""

from collections.abc import Iterator, Sequence

from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.words.vocabulary import CODA_GLYPH, SEGNO_GLYPH

SIDE = 56  # pixels
_ROW = SIDE + 3  # with a white margin on each side, and a bit that keeps the rows apart
_FRAME = sum(((1 << SIDE + 2) - 1) << row * _ROW for row in range(SIDE + 2))
# Which greys count as ink: a hairline must still close a ring, while a dot must not run into its neighbour.
_FAINT, _DARK = (bytes(ord("1" if grey < limit else "0") for grey in range(256)) for limit in (235, 160))
_SPECK = 5  # pixels


def symbol_in(rows: Sequence[bytes]) -> str:
    """The segno or coda character for a picture of one, and otherwise nothing."""
    if _is_coda(_picture(rows, _FAINT)):
        return CODA_GLYPH
    return SEGNO_GLYPH if _is_segno(_picture(rows, _DARK)) else ""


def _picture(rows: Sequence[bytes], digits: bytes) -> int:
    return int(b"000".join(row.translate(digits) for row in rows)[::-1], 2) << _ROW + 1


def _is_coda(ink: int) -> bool:
    """A ring and a cross leave four holes, one in each quarter."""
    holes = [_extent(region) for region in _regions(_FRAME & ~ink) if not region & 1]
    quarters = {(hole.x < 0.5, hole.y < 0.5) for hole in holes}
    return len(holes) == len(quarters) == 4


def _is_segno(ink: int) -> bool:
    """An S with a stroke through it, and a dot on either side. A per cent sign has rings, and no S."""
    parts = sorted(_regions(ink), key=int.bit_count, reverse=True)
    if len(parts) < 3:
        return False
    body = _extent(parts[0])
    dots = sorted(box for box in map(_extent, parts[1:]) if box.width < 0.36 and box.height < 0.3 and 0.2 < box.y < 0.8)
    if len(dots) != 2 or body.height < 0.85 or not (dots[0].x < 0.35 and dots[1].x > 0.65):
        return False
    corners = [Box(left, top, left + 0.4, top + 0.3) for left in (0, 0.6) for top in (0, 0.7)]
    return all(parts[0] & _mask(corner) for corner in corners)


def _regions(pixels: int) -> Iterator[int]:
    while pixels:
        region, grown = 0, pixels & -pixels
        while grown != region:
            region = grown
            grown = (region | region << 1 | region >> 1 | region << _ROW | region >> _ROW) & pixels
        pixels &= ~region
        if region.bit_count() >= _SPECK:
            yield region


def _extent(region: int) -> Box:
    """The box of a region, in shares of the picture."""
    top, bottom = ((region & -region).bit_length() - 1) // _ROW, (region.bit_length() - 1) // _ROW
    columns = 0
    for row in range(top, bottom + 1):
        columns |= region >> row * _ROW & (1 << _ROW) - 1
    left, right = (columns & -columns).bit_length() - 1, columns.bit_length() - 1
    return Box((left - 1) / SIDE, (top - 1) / SIDE, right / SIDE, bottom / SIDE)


def _mask(box: Box) -> int:
    left, top, right, bottom = (round(share * SIDE) + 1 for share in box)
    return sum(((1 << right - left) - 1) << row * _ROW + left for row in range(top, bottom))
