"""Pedals, octave lines and the other spanners that kern writes as interpretations, such as `*ped` and `*Xped`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from playthrough.music.cuts.spanners import Span, segments
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout, Spine, record
from playthrough.music.formats.kern.syntax import INTERPRETATION
from playthrough.music.order import PlayOrder

SPANNER_END = re.compile(r"\*(X?)(ped|8va|8ba|15ma|15ba|lig|col)\b")


class _Kind(NamedTuple):
    """One kind of line in one spine."""

    spine: Spine
    name: str


class _End(NamedTuple):
    """An interpretation that starts or stops a line."""

    kind: _Kind
    opens: bool
    bar: int  # of the notes that it governs
    at_barline: bool  # no note stands between it and the barline


class Pedals:
    """The records that end and begin them at each cut. The ends that are written at its barline count among those."""

    def __init__(self, piece: Piece, order: PlayOrder) -> None:
        self._closed: defaultdict[int, list[_Kind]] = defaultdict(list)  # by visit
        self._opened: defaultdict[int, list[_Kind]] = defaultdict(list)
        ends = [] if order.is_straight else list(_ends(piece))
        for end in (each for each in ends if each.at_barline):
            for visit in order.visits.get(end.bar, ()):
                (self._opened if end.opens else self._closed)[visit].append(end.kind)
        for played in segments(order, _spans(ends, len(piece.bars) - 1)).values():
            for segment in played:
                if segment.reopened:
                    self._opened[segment.first].append(segment.head.ref)
                if segment.closed:
                    self._closed[segment.last].append(segment.tail.ref)

    def closing(self, visit: int, layout: Layout) -> list[str]:
        return _records(self._closed.get(visit, ()), "*X", layout)

    def opening(self, visit: int, layout: Layout) -> list[str]:
        return _records(self._opened.get(visit, ()), "*", layout)


def _ends(piece: Piece) -> Iterator[_End]:
    """All the ends. Between the notes of two bars, a start belongs to the second and a stop to the first."""
    records, lasts = piece.records, [bar.last for bar in piece.bars]
    for line in records.of_kind(INTERPRETATION):
        if not SPANNER_END.search(records.lines[line]):
            continue
        bar = bisect_right(lasts, line)
        at_barline = bar == len(lasts) or line < piece.bars[bar].first
        for _, (spine, token) in records.cells(line):
            if found := SPANNER_END.fullmatch(token):
                opens = not found[1]
                yield _End(_Kind(spine, found[2]), opens, bar - 1 if at_barline and not opens else bar, at_barline)


def _spans(ends: Iterable[_End], last_bar: int) -> Iterator[Span[_Kind]]:
    """Each lasts until its stop, until it is taken again, or else to the end of the piece."""
    begun: dict[_Kind, int] = {}
    for kind, opens, bar, at_barline in ends:
        if kind in begun:
            yield Span(begun.pop(kind), bar - 1 if opens and at_barline else bar, kind, kind)
        elif not opens:
            yield Span(bar, bar, kind, kind, has_start=False)
        if opens:
            begun[kind] = bar
    yield from (Span(first, last_bar, kind, kind) for kind, first in begun.items())


def _records(kinds: Iterable[_Kind], prefix: str, layout: Layout) -> list[str]:
    rows: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for spine, name in kinds:
        if spine in layout:
            rows[name][layout.index(spine)] = prefix + name
    return [record(len(layout), tokens) for tokens in rows.values()]
