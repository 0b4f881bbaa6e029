"""Slurs, hairpins, pedals and other spanners at a cut: each is drawn anew, once for each segment that is played."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.cuts.spanners import Segment, Span, loss, segments
from playthrough.music.formats.musescore.anchors import Anchor, Spanner, at_barline, draw, in_place, on_outer_chord
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.limits import refuse_large_result

_SMALLEST_SPANNER_BYTES = 200


class _Paired(NamedTuple):
    """A spanner that has both its ends."""

    spanner: Spanner
    start: Found
    stop: Found

    @property
    def holder(self) -> object:
        """The tag of what it hangs on: a note, a chord or rest, or else a place in time."""
        parent = self.start.element.getparent()
        return None if parent is None else parent.tag

    @property
    def is_on_chords(self) -> bool:
        return self.holder in ("Chord", "Rest") or self.spanner.kind == "Slur"


def mend_spanners(edits: Edits, ids: Ids, spanners: Sequence[Spanner]) -> None:
    """Replace these spanners, which reach over a barline at a cut, by their segments."""
    for piece in (piece for spanner in spanners for piece in spanner.pieces):
        edits.drop(piece)
    order = edits.order
    paired = [_Paired(each, each.start, each.stop) for each in spanners if each.start and each.stop]
    spans = [Span(each.start.bar, each.stop.bar, each) for each in paired]
    cuts_crossed = sum(order.edges_between(span.first, span.last) for span in spans)
    refuse_large_result(cuts_crossed * max(order.totals.values()) * _SMALLEST_SPANNER_BYTES)
    for played in segments(order, spans).values():
        for segment in played:
            _draw_segment(edits, ids, segment)


def _draw_segment(edits: Edits, ids: Ids, segment: Segment[_Paired]) -> None:
    head, tail = segment.head.ref, segment.tail.ref
    if head.holder == "Note" and not segment.is_whole:
        _report_loss(edits, segment, "a line from note to note")
        return
    start: Anchor | None = in_place(edits, head.start, segment.first) if not segment.reopened else None
    stop: Anchor | None = in_place(edits, tail.stop, segment.last) if not segment.closed else None
    start = start or _at_cut(edits, head, segment.first, closing=False)
    stop = stop or _at_cut(edits, tail, segment.last, closing=True)
    if start and stop and start.moment < stop.moment:
        draw(edits, ids, head.spanner, start, stop)
    elif head.is_on_chords:
        _report_loss(edits, segment, "a slur")


def _at_cut(edits: Edits, paired: _Paired, visit: int, *, closing: bool) -> Anchor | None:
    """A new end, on the staff and in the voice of the end that remains."""
    other = paired.start if closing else paired.stop
    if paired.is_on_chords:
        return on_outer_chord(edits, other, visit, closing=closing)
    return at_barline(edits, other.staff, visit, closing=closing)


def _report_loss(edits: Edits, segment: Segment[_Paired], what: str) -> None:
    for finding in loss(edits.order, segment, what):
        edits.report(finding.bar, finding.message)
