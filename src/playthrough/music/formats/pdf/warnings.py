"""Say where the reading of a PDF may be wrong, by page and system."""

from collections.abc import Iterator

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.pdf.reading.letters import UNKNOWN
from playthrough.music.formats.pdf.reading.outlined_words import has_outlined_words
from playthrough.music.formats.pdf.reading.pages import Page
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout

_MEND = "if that is wrong, correct it with the `sign` or `no_sign` option"
_LEAST_WORDS = 2


def report_doubts(layout: Layout, builder: RoadmapBuilder) -> None:
    bars = layout.bars
    unread = [page for page in layout.pages if page.systems and _has_unreadable_text(page)]
    if unread:
        message = (
            f"the text on {_pages(unread)} is drawn as outlines or in a font without letters, so words such as D.C. "
            "and Fine cannot be read; add any with the `sign` option"
        )
        builder.report("unreadable-text", bars.on[unread[0].systems[0]][0].bar, message)
    if scans := [page for page in layout.pages if page.is_scan]:
        before = [number for number, bar in enumerate(bars) if bar.system.page < scans[0].number]
        message = f"there is a picture or a scan on {_pages(scans)}, and any music in it is not read"
        builder.report("page-not-read", max(before, default=0), message)
    for bar, printed, counted in layout.numbering.mismatches:
        message = (
            f"{bars[bar].system.place}: counting on from here gives {counted} for the bar that is numbered "
            f"{printed.number}, so a barline may be misread; compare the map with the page"
        )
        builder.report("bar-count", bar, message)
    for bar, system, doubt in _doubtful_signs(layout, may_read_words=not unread):
        builder.report("doubtful-sign", bar, f"{system.place}: {doubt}; {_MEND}")


def _doubtful_signs(layout: Layout, may_read_words: bool) -> Iterator[tuple[int, System, str]]:
    for bar in layout.bars:
        for span in bar.spans:
            if span.cell.closing and span.cell.closing.doubt:
                yield span.bar, span.system, span.cell.closing.doubt
            if span.cell.opening and span.cell.opening.lacks_dots:
                yield span.bar, span.system, "this barline looks like a start repeat, but has no dots, so it is none"
    for page in layout.pages:
        if _has_columns(page):
            doubt = "the page has two columns, which are read across and not in turn; export one page to a sheet"
            yield layout.bars.on[page.systems[0]][0].bar, page.systems[0], doubt
    for system, spans in layout.bars.on.items():
        if not layout.pages[system.page].ink.page.grown(1, -system.space).encloses(system.box):
            yield spans[0].bar, system, "the staves run off the page, so bars and signs may be missing"
    for bracket in layout.brackets:
        if may_read_words and not bracket.passes:
            doubt = "this bracket has no number that can be read, and is taken as the next ending"
            yield bracket.bars.start, bracket.strokes[0].system, doubt
    for direction in layout.directions:
        if direction.doubt:
            yield direction.bar, direction.system, direction.doubt


def _has_columns(page: Page) -> bool:
    """Whether most systems have a gap in the middle of the page, as when two pages share a sheet."""
    middle = page.ink.page.x
    parted = [
        system
        for system in page.systems
        if system.box.left < middle < system.box.right
        and not any(staff.left < middle < staff.right for staff in system.staves)
    ]
    return len(parted) > max(1, len(page.systems) / 2)


def _has_unreadable_text(page: Page) -> bool:
    garbled = sum(UNKNOWN * 3 in phrase.text for phrase in page.phrases)
    return garbled >= _LEAST_WORDS or has_outlined_words(page.ink, page.systems)


def _pages(pages: list[Page]) -> str:
    first, last = pages[0].number + 1, pages[-1].number + 1
    return f"page {first}" if first == last else f"{len(pages)} pages, from page {first} to page {last},"
