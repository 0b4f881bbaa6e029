"""Slurs, phrase marks, glissandos and hairpins at a cut: each ends on the last note before it, and starts anew."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from playthrough.music.cuts.ends import Ends, Pairing, kept_ends
from playthrough.music.cuts.spanners import Segment, Span, loss, segments
from playthrough.music.formats.kern.dynamics import level_in
from playthrough.music.formats.kern.edits import QUALIFIERS, Edits, Place
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Spine, columns_of, voice_of
from playthrough.music.formats.kern.syntax import DATA, NOTES, Records
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

_ON_NOTES = re.compile(r"&{0,9}[(){}]|[Hh]")
_ANY_ON_NOTES = re.compile(r"[(){}Hh]")  # quicker to look for
_HAIRPIN = re.compile(r"(?<![a-z])[<>]|\[+|\]+")  # after a letter, < and > only place a dynamic
_GLISSANDO = "H"
_CLOSERS = {"(": ")", "{": "}", _GLISSANDO: "h", "<": "[[", ">": "]]"}
_OPENERS = {closer[0]: opener for opener, closer in _CLOSERS.items()}


class End(NamedTuple):
    """A sign on a note that starts or stops a spanner."""

    line: int
    column: int
    voice: int
    sign: str  # as written, such as "&(" or "]]"
    opens: bool
    kind: tuple[Spine, str]  # its spine, and the sign that opens it

    @property
    def place(self) -> Place:
        return Place(self.line, self.column)

    @property
    def spine(self) -> Spine:
        return self.kind[0]

    @property
    def opener(self) -> str:
        return self.kind[1]

    @property
    def closer(self) -> str:
        return self.opener[:-1] + _CLOSERS[self.opener[-1]]


def mend_spanners(piece: Piece, order: PlayOrder, edits: Edits) -> list[Finding]:
    """Give each segment its new ends. Returns the warnings for those that cannot be drawn."""
    if order.is_straight:
        return []
    pen = _Pen(piece, order, edits)
    for played in segments(order, _spans(piece)).values():
        for segment in played:
            if not segment.is_whole:
                pen.draw(segment)
    return list(dict.fromkeys(pen.findings))


def _spans(piece: Piece) -> list[Span[Ends[End]]]:
    pairing: Pairing[End] = Pairing()
    starts, stop = [bar.start for bar in piece.bars], piece.bars[-1].stop
    for line, column, spine, token in chain(_marked_notes(piece.records), piece.dynamics):
        if not starts[0] <= line < stop:
            continue
        bar, voice = bisect_right(starts, line) - 1, voice_of(piece.records.layouts[line], column)
        is_note = spine.has_notes
        ends = []
        for sign in (_ON_NOTES if is_note else _HAIRPIN).findall(token):
            opens = sign[-1] in _CLOSERS
            opener = sign if opens else sign.rstrip(")}[]h") + _OPENERS[sign[-1]]
            ends.append(End(line, column, voice, sign, opens, (spine, opener)))
        if is_note:
            _pair_on_note(pairing, bar, ends)
        else:
            _pair_hairpins(pairing, bar, spine, ends, has_level=bool(level_in(token)))
    return pairing.spans()


def _marked_notes(records: Records) -> Iterator[tuple[int, int, Spine, str]]:
    """The notes on which a spanner starts or stops: line, column, spine and token."""
    for layout, lines in groupby(records.of_kind(NOTES), records.layouts.__getitem__):
        columns = [column for column, spine in enumerate(layout) if spine.has_notes]
        for line in lines:
            if _ANY_ON_NOTES.search(records.lines[line]):
                tokens = records.tokens(line)
                for column in columns:
                    if tokens[column] != "." and _ANY_ON_NOTES.search(tokens[column]):
                        yield line, column, layout[column], tokens[column]


def _pair_on_note(pairing: Pairing[End], bar: int, ends: Sequence[End]) -> None:
    """On one note, a slur that is open ends before the next begins."""
    starts, late = [], []
    for end in ends:
        if end.opens:
            starts.append(end)
        elif pairing.is_open(kind := end.kind):
            pairing.stop(bar, kind, end, end.voice)
        else:
            late.append(end)
    for start in starts:
        pairing.start(bar, start.kind, start, start.voice)
    for stop in late:
        pairing.stop(bar, stop.kind, stop, stop.voice)


def _pair_hairpins(pairing: Pairing[End], bar: int, spine: Spine, ends: Sequence[End], *, has_level: bool) -> None:
    """A hairpin that is not closed before the next dynamic is a word, such as cresc."""

    def abandon() -> None:
        pairing.abandon((spine, "<"))
        pairing.abandon((spine, ">"))

    for end in ends:
        if end.opens:
            abandon()
            pairing.start(bar, end.kind, end)
        else:
            pairing.stop(bar, end.kind, end)
    if has_level and not any(end.opens for end in ends):
        abandon()


class _Pen:
    """Writes the ends of segments into the tokens."""

    def __init__(self, piece: Piece, order: PlayOrder, edits: Edits) -> None:
        self._piece, self._order, self._edits = piece, order, edits
        self.findings: list[Finding] = []

    def draw(self, segment: Segment[Ends[End]]) -> None:
        """Add the ends that a cut takes from a segment. If that leaves too little, remove those that it has."""
        start, stop = kept_ends(segment)
        model = start or stop or segment.head.ref.either
        first = start.place if start else self._edge_note(segment.first, stop or model, last=False)
        last = stop.place if stop else self._edge_note(segment.last, model, last=True)
        is_one_note = segment.first == segment.last and first == last
        if first and last and _can_be_drawn(model, is_one_note=is_one_note):
            if not start:
                self._add(segment.first, first, model.opener, opens=True)
            if not stop:
                self._add(segment.last, last, model.closer, opens=False)
        else:
            self._leave_out(segment, model)

    def _leave_out(self, segment: Segment[Ends[End]], model: End) -> None:
        start, stop = kept_ends(segment)
        if start:
            self._remove(segment.first, start)
        if stop:
            self._remove(segment.last, stop)
        if model.spine.has_notes:
            self.findings += loss(self._order, segment, "a glissando" if model.opener == _GLISSANDO else "a slur")

    def _remove(self, visit: int, end: End) -> None:
        guard = "(?<![a-z])" if end.sign in "<>" else "(?<!&)"
        token = re.sub(guard + re.escape(end.sign) + QUALIFIERS, "", self._edits.get(visit, end.place), count=1)
        self._edits.put(visit, end.place, token.strip() if end.spine.has_notes else " ".join(token.split()))

    def _add(self, visit: int, place: Place, sign: str, *, opens: bool) -> None:
        token = self._edits.get(visit, place)
        if self._piece.records.layouts[place.line][place.column].has_notes:
            token = sign + token if opens else token + sign
        elif token == ".":
            token = sign
        elif opens and (closer := re.search(r"[\[\]]", token)):
            token = f"{token[: closer.start()]}{sign} {token[closer.start() :]}"
        else:  # a hairpin starts after the dynamic that it shares a token with
            token = f"{token} {sign}"
        self._edits.put(visit, place, token)

    def _edge_note(self, visit: int, end: End, *, last: bool) -> Place | None:
        """The first or last note of a bar in the voice of this end; failing that, a rest."""
        records, bar, rest = self._piece.records, self._piece.bars[self._order.bars[visit]], None
        lines = records.of_kind(DATA, bar.first, bar.stop)
        for line in reversed(lines) if last else lines:
            if columns := columns_of(records.layouts[line], end.spine):
                place = Place(line, columns[min(end.voice, len(columns) - 1)])
                token = records.tokens(line)[place.column]
                if line == end.line:
                    return end.place
                if not end.spine.has_notes or (token != "." and "r" not in token):
                    return place
                rest = rest or (place if token != "." else None)
        return rest


def _can_be_drawn(remaining: End, *, is_one_note: bool) -> bool:
    """Whether a spanner that has lost an end can be given a new one.

    A slur needs two notes. A hairpin can do with one, unless it stops where that note begins, as a single `[` says.
    """
    if remaining.spine.has_notes:
        return remaining.opener != _GLISSANDO and not is_one_note
    return not (is_one_note and remaining.sign in ("[", "]"))
