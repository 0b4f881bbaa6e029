"""Which stretches of a line are played, and the notes at which it can stop or start again."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeVar

from playthrough.music.cuts.spanners import Span, crossings
from playthrough.music.formats.mei.edits import Edits, is_sounding
from playthrough.music.formats.mei.syntax import enclosing, staff_of
from playthrough.music.formats.xml import Element

Line = TypeVar("Line")


class Stretch(NamedTuple):
    """The visits over which a line is drawn once."""

    first: int
    last: int
    reopened: bool
    closed: bool


def severed(
    edits: Edits, spans: list[Span[Line]], strays: Container[Span[Line]] = ()
) -> Iterator[tuple[Span[Line], list[Stretch]]]:
    """Each line that a cut touches, with the stretches of it that are played."""
    bars, legs, visits = edits.order.bars, edits.copies.legs, edits.order.visits
    lefts = {cut.left for cut in edits.cuts}
    touched = [each for each in spans if edits.order.edges_between(each.first, each.last) > 0 or each in strays]
    reopenings: defaultdict[Span[Line], list[int]] = defaultdict(list)
    closings = {}
    for cut, crossing in crossings(edits.cuts, touched).items():
        closings[cut.visit] = set(crossing.closed)
        for span in crossing.reopened:
            reopenings[span].append(cut.visit)

    def stretch(span: Span[Line], first: int, *, reopened: bool) -> Stretch:
        visit = first
        while span.last not in legs[visit]:
            visit += legs[visit].stop - bars[visit]
            if visit == len(bars) or span in closings[visit]:
                return Stretch(first, visit - 1, reopened, True)
        return Stretch(first, visit + span.last - bars[visit], reopened, False)

    for span in touched:
        begun = [stretch(span, visit, reopened=False) for visit in visits.get(span.first, ())]
        yield span, begun + [stretch(span, visit, reopened=True) for visit in reopenings[span]]
    for span in spans:
        if span.last < span.first and span.first in lefts:  # drawn from the end of a repeat back to its start
            returns = [visit for visit in visits[span.first] if bars[visit + 1 : visit + 2] == [span.last]]
            yield span, [Stretch(visit, visit + 1, False, False) for visit in returns]


def voice_of(line: Element, anchor: Element | None) -> tuple[str, str]:
    """The numbers of the staff and the layer to which a line belongs."""
    if anchor is None or (layer := enclosing(anchor, "layer")) is None:
        return (line.get("staff", "").split() or ["1"])[0], (line.get("layer", "").split() or ["1"])[0]
    return staff_of(anchor), layer.get("n", "1")


def outer_note(edits: Edits, visit: int, staff: str, layer: str, *, last: bool) -> Element | None:
    """The first or last note of a layer, or of another layer of its staff if it has none in this bar."""
    layers = edits.events(edits.order.bars[visit])
    for key in sorted((key for key in layers if key[0] == staff), key=lambda key: key[1] != layer):
        for event in filter(is_sounding, reversed(layers[key]) if last else layers[key]):
            return event
    return None
