"""Cut staves at their barlines, and tell the bars from the places that hold only a clef, key or time signature."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.barlines import Barline, find_barlines
from playthrough.music.formats.pdf.reading.marks import StaffMarks, starting
from playthrough.music.formats.pdf.reading.signatures import CLEF, WIDEST

# In staff spaces.
_EMPTY = 4.5  # a gap that no signature leaves
_AROUND_REST = 1.25  # more than parts the accidentals of a key


class Cell(NamedTuple):
    """What lies between two barlines, or between one and the end of the staves."""

    left: float
    right: float
    opening: Barline | None
    closing: Barline | None
    is_music: bool = True
    has_notes: bool = True  # on its top staff


def find_cells(staves: Sequence[StaffMarks], covers: Sequence[Box]) -> Iterator[Cell]:
    box, space = around(each.staff.box for each in staves), staves[0].space
    barlines = find_barlines(staves)
    edges: list[Barline | None] = [*barlines]
    if not barlines or barlines[0].box.left > box.left + space:
        edges.insert(0, None)
    if len(edges) == 1 or barlines[-1].box.right < box.right - space:
        edges.append(None)
    for index, (opening, closing) in enumerate(pairwise(edges)):
        left, right = opening.box.right if opening else box.left, closing.box.left if closing else box.right
        cell = Cell(left, right, opening, closing)
        lost_a_sign = any(cover.meets(box._replace(left=left - space, right=right + space)) for cover in covers)
        is_music = not (lost_a_sign or _may_be_signature(cell, index == 0, space)) or _holds_music(staves, cell)
        if any(_blanks_out(cover, cell, box, space) for cover in covers):
            is_music = False
        yield cell._replace(is_music=is_music, has_notes=_has_notes(staves[0], cell))


def _blanks_out(cover: Box, cell: Cell, staves: Box, space: float) -> bool:
    """Whether white is laid over the bars of a cell, as a cut is marked, and as unfolding pales them."""
    hidden = cover.within(Box(cell.left, staves.top, cell.right, staves.bottom))
    return hidden.height >= staves.height and hidden.width > 2 * space and hidden.right > cell.right - 2 * space


def _may_be_signature(cell: Cell, is_first: bool, space: float) -> bool:
    width = (cell.right - cell.left) / space
    if cell.closing is None or width < 2:
        return True
    leads_to_repeat = bool(cell.closing.dots_after) and not (cell.opening and cell.opening.style == "plain")
    return width < WIDEST and (is_first or leads_to_repeat)


def _holds_music(staves: Sequence[StaffMarks], cell: Cell) -> bool:
    """Whether a cell has a note or a rest, or the room that an empty bar takes. Signatures are packed close."""
    if any(_has_notes(marks, cell) for marks in staves):
        return True
    space = staves[0].space
    boxes = sorted(box for marks in staves for box in marks.on_staff(cell.left, cell.right))
    if any(box in starting(marks.named, cell.left, cell.right) for marks in staves for box in boxes):
        return True
    if any(0.9 < box.width / space < 2 and 0.3 < box.height / space < 0.7 for box in boxes):  # a half or whole rest
        return cell.closing is not None
    return _has_lone_rest_or_room(staves, cell, boxes)


def _has_lone_rest_or_room(staves: Sequence[StaffMarks], cell: Cell, boxes: Sequence[Box]) -> bool:
    space = staves[0].space
    runs = _runs(boxes, _AROUND_REST * space)
    edges = [cell.left, *(edge for run in runs for edge in (run[0].left, around(run).right)), cell.right]
    gaps = [(right - left) / space for left, right in zip(edges[::2], edges[1::2], strict=True)]
    for run, (before, after) in zip(runs, pairwise(gaps), strict=True):
        if before > _AROUND_REST and after > 0.8 and _is_rest(run, staves) and run[0].left > _past_clef(staves[0]):
            return True
    return cell.closing is not None and max(gaps) > _EMPTY


def _runs(boxes: Sequence[Box], gap: float) -> list[list[Box]]:
    runs: list[list[Box]] = []
    reach = 0.0
    for box in boxes:
        if not runs or box.left > reach + gap:
            runs.append([])
        runs[-1].append(box)
        reach = max(reach, box.right)
    return runs


def _is_rest(run: Sequence[Box], staves: Sequence[StaffMarks]) -> bool:
    """Whether marks that stand by themselves are a rest on each staff, and not a time signature or a new key."""
    space = staves[0].space
    signs = [box for box in run if box.width > 0.6 * space]  # less the dots
    return 0 < len(signs) <= len(staves) and all(box.width < 1.5 * space and box.height < 3.9 * space for box in signs)


def _past_clef(marks: StaffMarks) -> float:
    return marks.staff.left + CLEF * marks.space


def _has_notes(marks: StaffMarks, cell: Cell) -> bool:
    left, right = max(cell.left, _past_clef(marks)), cell.right - marks.space
    if any(marks.is_notehead(box) and _is_set_as_note(marks, box) for box in marks.starting(left, right)):
        return True
    return _has_slashes(marks, left, right)


def _has_slashes(marks: StaffMarks, left: float, right: float) -> bool:
    """A slash is as tall as the C of common time. But it is wider, or has a stem, or comes more than once."""
    space = marks.space
    tall = [box for box in marks.on_staff(left, right) if 1.6 < box.height / space < 2.5 and box.width > 1.2 * space]
    slashes = [box for box in tall if abs(box.y - marks.staff.box.y) < 0.6 * space and box.width < 4.5 * space]
    stems = starting(marks.verticals, left, right)
    if any(box.width > 2.2 * space or any(map(box.meets, stems)) for box in slashes):
        return True
    return any(other.left > one.right for one, other in pairwise(slashes))


def _is_set_as_note(marks: StaffMarks, head: Box) -> bool:
    """Whether a mark lies on the staff, or has a stem or a ledger line. A letter beside the staff has none."""
    space, staff = marks.space, marks.staff
    if staff.top - 0.7 * space < head.y < staff.bottom + 0.7 * space:
        return True
    stems = starting(marks.verticals, head.left - 0.2 * space, head.right + 0.1 * space)
    if any(stem.top < head.bottom and stem.bottom > head.top for stem in stems):
        return True
    ledgers = (
        line for line in marks.horizontals if line.left < head.left and head.right < line.right < head.right + space
    )
    return any(abs(line.y - head.y) < 0.6 * space for line in ledgers)
