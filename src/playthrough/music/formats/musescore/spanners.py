"""Slurs, hairpins, pedals and other spanners at a cut: each is drawn anew, once for each segment that is played."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.cuts.spanners import Segment, Span, as_written, loss, segments
from playthrough.music.formats.musescore.anchors import (
    Anchor,
    Spanner,
    at_barline,
    draw,
    half_slurs,
    in_place,
    look_of,
    on_outer_chord,
)
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import text_of
from playthrough.music.limits import refuse_large_result

_SMALLEST_SPANNER_BYTES = 200


class _Paired(NamedTuple):
    """A spanner that has both its ends."""

    spanner: Spanner
    start: Found
    stop: Found
    last: int  # the last bar that it covers: one that ends with a bar is stopped at the start of the next

    @property
    def holder(self) -> object:
        """The tag of what it hangs on: a note, a chord or rest, or else a place in time."""
        parent = self.start.element.getparent()
        return None if parent is None else parent.tag

    @property
    def is_on_chords(self) -> bool:
        return self.holder in ("Chord", "Rest") or self.spanner.kind == "Slur"


def mend_spanners(edits: Edits, ids: Ids, over_cuts: Sequence[Spanner]) -> None:
    """Replace the spanners that reach over the barline of a cut, and all half slurs, by their segments."""
    spanners = dict.fromkeys([*over_cuts, *half_slurs(edits.sheet)])
    if not spanners:
        return
    for piece in (piece for spanner in spanners for piece in spanner.pieces):
        edits.drop(piece)
    order = edits.order
    spans = [_span(edits, each, each.start, each.stop) for each in spanners if each.start and each.stop]
    spans = [span for span in spans if span.first <= span.last]
    cuts_crossed = sum(order.edges_between(span.first, span.last) for span in spans)
    refuse_large_result(cuts_crossed * max(order.totals.values()) * _SMALLEST_SPANNER_BYTES)
    touched = segments(order, spans)
    for span in spans:
        for segment in touched[span] if span in touched else as_written(order, span):
            _draw_segment(edits, ids, segment)


def _span(edits: Edits, spanner: Spanner, start: Found, stop: Found) -> Span[_Paired]:
    paired = _Paired(spanner, start, stop, stop.bar)
    is_timed = not paired.is_on_chords and paired.holder != "Note"
    if is_timed and start.bar < stop.bar and edits.clock.side(stop) == "start":
        paired = paired._replace(last=stop.bar - 1)
    look = look_of(spanner)
    direction = "" if look is None else text_of(look, "partialSpannerDirection")
    has_start, has_stop = direction not in ("incoming", "both"), direction not in ("outgoing", "both")
    return Span(start.bar, paired.last, paired, (spanner.kind, start.staff), has_start, has_stop)


def _draw_segment(edits: Edits, ids: Ids, segment: Segment[_Paired]) -> None:
    head, tail = segment.head.ref, segment.tail.ref
    if head.holder == "Note" and not segment.is_whole:
        _report_loss(edits, segment, "a line from note to note")
        return
    start = _start(edits, head, segment.first, is_new=segment.reopened)
    stop = _stop(edits, tail, segment.last, is_new=segment.closed)
    if start and stop and start.moment < stop.moment:
        draw(edits, ids, head.spanner, start, stop)
    elif head.is_on_chords:
        _report_loss(edits, segment, "a slur")


def _start(edits: Edits, paired: _Paired, visit: int, *, is_new: bool) -> Anchor | None:
    """Where a segment starts. A new end stands on the staff, and in the voice, of the end that remains."""
    if not is_new:
        return in_place(edits, paired.start, visit)
    if paired.is_on_chords:
        return on_outer_chord(edits, paired.stop, visit, closing=False)
    return at_barline(edits, paired.stop.staff, visit, closing=False)


def _stop(edits: Edits, paired: _Paired, visit: int, *, is_new: bool) -> Anchor | None:
    if not is_new and paired.last == paired.stop.bar:
        return in_place(edits, paired.stop, visit)
    if not is_new and edits.order.bars[visit + 1 : visit + 2] == [paired.stop.bar]:
        return in_place(edits, paired.stop, visit + 1)
    if paired.is_on_chords:
        return on_outer_chord(edits, paired.start, visit, closing=True)
    return at_barline(edits, paired.start.staff, visit, closing=True)


def _report_loss(edits: Edits, segment: Segment[_Paired], what: str) -> None:
    for finding in loss(edits.order, segment, what):
        edits.report(finding.bar, finding.message)
