"""Slurs, hairpins, pedals and other spanners at a cut: each ends on the last note before it, and starts anew."""

import re
from collections import defaultdict
from typing import NamedTuple

from playthrough.music.cuts.ends import Ends, Pairing
from playthrough.music.cuts.spanners import Segment, Span, loss, segments
from playthrough.music.formats.abc.structure import Kind, Token, Tune, Voice
from playthrough.music.formats.abc.syntax import TIES, note_indexes
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

_BRACKET = re.compile(r"\((?!\d)|\)")
_SHORT_SLURS = re.compile(r'(?:[^()]++|\(\d|\([^()|:\[\n"!+%]*+\))*+')  # each ends within a run of notes
_DECORATION = re.compile(r"[!+](.+)([()])[!+]")
_ALIASES = {"crescendo": "<", "diminuendo": ">"}
# Other kinds go by the name of their decoration.
_SLUR, _PEDAL = "a slur", "a pedal"
_PEDAL_MARKS = ("!ped-up!", "!ped!")
_GLISSANDOS = ("glissando", "~", "-")


class _End(NamedTuple):
    """The start or stop of a slur or line."""

    kind: str
    opens: bool

    @property
    def token(self) -> Token:
        bracket = "(" if self.opens else ")"
        if self.kind == _SLUR:
            return Token(Kind.PLAIN, bracket)
        text = _PEDAL_MARKS[self.opens] if self.kind == _PEDAL else f"!{self.kind}{bracket}!"
        return Token(Kind.WORDS, text, "", text)


_Segment = Segment[Ends[int]]  # an end is known by its count in its bar


class Spanners:
    """The changes to one voice. They are made on the `pieces` of a bar, at its start before its end."""

    def __init__(self, tune: Tune, voice: Voice, order: PlayOrder) -> None:
        self._order = order
        self._reopened: defaultdict[int, list[_Segment]] = defaultdict(list)
        self._closed: defaultdict[int, list[_Segment]] = defaultdict(list)
        self.findings: list[Finding] = []
        for played in segments(order, () if order.is_straight else _spans(voice, tune.entry.body)).values():
            for segment in played:
                if segment.reopened:
                    self._reopened[segment.first].append(segment)
                if segment.closed:
                    self._closed[segment.last].append(segment)
        self.seams = {*self._reopened, *(visit + 1 for visit in self._closed)}  # the visits after a barline to mend

    def mend(self, visit: int, left: list[Token], entered: list[Token]) -> None:
        for segment in self._closed.get(visit - 1, ()):
            self._report(segment, is_drawn=_close(left, str(segment.tail.kind)))
        for segment in self._reopened.get(visit, ()):
            self._report(segment, is_drawn=_reopen(entered, str(segment.head.kind)))

    def _report(self, segment: _Segment, *, is_drawn: bool) -> None:
        if not is_drawn:
            self.findings += loss(self._order, segment, _SLUR if segment.head.kind == _SLUR else "a glissando")


def _spans(voice: Voice, body: str) -> list[Span[Ends[int]]]:
    pairing: Pairing[int] = Pairing()
    for index in sorted(voice.worded - {len(voice.bars)}) if _SHORT_SLURS.fullmatch(body) else range(len(voice.bars)):
        bar = voice.bars[index]
        notes = bar.notes
        if index not in voice.worded and _SHORT_SLURS.fullmatch(notes):
            continue
        ends = [_End(_SLUR, bracket == "(") for bracket in _BRACKET.findall(notes)]
        if index in voice.worded:
            ends += [end for token in bar.tokens if token.kind is Kind.WORDS and (end := _end_in(token))]
        for count, (kind, opens) in enumerate(ends):
            if not opens:
                pairing.stop(index, kind, count)
                continue
            if kind == _PEDAL:
                pairing.abandon(kind)
            pairing.start(index, kind, count)
    return pairing.spans()


def _end_in(token: Token) -> _End | None:
    """The end of a spanner that a piece stands for."""
    if token.kind is Kind.PLAIN and token.text.lstrip(".") in ("(", ")"):
        return _End(_SLUR, token.text[-1] == "(")
    if token.kind is not Kind.WORDS:
        return None
    if token.value in _PEDAL_MARKS:
        return _End(_PEDAL, token.value == "!ped!")
    found = _DECORATION.fullmatch(token.value)
    return _End(_ALIASES.get(found[1], found[1]), found[2] == "(") if found else None


def _ends_of(kind: str, tokens: list[Token], among: range) -> list[tuple[int, bool]]:
    """Where ends of one kind stand among some pieces, and whether each opens."""
    return [(index, end.opens) for index in among if (end := _end_in(tokens[index])) and end.kind == kind]


def _close(tokens: list[Token], kind: str) -> bool:
    """End a spanner with its bar. False if it cannot be drawn so, and is removed."""
    *_, before, last = [-1, -1, *note_indexes(tokens)]
    own = _ends_of(kind, tokens, range(0 if kind in _GLISSANDOS else before + 1, len(tokens)))
    start = own[-1][0] if own and own[-1][1] else None
    stop = _End(kind, opens=False).token
    if kind in _GLISSANDOS or (kind == _SLUR and start is not None):
        if start is not None:
            del tokens[start]
        return False
    if kind == _SLUR:
        is_tied = any(each.text in TIES for each in tokens[last + 1 : last + 2])
        tokens.insert(last + 1 + is_tied, stop)
    elif start is None:
        tokens.insert(max(last, 0), stop)
    elif start < last:  # it starts on the last note, and so must reach to the barline
        tokens.append(stop)
    else:  # it starts at the barline, so none of it is played
        del tokens[start]
    return True


def _reopen(tokens: list[Token], kind: str) -> bool:
    """Begin a spanner with its bar. False if it cannot be drawn so, and is removed."""
    first, second, *_ = [*note_indexes(tokens), len(tokens), len(tokens)]
    reach = len(tokens) if kind in _GLISSANDOS else second if kind == _SLUR else first
    own = _ends_of(kind, tokens, range(reach))
    if own and not own[0][1]:
        del tokens[own[0][0]]
        return kind not in (_SLUR, *_GLISSANDOS)  # any other stops where the note begins, so nothing is lost
    if kind in _GLISSANDOS:
        return False
    while first and _belongs_to_next_note(tokens[first - 1]):
        first -= 1
    tokens.insert(first, _End(kind, opens=True).token)
    return True


def _belongs_to_next_note(token: Token) -> bool:
    return token.kind is Kind.WORDS or (token.kind is Kind.PLAIN and token.text not in (" ", *TIES))
