"""Join, close or reopen the ties, slurs and other lines that a cut severs."""

from collections import defaultdict
from collections.abc import Sequence

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.spanners import Span, crossings
from playthrough.music.formats.musescore.anchors import Anchor, at_barline, draw, in_place, on_outer_chord, pitch_of
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.spanner_ends import Line, lines_over_barlines
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import text_of
from playthrough.music.limits import refuse_large_result

_SMALLEST_LINE_BYTES = 200
_ON_CHORDS = ("Slur", "HammerOnPullOff")
End = tuple[int, bool]  # a visit, and whether the end is at a cut instead of where it is written


def mend_lines(edits: Edits, ids: Ids, route_cuts: Sequence[Cut]) -> None:
    lines = lines_over_barlines(edits.sheet, lambda first, last: edits.order.edges_between(first, last) > 0)
    for line in lines:
        for piece in line.pieces:
            edits.drop(piece)
    ties = _LooseTies(edits, ids)
    if lines:
        _redraw_all(ties, lines, route_cuts)
    ties.join()


def _redraw_all(ties: "_LooseTies", lines: list[Line], route_cuts: Sequence[Cut]) -> None:
    edits = ties.edits
    spans = [Span(x.start.bar, x.stop.bar, x) for x in lines if x.start and x.stop and x.start.bar < x.stop.bar]
    lengths = (edits.order.edges_between(span.first, span.last) for span in spans)
    busiest = max(edits.order.totals.values())
    refuse_large_result(sum(lengths) * busiest * _SMALLEST_LINE_BYTES)
    starts = {span.line: [(visit, False) for visit in edits.order.visits[span.first]] for span in spans}
    stops = {span.line: [(visit, False) for visit in edits.order.visits[span.last]] for span in spans}
    for cut, crossing in crossings(route_cuts, spans).items():
        for span in crossing.closed:
            stops[span.line].append((cut.visit - 1, True))
        for span in crossing.reopened:
            starts[span.line].append((cut.visit, True))
    for line, beginnings in starts.items():
        # Along the route a line's starts and stops take turns.
        for start, stop in zip(sorted(beginnings), sorted(stops[line]), strict=True):
            _redraw(ties, line, start, stop)


def _redraw(ties: "_LooseTies", line: Line, start: End, stop: End) -> None:
    edits = ties.edits
    if line.start is None or line.stop is None:
        return
    holder = line.start.element.getparent()
    if holder is not None and holder.tag == "Note" and (start[1] or stop[1]):
        if line.kind != "Tie":
            _report_loss(edits, "a line from note to note", start, stop)
        elif start[0] == stop[0]:
            ties.add(line, line.stop if start[1] else line.start, start[0], outgoing=stop[1])
        return
    first = _anchor(edits, line.kind, line.start, line.stop, start, closing=False)
    last = _anchor(edits, line.kind, line.stop, line.start, stop, closing=True)
    if first and last and first.moment < last.moment:
        draw(edits, ties.ids, line, first, last)
    elif line.kind in _ON_CHORDS:
        _report_loss(edits, "a slur", start, stop)


def _report_loss(edits: Edits, what: str, start: End, stop: End) -> None:
    """MuseScore cannot draw these to a barline."""
    bar = edits.order.bars[stop[0] if start[1] else start[0]]
    edits.report(bar, f"{what} loses its other note where the route jumps, so it is left out there; add it by hand")


def _anchor(edits: Edits, kind: str, own: Found, other: Found, end: End, *, closing: bool) -> Anchor | None:
    visit, at_cut = end
    if not at_cut:
        return in_place(edits, own, visit)
    if kind in _ON_CHORDS:
        return on_outer_chord(edits, other, visit, closing=closing)
    return at_barline(edits, other.staff, visit, closing=closing)


class _LooseTies:
    """A tie out of one bar is joined to a tie into the next at the same pitch. Any other half of a tie goes."""

    def __init__(self, edits: Edits, ids: Ids) -> None:
        self.edits, self.ids = edits, ids
        self._outgoing: list[tuple[tuple[int, int, int], Line, Anchor]] = []
        self._incoming: defaultdict[tuple[int, int, int], list[Anchor]] = defaultdict(list)
        for half in edits.sheet.find("PartialTie"):
            edits.drop(half)
            outgoing = text_of(half.element, "partialSpannerDirection") != "incoming"
            for visit in edits.order.visits[half.bar]:
                self.add(Line("Tie", half, None, half), half, visit, outgoing=outgoing)

    def add(self, line: Line, end: Found, visit: int, *, outgoing: bool) -> None:
        barline = (visit + outgoing, end.staff, pitch_of(end.element.getparent()))
        anchor = in_place(self.edits, end, visit)
        if outgoing:
            self._outgoing.append((barline, line, anchor))
        else:
            self._incoming[barline].append(anchor)

    def join(self) -> None:
        for barline, line, start in self._outgoing:
            if waiting := self._incoming[barline]:
                stop = min(waiting, key=lambda each: (each.event.offset, each.event.voice != start.event.voice))
                waiting.remove(stop)
                draw(self.edits, self.ids, line, start, stop)
