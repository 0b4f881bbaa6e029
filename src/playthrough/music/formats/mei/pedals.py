"""Pedals that are written as two marks, at a cut."""

from playthrough.music.cuts.ends import Ends, Pairing
from playthrough.music.cuts.spanners import Segment, Span, segments
from playthrough.music.formats.mei.anchors import OTHER_STARTS
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.syntax import number
from playthrough.music.formats.xml import Element


def mend_pedals(edits: Edits) -> None:
    for played in segments(edits.order, _pedals(edits)).values():
        for segment in played:
            _mark_pedal(edits, segment)


def _pedals(edits: Edits) -> list[Span[Ends[Element]]]:
    """The pedals that are written as two marks, down and up."""
    pairing: Pairing[Element] = Pairing()
    in_time = sorted(edits.layout.inside["pedals"], key=lambda each: (each[0], number(each[1].get("tstamp")) or 0))
    for bar, mark in in_time:
        pedal = edits.layout.staff_marked(mark), mark.get("func", "sustain")
        if mark.get("dir") == "up":
            pairing.stop(bar, pedal, mark)
        elif mark.get("dir") in ("down", "half") and not (mark.get("endid") or mark.get("tstamp2")):
            pairing.abandon(pedal)
            pairing.start(bar, pedal, mark)
    return pairing.spans()


def _mark_pedal(edits: Edits, segment: Segment[Ends[Element]]) -> None:
    """Add the marks that a cut takes from a pedal."""
    down, up = segment.head.ref.start, segment.tail.ref.stop
    model = segment.head.ref.either
    anew = OTHER_STARTS | {"staff": edits.layout.staff_marked(model) or None}
    if segment.reopened:
        edits.add(segment.first, model, anew | {"tstamp": "1", "dir": "down" if down is None else down.get("dir")})
    if segment.closed:
        barline = edits.beat(edits.order.bars[segment.last])
        edits.add(segment.last, model if up is None else up, anew | {"tstamp": barline, "dir": "up"})
