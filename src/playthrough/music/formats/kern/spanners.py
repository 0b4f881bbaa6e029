"""Slurs, phrase marks and hairpins at a cut: each ends on the last note before it, and starts again after it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.spanners import Span, crossings
from playthrough.music.formats.kern.dynamics import is_dynamics, level_in
from playthrough.music.formats.kern.edits import QUALIFIERS, Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Spine, columns_of, voice_of
from playthrough.music.formats.kern.syntax import DATA
from playthrough.music.limits import MAX_NESTING
from playthrough.music.order import PlayOrder

_SLUR = re.compile(r"&{0,9}[(){}]")
_HAIRPIN = re.compile(r"(?<![a-z])[<>]|\[+|\]+")  # after a letter, < and > only place a dynamic
_CLOSERS = {"(": ")", "{": "}", "<": "[[", ">": "]]"}
_OPENERS = {closer[0]: opener for opener, closer in _CLOSERS.items()}


class End(NamedTuple):
    bar: int
    place: Place
    spine: Spine
    voice: int
    sign: str  # as written, such as "&(" or "]]"

    @property
    def opens(self) -> bool:
        return self.sign[-1] in _CLOSERS

    @property
    def opener(self) -> str:
        return self.sign if self.opens else self.sign.rstrip(")}[]") + _OPENERS[self.sign[-1]]

    @property
    def kind(self) -> tuple[Spine, str]:
        return self.spine, self.opener


class Slur(NamedTuple):
    start: End
    stop: End


def mend_slurs(piece: Piece, order: PlayOrder, route_cuts: Sequence[Cut], edits: Edits) -> None:
    if not route_cuts:
        return
    pairing = _Pairing(piece)
    mender = _Mender(piece, edits)
    loose: defaultdict[tuple[int, bool], list[End]] = defaultdict(list)
    for end in pairing.loose:
        if len(ends := loose[end.bar, end.opens]) < MAX_NESTING:
            ends.append(end)
    joined: defaultdict[End, set[int]] = defaultdict(set)
    for cut, (closed, reopened) in crossings(route_cuts, pairing.spans).items():
        leaving = [span.ref.start for span in closed]
        arriving = [span.ref.stop for span in reopened]
        # An end without a partner, next to the cut, was written for this very way.
        if cut.left is not None and cut.entered is not None:
            starts, stops = list(loose[cut.left, True]), list(loose[cut.entered, False])
            for start, stop in [*_joins(starts, stops), *_joins(starts, arriving), *_joins(leaving, stops)]:
                joined[start].add(cut.visit - 1)
                joined[stop].add(cut.visit)
        mender.mend(cut, leaving, arriving)
    for visit, bar in enumerate(order.bars) if joined else ():
        for end in (*loose[bar, True], *loose[bar, False]):
            if end in joined and visit not in joined[end]:
                mender.remove(visit, end.place, end.sign)


def _joins(starts: list[End], stops: list[End]) -> Iterator[Slur]:
    """Take from both lists the ends that fit each other."""
    for start in starts[::-1]:
        if stop := next((each for each in stops if each.kind == start.kind), None):
            starts.remove(start)
            stops.remove(stop)
            yield Slur(start, stop)


class _Pairing:
    """The slurs that cross a barline as written, and the ends that have no partner."""

    def __init__(self, piece: Piece) -> None:
        self.spans: list[Span[Slur]] = []
        self.loose: list[End] = []
        self._open: defaultdict[tuple[Spine, str], list[End]] = defaultdict(list)
        records, starts = piece.records, [bar.start for bar in piece.bars]
        patterns = {each: _SLUR if each.has_notes else is_dynamics(each) and _HAIRPIN for each in piece.spines}
        has_hairpins = _HAIRPIN in patterns.values()
        for line in records.of_kind(DATA, starts[0], piece.bars[-1].stop):
            if not (has_hairpins or _SLUR.search(records.lines[line])):
                continue
            layout = records.layouts[line]
            for column, token in enumerate(records.tokens(line)):
                if token == "." or not (pattern := patterns[spine := layout[column]]):
                    continue
                if not (signs := pattern.findall(token)) and pattern is _SLUR:
                    continue
                at = bisect_right(starts, line) - 1, Place(line, column), spine, voice_of(layout, column)
                ends = [End(*at, sign) for sign in signs]
                if spine.has_notes:
                    self._slurs(ends)
                else:
                    self._hairpins(spine, ends, settled=bool(level_in(token)))
        self.loose += [end for ends in self._open.values() for end in ends if end.spine.has_notes]

    def _slurs(self, ends: Sequence[End]) -> None:
        """On one note, a slur ends before the next begins."""
        unpaired = [end for end in ends if not end.opens and not self._close(end)]
        for end in ends:
            if end.opens:
                self._open[end.kind].append(end)
                del self._open[end.kind][:-MAX_NESTING]
        self.loose += [end for end in unpaired if not self._close(end)]

    def _hairpins(self, spine: Spine, ends: Sequence[End], *, settled: bool) -> None:
        """A hairpin that is not closed before the next dynamic is a word, such as cresc."""
        for end in ends:
            if end.opens:
                self._open[spine, "<"], self._open[spine, ">"] = [], []
                self._open[end.kind].append(end)
            else:
                self._close(end)
        if settled and not any(end.opens for end in ends):
            self._open[spine, "<"], self._open[spine, ">"] = [], []

    def _close(self, stop: End) -> bool:
        if not (starts := self._open[stop.kind]):
            return False
        start = next((each for each in reversed(starts) if each.voice == stop.voice), starts[-1])
        starts.remove(start)
        if start.bar != stop.bar:
            self.spans.append(Span(start.bar, stop.bar, Slur(start, stop)))
        return True


class _Mender:
    def __init__(self, piece: Piece, edits: Edits) -> None:
        self._piece, self._edits = piece, edits
        self._reopened: set[tuple[int, Place, str]] = set()

    def mend(self, cut: Cut, leaving: Sequence[End], arriving: Sequence[End]) -> None:
        """A slur that would start and stop on one note is removed."""
        for start in leaving:
            if place := self._edge_note(cut.left, start, last=True):
                if place == start.place or (cut.visit - 1, place, start.sign) in self._reopened:
                    self.remove(cut.visit - 1, place, start.sign)
                else:
                    self._add(cut.visit - 1, place, after=start.sign[:-1] + _CLOSERS[start.sign[-1]])
        for stop in arriving:
            if place := self._edge_note(cut.entered, stop, last=False):
                if place == stop.place:
                    self.remove(cut.visit, place, stop.sign)
                else:
                    self._add(cut.visit, place, before=stop.opener)
                    self._reopened.add((cut.visit, place, stop.opener))

    def remove(self, visit: int, place: Place, sign: str) -> None:
        guard = "(?<![a-z])" if sign in "<>" else "(?<!&)"
        token = re.sub(guard + re.escape(sign) + QUALIFIERS, "", self._edits.get(visit, place), count=1)
        self._edits.put(visit, place, token.strip() if self._has_notes(place) else " ".join(token.split()))

    def _add(self, visit: int, place: Place, *, before: str = "", after: str = "") -> None:
        token = self._edits.get(visit, place)
        if self._has_notes(place):
            self._edits.put(visit, place, before + token + after)
        else:  # a hairpin starts after the dynamic that it shares a token with
            self._edits.put(visit, place, f"{'' if token == '.' else token} {before or after}".strip())

    def _has_notes(self, place: Place) -> bool:
        return self._piece.records.layouts[place.line][place.column].has_notes

    def _edge_note(self, bar: int | None, end: End, *, last: bool) -> Place | None:
        """The first or last note of a bar in the voice of this end; failing that, a rest."""
        if bar is None:
            return None
        records, rest = self._piece.records, None
        lines = records.of_kind(DATA, self._piece.bars[bar].first, self._piece.bars[bar].stop)
        for line in reversed(lines) if last else lines:
            if columns := columns_of(records.layouts[line], end.spine):
                place = Place(line, columns[min(end.voice, len(columns) - 1)])
                token = records.tokens(line)[place.column]
                if line == end.place.line:
                    return end.place
                if not end.spine.has_notes or (token != "." and "r" not in token):
                    return place
                rest = rest or (place if token != "." else None)
        return rest
