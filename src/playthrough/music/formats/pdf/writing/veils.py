"""Pale what is not played on a row: bars, signs that are obeyed, and the warning of a key that does not come."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.cells import Cell
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.writing.canvas import BLACK, WHITE, Canvas, Patch
from playthrough.music.formats.pdf.writing.changes import Changes
from playthrough.music.formats.pdf.writing.rows import Row
from playthrough.music.formats.pdf.writing.strips import Strip

_OPACITY = 0.78
_BLEED = 0.45  # points beyond a box, for ink that is drawn a little wider


class Veils(NamedTuple):
    """What is made pale in a row: the bars that are not played there, and the signs that no longer count."""

    bars: Sequence[Box]
    spared: Sequence[Box]  # within those
    signs: Sequence[Box]


def plan_veils(row: Row, strip: Strip, signs: Sequence[Box], changes: Changes) -> Veils:
    """A clef or key that changes in a pale bar stays black if a played bar comes after it."""
    bars = list(_unplayed(row, strip))
    end = row.spans[-1].cell.right
    needed = [box for box in (*changes.clefs, *changes.signatures) if box.left < end]
    if not row.runs_on:  # a clef just before the barline is that of the bar which does not come
        signs = [*signs, *(clef for clef in changes.clefs if 0 < end - clef.right < 2.2 * row.system.space)]
    spared = [box.grown(_BLEED, _BLEED) for box in needed if any(veil.holds(box.x, box.y) for veil in bars)]
    own = [sign.grown(_BLEED, _BLEED) for sign in dict.fromkeys(signs) if not any(v.encloses(sign) for v in bars)]
    for word, veil in _half_veiled_words(strip, bars, signs):
        # A word is wholly pale or wholly black, by where it begins.
        is_pale = veil.holds(word.left + min(word.width / 2, row.system.space), word.y)
        (own if is_pale else spared).append(word.grown(_BLEED, _BLEED))
    spared += [box for box in own if any(map(box.meets, bars))]  # or they would be paled twice
    return Veils(bars, spared, own)


def _half_veiled_words(strip: Strip, veils: Sequence[Box], signs: Sequence[Box]) -> Iterator[tuple[Box, Box]]:
    """Each word that is no sign and lies across the edge of a veil, with that veil."""
    for word in (phrase.box for phrase in strip.page.phrases if strip.band.holds(phrase.box.x, phrase.box.y)):
        for veil in veils:
            if veil.meets(word) and not veil.encloses(word) and not any(sign.meets(word) for sign in signs):
                yield word, veil


def draw_veils(canvas: Canvas, veils: Veils, row: Row, strip: Strip) -> None:
    if veils.bars:
        with canvas.clipped([strip.band, *strip.own], veils.spared):
            canvas.draw(Patch(box, WHITE, _OPACITY) for box in veils.bars)
    canvas.draw(Patch(box, WHITE, _OPACITY) for box in veils.signs)
    canvas.draw(Patch(line, BLACK) for veil in veils.signs for line in _staff_lines(veil, row.system, veils.bars))
    canvas.draw(Patch(line, BLACK) for line in _lost_barlines(row, veils))


def _unplayed(row: Row, strip: Strip) -> Iterator[Box]:
    system, played = row.system, [span.cell for span in row.spans]
    first_music = next(cell for cell in system.cells if cell.is_music)

    def is_shown(cell: Cell) -> bool:
        if cell.is_music:
            return cell in played
        if cell.left < first_music.left:
            return True
        return row.runs_on or cell.left < played[-1].left  # a signature, for the bar that follows it

    for shown, cells in groupby(system.cells, is_shown):
        if shown:
            continue
        run = list(cells)
        first, last = run[0], run[-1]
        opens_system = first is first_music
        left = max(first.left, system.music_starts + _BLEED) if opens_system else first.left + 0.1
        right = strip.band.right if last is system.cells[-1] else last.right - 0.1
        yield Box(left, strip.box.top, right, strip.box.bottom)


def _lost_barlines(row: Row, veils: Veils) -> Iterator[Box]:
    """A thin line in place of a repeat sign that has only thick ones, which are all pale now."""
    for span in row.spans:
        barline = span.cell.closing
        if barline and all(any(veil.encloses(stroke) for veil in veils.signs) for stroke in barline.strokes):
            yield barline.box._replace(right=barline.box.left + 0.16 * row.system.space)


def _staff_lines(veil: Box, system: System, pale: Sequence[Box]) -> Iterator[Box]:
    """The staff lines under a sign's veil, which are drawn again."""
    for staff in system.staves:
        for line in range(staff.lines):
            y, half = staff.top + line * staff.space, staff.thickness / 2
            box = Box(max(veil.left, staff.left), y - half, min(veil.right, staff.right), y + half)
            if veil.top < y < veil.bottom and box.width > 0 and not any(each.holds(box.x, y) for each in pale):
                yield box
