"""Pair the starts and stops of spanners, for the formats that mark the two ends apart."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

from playthrough.music.cuts.spanners import Segment, Span
from playthrough.music.limits import MAX_NESTING

Ref = TypeVar("Ref")


class Ends(NamedTuple, Generic[Ref]):
    """The ends of one spanner. Half of one lacks either."""

    start: Ref | None
    stop: Ref | None

    @property
    def either(self) -> Ref:
        """The start, or else the stop."""
        found = self.stop if self.start is None else self.start
        assert found is not None
        return found


def kept_ends(segment: Segment[Ends[Ref]]) -> tuple[Ref | None, Ref | None]:
    """The written start and stop that a segment has. One that a cut takes from it is None."""
    start = None if segment.reopened else segment.head.ref.start
    stop = None if segment.closed else segment.tail.ref.stop
    return start, stop


class _Start(NamedTuple, Generic[Ref]):
    """A start that waits for its stop."""

    bar: int
    voice: Hashable
    ref: Ref


class Pairing(Generic[Ref]):
    """Takes the ends in written order. A stop closes the latest start of its kind, if possible in its own voice."""

    def __init__(self) -> None:
        self._open: defaultdict[Hashable, list[_Start[Ref]]] = defaultdict(list)
        self._spans: list[Span[Ends[Ref]]] = []

    def is_open(self, kind: Hashable) -> bool:
        return bool(self._open.get(kind))

    def start(self, bar: int, kind: Hashable, ref: Ref, voice: Hashable = None) -> None:
        starts = self._open[kind]
        starts.append(_Start(bar, voice, ref))
        del starts[:-MAX_NESTING]

    def stop(self, bar: int, kind: Hashable, ref: Ref, voice: Hashable = None) -> None:
        if not (starts := self._open[kind]):
            self._spans.append(Span(bar, bar, Ends(None, ref), kind, has_start=False))
            return
        start = starts[-1]
        if start.voice != voice:
            start = next((each for each in reversed(starts) if each.voice == voice), start)
        starts.remove(start)
        if start.bar != bar:
            self._spans.append(Span(start.bar, bar, Ends(start.ref, ref), kind))

    def abandon(self, kind: Hashable) -> None:
        """Forget the starts that are open, since they need no stop: a pedal that is taken again, say."""
        self._open.pop(kind, None)

    def spans(self) -> list[Span[Ends[Ref]]]:
        """The spanners that cross a barline, and as halves the ends that have no partner."""
        unclosed: list[Span[Ends[Ref]]] = [
            Span(start.bar, start.bar, Ends(start.ref, None), kind, has_stop=False)
            for kind, starts in self._open.items()
            for start in starts
        ]
        return self._spans + unclosed
