"""Which segments of a slur, hairpin, pedal or other spanner are played."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from playthrough.music.cuts.cut import Cut, cuts
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

Ref = TypeVar("Ref")


class Span(NamedTuple, Generic[Ref]):
    """A spanner, from the bar where it starts to the bar where it stops.

    Half of one, as into a second ending or out of an end repeat, lacks an end and reaches to the barline there.
    """

    first: int
    last: int
    ref: Ref
    kind: Hashable = None  # halves join only what is of their kind
    has_start: bool = True
    has_stop: bool = True

    @property
    def is_half(self) -> bool:
        return not (self.has_start and self.has_stop)


class Segment(NamedTuple, Generic[Ref]):
    """The visits over which a spanner is drawn once. `head` and `tail` differ only where a half has been joined."""

    first: int
    last: int
    reopened: bool  # it begins at a barline, and not at the written start of `head`
    closed: bool  # it ends at a barline, and not at the written stop of `tail`
    head: Span[Ref]
    tail: Span[Ref]

    @property
    def is_whole(self) -> bool:
        return not (self.reopened or self.closed)

    @property
    def is_lone_half(self) -> bool:
        """Whether it is a half on a pass where it meets nothing."""
        return self.head.is_half and self.head == self.tail


def segments(order: PlayOrder, spans: Iterable[Span[Ref]]) -> dict[Span[Ref], list[Segment[Ref]]]:
    """Each spanner that a cut touches, with the segments that it begins. The others are played as written.

    A spanner is closed before a cut and opened again after it, unless it is open on both sides. A half joins what it
    meets at its barline, and stops there on the passes where it meets nothing.
    """
    edges = set(order.edges)
    touched = [span for span in spans if _is_cut(order, span) or _lacks_end_at(edges, span)]
    if not touched:
        return {}
    played = _between_cuts(order, touched)
    if any(span.is_half for span in touched):
        played = _with_halves_joined(played)
    joined = {span for each in played if each.head != each.tail for span in (each.head, each.tail)}
    found: dict[Span[Ref], list[Segment[Ref]]] = {
        span: [] for span in touched if span in joined or _is_cut(order, span)
    }
    for segment in played:
        if segment.head in found:
            found[segment.head].append(segment)
    return found


def as_written(order: PlayOrder, span: Span[Ref]) -> list[Segment[Ref]]:
    """The segments of a spanner that no cut touches: one for each hearing."""
    length = span.last - span.first
    return [Segment(visit, visit + length, False, False, span, span) for visit in order.visits.get(span.first, ())]


def loss(order: PlayOrder, segment: Segment[Ref], what: str) -> list[Finding]:
    """The warning for a segment that cannot be drawn. There is none for a half on a pass for which it is not meant."""
    if segment.is_lone_half:
        return []
    bar = order.bars[segment.last if segment.reopened else segment.first]
    message = f"{what} loses its other note where the route jumps, so it is left out there; add it by hand"
    return [Finding("not-kept", bar, message)]


def _is_cut(order: PlayOrder, span: Span[Ref]) -> bool:
    return order.edges_between(span.first, span.last) > 0


def _lacks_end_at(edges: set[int], span: Span[Ref]) -> bool:
    return (not span.has_start and span.first in edges) or (not span.has_stop and span.last + 1 in edges)


def _between_cuts(order: PlayOrder, spans: Sequence[Span[Ref]]) -> list[Segment[Ref]]:
    """The segments of each spanner on its own. Along the route, its starts and stops take turns."""
    starts = {span: [(visit, not span.has_start) for visit in order.visits.get(span.first, ())] for span in spans}
    stops = {span: [(visit, not span.has_stop) for visit in order.visits.get(span.last, ())] for span in spans}
    for cut, closed, reopened in _crossings(cuts(order), spans):
        for span in closed:
            stops[span].append((cut.visit - 1, True))
        for span in reopened:
            starts[span].append((cut.visit, True))
    end_of_piece = (len(order.bars) - 1, True)  # for one that is written to reach beyond the last bar
    return [
        Segment(first, last, is_reopened, is_closed, span, span)
        for span in starts
        for (first, is_reopened), (last, is_closed) in zip(
            sorted(starts[span]), [*sorted(stops[span]), end_of_piece], strict=False
        )
    ]


def _crossings(
    route_cuts: Sequence[Cut], spans: Iterable[Span[Ref]]
) -> Iterator[tuple[Cut, list[Span[Ref]], list[Span[Ref]]]]:
    """Each cut, with the spanners that are open only before it, and those that are open only after it."""
    sides = [(-1 if left is None else left + 1, -1 if entered is None else entered) for _, left, entered in route_cuts]
    boundaries = sorted({boundary for pair in sides for boundary in pair})
    open_at: defaultdict[int, list[Span[Ref]]] = defaultdict(list)
    for span in spans:
        for boundary in boundaries[bisect_right(boundaries, span.first) : bisect_right(boundaries, span.last)]:
            open_at[boundary].append(span)
    for cut, (before, after) in zip(route_cuts, sides, strict=True):
        closed = [span for span in open_at[before] if not span.first < after <= span.last]
        reopened = [span for span in open_at[after] if not span.first < before <= span.last]
        yield cut, closed, reopened


def _with_halves_joined(played: Iterable[Segment[Ref]]) -> list[Segment[Ref]]:
    """The segments, with two made one wherever they meet at a barline and either lacks its end there."""
    result: list[Segment[Ref]] = []
    closed_before: defaultdict[tuple[int, Hashable], list[int]] = defaultdict(list)  # indexes into `result`
    for segment in sorted(played, key=lambda each: each.first):
        waiting = closed_before[segment.first, segment.head.kind] if segment.reopened else []
        fitting = (at for at in reversed(waiting) if not (result[at].tail.has_stop and segment.head.has_start))
        index = next(fitting, None)
        if index is None:
            index = len(result)
            result.append(segment)
        else:
            waiting.remove(index)
            result[index] = result[index]._replace(last=segment.last, closed=segment.closed, tail=segment.tail)
        if segment.closed:
            closed_before[segment.last + 1, segment.tail.kind].append(index)
    return result
