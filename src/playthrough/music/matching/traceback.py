"""Back from the end of a search: the best walk, how near its rivals came, and the places of each chord."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playthrough.music.matching.rows import NEVER, ORIGIN, UNIT, Aligner, Row
from playthrough.music.matching.search import Finish, Search, Step, Trail
from playthrough.music.routes.graph import Edge

_BEYOND_DOUBT = 250  # points; a rival further behind is not traced
_CLOSING_CHORDS = 64


class Alignment(NamedTuple):
    """The best walk through the score, and how it lies against the performance."""

    walk: Sequence[Edge]  # it stops short if the performance breaks off
    margins: Sequence[float]  # for each edge, the points by which the best walk without it falls behind
    chords: NDArray[np.int64]  # as played along the walk
    takers: NDArray[np.int64]  # for each played note or frame, an index into `chords`, or -1
    whole: bool


class _Stretch(NamedTuple):
    """A trail as one walk used it."""

    trail: Trail
    places: Sequence[range]  # for each step
    start: int
    stop: int


class _Rival(NamedTuple):
    """A walk that falls behind the best."""

    trail: Trail  # its last
    place: int
    deficit: int
    stop: int  # it stands in for edges of the best walk before this one


def trace(search: Search) -> Alignment:
    best = max(search.finishes, key=lambda finish: finish.gain)
    stretches = list(_back(search, best.trail, best.place))[::-1]
    chords: list[int] = []
    takers = np.full(search.aligner.end, -1)
    for stretch in stretches:
        for step, places in zip(stretch.trail.steps, stretch.places, strict=True):
            for index, taken in _shares(search.aligner, step, places):
                takers[taken] = len(chords) + index
            chords += step.chords
    walk = [stretch.trail.edge for stretch in stretches]
    margins = _margins(search, stretches, _rivals(search, best, stretches))
    return Alignment(walk, margins, np.array(chords, np.int64), takers, best.whole)


def _back(search: Search, trail: Trail, place: int) -> Iterator[_Stretch]:
    """The best walk that ends with this trail at this place, last edge first."""
    while True:
        stop, places = place, []
        for step in reversed(trail.steps):
            place = min(place, step.row.stop - 1)  # past its end, a row goes on with an aside
            origin = int(step.row.cells[place - step.row.start]) & ORIGIN
            places.append(range(origin, place))
            place = origin
        arrivals = search.arrivals[trail.edge.source]
        place = min(place, max((each.row.stop - 1 for each in arrivals), default=place))
        yield _Stretch(trail, places[::-1], place, stop)
        if not arrivals:
            return
        gains = [NEVER if (gain := each.row.at(place)) is None else gain for each in arrivals]
        trail = arrivals[gains.index(max(gains))]


def _shares(aligner: Aligner, step: Step, places: range) -> Iterator[tuple[int, slice]]:
    """The places of each chord. The search keeps only where a step began, so it is made again on its own few places."""
    cells = np.full(len(places) + 1, NEVER)
    cells[0] = step.opening
    rows = aligner.step(Row(places.start, cells), step.chords, late=step.late, by_chord=True)
    place = places.stop
    for index in reversed(range(len(rows))):
        taken = aligner.taken(Row(places.start, rows[index, : place + 1 - places.start]))
        place = taken.start
        yield index, slice(taken.start, taken.stop)


def _rivals(search: Search, best: Finish, stretches: Sequence[_Stretch]) -> Iterator[_Rival]:
    """Walks that end otherwise, and walks that join the best one."""
    yield from (_Rival(each.trail, each.place, best.gain - each.gain, len(stretches)) for each in search.finishes)
    closing: list[range] | None = [] if best.whole else None  # the steps still to come, while they are few
    for stop, (trail, _, _, place) in reversed(list(enumerate(stretches, 1))):
        for other in search.arrivals[trail.edge.target]:
            if (own := trail.row.at(place)) is not None and (gain := other.row.at(place)) is not None:
                yield _Rival(other, place, own - gain, stop)
            if closing and other is not trail:  # this near the end, a rival need never reach the same place
                gain, joined = _played_out(search.aligner, other.row, closing)
                yield _Rival(other, joined, best.gain - gain, stop)
        if closing is not None:
            closing = [*(step.chords for step in trail.steps), *closing]
            closing = closing if sum(map(len, closing)) <= _CLOSING_CHORDS else None


def _played_out(aligner: Aligner, row: Row, steps: Sequence[range]) -> tuple[int, int]:
    """The gain with which a row finishes along these steps, and the place in it from which it does."""
    rows = [row]
    for chords in steps:
        rows.append(Row(row.start, aligner.step(rows[-1], chords, late=False)[-1]))
    gain, place = aligner.close(rows[-1])
    for each in reversed(rows[1:]):
        place = int(each.cells[place - row.start]) & ORIGIN
    return gain, place


def _margins(search: Search, best: Sequence[_Stretch], rivals: Iterator[_Rival]) -> list[float]:
    margins = [inf] * len(best)
    shared = {(each.trail.edge.source, each.start): index for index, each in enumerate(best)}
    for trail, place, deficit, stop in rivals:
        if deficit > _BEYOND_DOUBT * UNIT:
            continue
        taken, start = set(), 0
        for stretch in _back(search, trail, place):
            taken.add(stretch.trail.edge)
            if (parting := (stretch.trail.edge.source, stretch.start)) in shared:
                start = shared[parting]
                break
        for index in range(start, stop):
            if best[index].trail.edge not in taken:
                margins[index] = min(margins[index], max(round(deficit / UNIT), 0))
    return margins
