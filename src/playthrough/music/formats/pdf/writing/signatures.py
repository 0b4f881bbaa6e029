"""Find the clefs, keys and time signatures that change inside a system. They are found, not read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.cells import time_signature
from playthrough.music.formats.pdf.reading.marks import PageMarks, StaffMarks
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout


class Metre(NamedTuple):
    """A time signature as it is drawn. Two that look alike are the same."""

    page: Page
    box: Box
    space: float
    look: tuple[object, ...]


def changes_in(system: System, marks: PageMarks) -> list[Box]:
    boxes: list[Box] = []
    for staff in system.staves:
        near = marks.near(staff, min(staff.space, system.space))
        boxes += [box for box in near.on_staff(system.music_starts, staff.right) if _is_clef(box, near)]
        for cell in system.cells[1:]:
            boxes += _signature_at(near, cell.left, cell.right)
    return boxes


def _is_clef(box: Box, marks: StaffMarks) -> bool:
    width, height = box.width / marks.space, box.height / marks.space
    has_stem = any(stem.grown(0.2 * marks.space, 0).meets(box) for stem in marks.verticals)
    return 1.5 < width < 3.3 and max(2.2, width) < height < 8 and not has_stem


def _signature_at(marks: StaffMarks, left: float, right: float) -> list[Box]:
    """The tall marks packed together after a barline. An accidental of the first note is closer to that note."""
    space, reach = marks.space, left + marks.space
    run: list[Box] = []
    for box in marks.on_staff(left, right):
        if box.left > reach + 1.2 * space:
            break
        if marks.is_notehead(box) or box in marks.named:
            while run and box.left - run[-1].right < 0.9 * space:
                box = run.pop()
            break
        if 1.7 * space < box.height < 3.6 * space and box.width < 2.3 * space:
            run.append(box)
            reach = max(reach, box.right)
    return run


def metres(layout: Layout, marks: Sequence[PageMarks]) -> Iterator[tuple[Metre | None, bool]]:
    """For each bar, the time signature in force, and whether it is printed there."""
    metre = None
    top_staves = {system: marks[system.page].near(system.staves[0], system.space) for system in layout.bars.on}
    for bar in layout.bars:
        span = bar.spans[0]
        system, page = span.system, layout.pages[span.system.page]
        near = top_staves[system]
        opens = span is layout.bars.on[system][0]
        signs = near.on_staff(system.box.left + 3 * system.space, system.music_starts) if opens else []
        figures = time_signature(near, signs or _signature_at(near, span.cell.left, span.cell.right))
        if figures:
            metre = Metre(page, around(figures), system.space, _look(figures, page, system.space))
        yield metre, bool(figures)


def _look(figures: Sequence[Box], page: Page, space: float) -> tuple[object, ...]:
    codes = {glyph.box: glyph.code for glyph in page.ink.glyphs if glyph.box in figures}
    ordered = sorted(figures, key=lambda box: (round(box.y / space), box.left))
    return tuple((codes.get(box), round(box.width / space, 1), round(box.height / space, 1)) for box in ordered)
