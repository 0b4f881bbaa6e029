"""Ties at a cut: each is joined to its other half, or removed."""

from collections import defaultdict
from collections.abc import Sequence

from playthrough.music.cuts.spanners import Span, segments
from playthrough.music.formats.musescore.anchors import Anchor, Spanner, draw, in_place, pitch_of
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import text_of


def mend_ties(edits: Edits, ids: Ids, ties: Sequence[Spanner]) -> None:
    loose = _LooseTies(edits, ids)
    for piece in (piece for tie in ties for piece in tie.pieces):
        edits.drop(piece)
    spans = [Span(tie.start.bar, tie.stop.bar, (tie, tie.start, tie.stop)) for tie in ties if tie.start and tie.stop]
    for span, played in segments(edits.order, spans).items():
        tie, start, stop = span.ref
        for each in played:
            if each.is_whole:
                draw(edits, ids, tie, in_place(edits, start, each.first), in_place(edits, stop, each.last))
            elif each.first == each.last:
                loose.add(tie, stop if each.reopened else start, each.first, outgoing=each.closed)
    loose.join()


class _LooseTies:
    """A tie out of one bar is joined to a tie into the next at the same pitch. Any other half of a tie goes."""

    def __init__(self, edits: Edits, ids: Ids) -> None:
        self.edits, self.ids = edits, ids
        self._outgoing: list[tuple[tuple[int, int, int], Spanner, Anchor]] = []
        self._incoming: defaultdict[tuple[int, int, int], list[Anchor]] = defaultdict(list)
        for half in edits.sheet.find("PartialTie"):
            edits.drop(half)
            outgoing = text_of(half.element, "partialSpannerDirection") != "incoming"
            for visit in edits.order.visits[half.bar]:
                self.add(Spanner("Tie", half, None, half), half, visit, outgoing=outgoing)

    def add(self, spanner: Spanner, end: Found, visit: int, *, outgoing: bool) -> None:
        barline = (visit + outgoing, end.staff, pitch_of(end.element.getparent()))
        anchor = in_place(self.edits, end, visit)
        if outgoing:
            self._outgoing.append((barline, spanner, anchor))
        else:
            self._incoming[barline].append(anchor)

    def join(self) -> None:
        for barline, spanner, start in self._outgoing:
            if waiting := self._incoming[barline]:
                stop = min(waiting, key=lambda each: (each.event.offset, each.event.voice != start.event.voice))
                waiting.remove(stop)
                draw(self.edits, self.ids, spanner, start, stop)
