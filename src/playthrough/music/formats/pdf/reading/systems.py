"""The systems of a page, each cut at its barlines."""

from collections.abc import Sequence
from dataclasses import dataclass

from playthrough.music.formats.pdf.drawing.ink import Ink
from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.cells import Cell, find_cells
from playthrough.music.formats.pdf.reading.marks import PageMarks
from playthrough.music.formats.pdf.reading.signatures import opening_signature, time_signature
from playthrough.music.formats.pdf.reading.staves import Staff, find_staves, group_staves


@dataclass(eq=False)
class System:
    """The staves that are played together across a page."""

    page: int  # from 0
    number: int  # on its page, from 1
    staves: Sequence[Staff]
    box: Box  # of the staves
    space: float
    cells: list[Cell]
    music_starts: float  # after the clef and key
    time: Sequence[Box]  # the time signature that it opens with, if any

    @property
    def place(self) -> str:
        return f"page {self.page + 1}, system {self.number}"


def find_systems(ink: Ink, page: int) -> list[System]:
    marks = PageMarks(ink)
    groups = group_staves(find_staves(ink), ink)
    usual = sorted(_space_of(group) for group in groups)[len(groups) // 2] if groups else 0
    systems: list[System] = []
    for row in _rows([group for group in groups if not _is_aside(group, usual)]):
        if system := _system_of(row, marks, ink, page, len(systems) + 1):
            systems.append(system)
    return systems


def _system_of(row: Sequence[Sequence[Staff]], marks: PageMarks, ink: Ink, page: int, number: int) -> System | None:
    """The groups of staves that stand side by side, as one system. None if they hold no music."""
    runs = [[marks.near(staff, min(staff.space, _space_of(group))) for staff in group] for group in row]
    cells = [cell for run in runs for cell in find_cells(run, ink.covers)]
    if not any(cell.is_music for cell in cells):
        return None
    staves = [staff for group in row for staff in group]
    openings = list(map(opening_signature, runs[0]))
    start, time = max(end for end, _ in openings), time_signature(runs[0][0], openings[0][1])
    return System(page, number, staves, around(staff.box for staff in staves), _space_of(staves), cells, start, time)


def _space_of(staves: Sequence[Staff]) -> float:
    """That of the largest staff of five lines. The lines of tablature lie half as far apart again."""
    return max((each.space for each in staves if each.lines == 5), default=staves[0].space / 1.5)


def _is_aside(group: Sequence[Staff], usual: float) -> bool:
    """Whether this is a small staff that stands alone, as an ossia or the example in a footnote does."""
    return len(group) == 1 and _space_of(group) < 0.85 * usual


def _rows(groups: Sequence[Sequence[Staff]]) -> list[list[Sequence[Staff]]]:
    """A coda is often set off by a gap in the staves, and is still part of its system."""
    rows: list[list[Sequence[Staff]]] = []
    for group in groups:
        if rows and group[0].top < rows[-1][0][-1].bottom:
            rows[-1].append(group)
        else:
            rows.append([group])
    return [sorted(row, key=lambda group: group[0].left) for row in rows]
