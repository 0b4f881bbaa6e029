"""Find the clefs, keys and time signatures that change inside a system."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.cells import Cell
from playthrough.music.formats.pdf.reading.marks import PageMarks, StaffMarks
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.signatures import is_clef, signature_at, time_signature
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout


class Metre(NamedTuple):
    """A time signature as it is drawn. Two that look alike are the same."""

    page: Page
    box: Box
    space: float
    look: tuple[object, ...]


class Changes(NamedTuple):
    """The clefs and signatures that change within a system."""

    clefs: list[Box]
    signatures: list[Box]


def changes_in(system: System, marks: PageMarks) -> Changes:
    changes = Changes([], [])
    for staff in system.staves:
        near = marks.near(staff, min(staff.space, system.space))
        changes.clefs.extend(
            _with_dots(box, near) for box in near.on_staff(system.music_starts, staff.right) if is_clef(box, near)
        )
        for cell in system.cells[1:]:
            changes.signatures.extend(signature_at(near, _past_dots(cell)))
    return changes


def _with_dots(clef: Box, marks: StaffMarks) -> Box:
    beside = marks.on_staff(clef.right - marks.space, clef.right + marks.space / 2)
    return around([clef, *(box for box in beside if box.height < 0.7 * marks.space > box.width)])


def metres(layout: Layout, marks: Sequence[PageMarks]) -> Iterator[tuple[Metre | None, bool]]:
    """For each bar, the time signature in force, and whether it is printed there."""
    metre = None
    top_staves = {system: marks[system.page].near(system.staves[0], system.space) for system in layout.bars.on}
    for bar in layout.bars:
        span = bar.spans[0]
        system, page = span.system, layout.pages[span.system.page]
        near = top_staves[system]
        opens = span is layout.bars.on[system][0] and system.time
        figures = system.time if opens else time_signature(near, signature_at(near, _past_dots(span.cell)))
        if figures:
            metre = Metre(page, around(figures), system.space, _look(figures, page, system.space))
        yield metre, bool(figures)


def _look(figures: Sequence[Box], page: Page, space: float) -> tuple[object, ...]:
    codes = {glyph.box: glyph.code for glyph in page.ink.glyphs if glyph.box in figures}
    ordered = sorted(figures, key=lambda box: (round(box.y / space), box.left))
    return tuple((codes.get(box), round(box.width / space, 1), round(box.height / space, 1)) for box in ordered)


def _past_dots(cell: Cell) -> float:
    return max([cell.left, *(dot.right for dot in (cell.opening.dots_after if cell.opening else ()))])
