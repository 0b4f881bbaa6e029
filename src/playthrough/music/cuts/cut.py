"""What every adapter must know at a cut, where the next bar played is not the next bar written.

Visits are indexes into `path.bars`, and boundaries count from 0: boundary `n` lies before bar `n`.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping
from typing import Generic, NamedTuple, TypeVar

from playthrough.music.route import Path

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Cut(NamedTuple):
    """`visit` is the first after the cut. At the ends of a route that omits bars, one side is None."""

    visit: int
    left: int | None  # the bar played before
    entered: int | None


def cuts(path: Path) -> list[Cut]:
    found, visit, left = [], 0, None
    for leg in path.legs:
        if left is not None or leg.bars.start:
            found.append(Cut(visit, left, leg.bars.start))
        visit, left = visit + len(leg.bars), leg.bars[-1]
    if left is not None and left != len(path.roadmap) - 1:
        found.append(Cut(visit, left, None))
    return found


class StateLog(Generic[Key, Value]):
    """Whatever holds until it is changed: key, metre, clefs, tempo, loudness. Record changes in written order."""

    def __init__(self) -> None:
        self._moments: defaultdict[Key, list[int]] = defaultdict(list)
        self._values: defaultdict[Key, list[Value]] = defaultdict(list)

    def record(self, bar: int, key: Key, value: Value, *, opening: bool) -> None:
        """`opening` says that the change stands before the bar's first note."""
        moments = self._moments[key]
        moments.append(max([2 * bar + (not opening), *moments[-1:]]))
        self._values[key].append(value)

    def before(self, bar: int) -> dict[Key, Value]:
        """What is in force at the barline before a bar."""
        return self._at(2 * bar)

    def opening(self, bar: int) -> dict[Key, Value]:
        """What is in force at a bar's first note."""
        return self._at(2 * bar + 1)

    def to_restate(self, cut: Cut, defaults: Mapping[Key, Value] = {}) -> dict[Key, Value]:
        """What the bar entered takes for granted, but is not in force on leaving the bar before.

        `defaults` gives the value that undoes a change, for a key that has none yet at the bar entered.
        """
        if cut.entered is None:
            return {}
        held = {} if cut.left is None else self.before(cut.left + 1)
        wanted = {key: value for key, value in defaults.items() if key in held} | self.before(cut.entered)
        return {k: v for k, v in wanted.items() if held.get(k) != v and not self.opens_with(cut.entered, k)}

    def opens_with(self, bar: int, key: Key) -> bool:
        """Whether the bar itself states this before its first note."""
        moments = self._moments.get(key, [])
        return moments[bisect_left(moments, 2 * bar) :][:1] == [2 * bar]

    def _at(self, moment: int) -> dict[Key, Value]:
        counts = ((key, bisect_left(moments, moment)) for key, moments in self._moments.items())
        return {key: self._values[key][count - 1] for key, count in counts if count}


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


def copy_id(written: str, hearing: int, taken: Container[str] = ()) -> str:
    """A first hearing keeps its id, and a later one gets `-h2`, `-h3`; `taken` holds the source's own ids."""
    if hearing == 1:
        return written
    played = f"{written}-h{hearing}"
    while played in taken:
        played += "_"
    return played
