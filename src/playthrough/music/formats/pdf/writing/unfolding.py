"""The source's systems, whole, in playing order."""

from collections.abc import Sequence
from functools import partial

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.pdf.geometry import Box
from playthrough.music.formats.pdf.reading.marks import PageMarks
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.formats.pdf.writing.binding import Bookmark, bind
from playthrough.music.formats.pdf.writing.canvas import Canvas
from playthrough.music.formats.pdf.writing.changes import Changes, Metre, changes_in, metres
from playthrough.music.formats.pdf.writing.cues import HEADROOM, draw_cues
from playthrough.music.formats.pdf.writing.flow import Block, Flow
from playthrough.music.formats.pdf.writing.matter import sort_matter
from playthrough.music.formats.pdf.writing.rows import Cue, Row, make_rows
from playthrough.music.formats.pdf.writing.sign_ink import SignInk, sign_ink
from playthrough.music.formats.pdf.writing.strips import cut_page
from playthrough.music.formats.pdf.writing.veils import draw_veils, plan_veils
from playthrough.music.limits import MAX_PDF_ROWS
from playthrough.music.order import PlayOrder
from playthrough.music.signs import Ending, RepeatEnd, RepeatStart

_GAP = 2.0  # staff spaces between the ink of two rows


def unfolded(source: bytes, layout: Layout, builder: RoadmapBuilder, order: PlayOrder) -> bytes:
    rows = make_rows(layout, order)
    if len(rows) > MAX_PDF_ROWS:
        raise PlaythroughError(f"the result would have more than the limit of {MAX_PDF_ROWS:,} systems")
    flow = _Unfolding(layout, builder, order, rows).poured()
    return bind(source, flow.canvases, [Bookmark(*place) for place in flow.places], order.roadmap.title)


class _Unfolding:
    """Lays the rows on new pages in the order of play."""

    def __init__(self, layout: Layout, builder: RoadmapBuilder, order: PlayOrder, rows: Sequence[Row]) -> None:
        self._order = order
        self._layout, self._rows, self._signs = layout, rows, sign_ink(layout, builder)
        boxes = {system: [box for sign in signs for box in sign.boxes] for system, signs in self._signs.items()}
        self._pages = [page for page in layout.pages if page.systems]
        cuts = [cut_page(page, boxes) for page in self._pages]
        self._strips = {system: strip for cut in cuts for system, strip in cut.systems.items()}
        self._matter = {page.number: each for page, each in zip(self._pages, sort_matter(cuts), strict=True)}
        marks = [PageMarks(page.ink) for page in layout.pages]
        self._metres = list(metres(layout, marks))
        cut_systems = {row.system for row in rows if row.cues or not row.runs_on}
        self._changes = {system: changes_in(system, marks[system.page]) for system in cut_systems}

    def poured(self) -> Flow:
        first, strips = self._pages[0], self._strips.values()
        matter = self._matter[first.number]
        top = min(strip.top for strip in (*strips, *filter(None, [matter.heading])))
        footer = next((each.footer for each in self._matter.values() if each.footer), None)
        flow = Flow(first, top, max(strip.bottom for strip in strips), footer)
        reached = -1  # the last page whose heading has been given
        last_rows = {row.system.page: row for row in self._rows}
        follows = False
        for row in self._rows:
            block = self._block(row, follows)
            for number in range(reached + 1, row.system.page + 1):
                self._open_page(flow, number, block, is_played=number == row.system.page or number == first.number)
            reached = max(reached, row.system.page)
            flow.add(block)
            follows = row.runs_on and row.system is not self._layout.pages[row.system.page].systems[-1]
            if row is last_rows[row.system.page] and (tail := self._matter[row.system.page].tail):
                flow.add(Block(tail, 2 * _GAP * row.system.space))
                follows = False
        for page in self._layout.pages[reached + 1 :]:
            if not page.systems:
                flow.add_page(page)
        flow.finish_page()
        return flow

    def _open_page(self, flow: Flow, number: int, block: Block, is_played: bool) -> None:
        """Give what a page has before its music, when play first gets that far."""
        page = self._layout.pages[number]
        if not page.systems:
            flow.add_page(page)
        elif is_played and (heading := self._matter[number].heading):
            flow.add(Block(heading, 2 * block.gap), then=block.gap + block.headroom + block.strip.box.height)

    def _block(self, row: Row, follows: bool) -> Block:
        headroom = HEADROOM if any(cue.text for cue in row.cues) else 0
        bookmarks = [cue.bookmark for cue in row.cues]
        strip = self._strips[row.system]
        return Block(strip, _GAP * row.system.space, follows, headroom, partial(self._decorate, row), bookmarks)

    def _decorate(self, row: Row, canvas: Canvas) -> None:
        system, strip = row.system, self._strips[row.system]
        veils = plan_veils(row, strip, self._obeyed(row), self._changes.get(system, Changes([], [])))
        draw_veils(canvas, veils, row, strip)
        draw_cues(canvas, [(cue, self._new_metre(cue)) for cue in row.cues if cue.text], strip, system)

    def _obeyed(self, row: Row) -> list[Box]:
        """The ink of the signs. The thick line of a repeat stays where the music ends at it."""
        last = row.spans[-1]
        closing = last.cell.closing.heavy if last.cell.closing and row is self._rows[-1] else ()
        signs = self._signs.get(row.system, ())
        kept = {*closing, *(box for sign in signs if self._stays(sign, row) for box in sign.boxes)}  # two may share one
        return [box for sign in signs for box in sign.boxes if box not in kept]

    def _stays(self, sign: SignInk, row: Row) -> bool:
        """Whether a sign belongs to a repeat that is kept on this row."""
        if len(sign.kinds) != 1 or sign.kinds[0] not in (RepeatStart, RepeatEnd, Ending):
            return False
        order = self._order
        if sign.kinds[0] is Ending:  # its bracket may have begun on an earlier row
            return any(order.frame(visit).ending for visit in row.visits if order.bars[visit] >= sign.bar)
        visits = (visit for visit in (*row.visits, row.visits[-1] + 1) if order.bars[visit : visit + 1] == [sign.bar])
        return any(order.is_repeated(visit) or order.frame(visit).times for visit in visits)

    def _new_metre(self, cue: Cue) -> Metre | None:
        """The time signature to show at a cut: a system restates its clef and key, but not that."""
        metre, is_printed = self._metres[cue.span.bar]
        before = None if cue.left is None else self._metres[cue.left][0]
        return None if is_printed or not metre or (before and before.look == metre.look) else metre
