"""Which segments of a slur, hairpin or pedal are played."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from playthrough.music.cuts.cut import Cut

Value = TypeVar("Value")


class Span(NamedTuple, Generic[Value]):
    """A slur, hairpin, pedal or other line, from the bar where it starts to the bar where it stops."""

    first: int
    last: int
    line: Value


class Crossing(NamedTuple, Generic[Value]):
    """Close `closed` at the end of the bar left, and open `reopened` at the start of the bar entered."""

    closed: list[Span[Value]]
    reopened: list[Span[Value]]


def crossings(route_cuts: Iterable[Cut], spans: Iterable[Span[Value]]) -> dict[Cut, Crossing[Value]]:
    """The lines that each cut severs. One that is open on both sides of a cut just runs on."""
    edges = {
        cut: (-1 if cut.left is None else cut.left + 1, -1 if cut.entered is None else cut.entered)
        for cut in route_cuts
    }
    boundaries = sorted({edge for pair in edges.values() for edge in pair})
    over: defaultdict[int, list[Span[Value]]] = defaultdict(list)
    for span in spans:
        for boundary in boundaries[bisect_left(boundaries, span.first + 1) : bisect_left(boundaries, span.last + 1)]:
            over[boundary].append(span)
    return {
        cut: Crossing(
            [span for span in over[left] if not span.first < entered <= span.last],
            [span for span in over[entered] if not span.first < left <= span.last],
        )
        for cut, (left, entered) in edges.items()
    }
