"""The bars of one voice as events: notes, chords and rests, each with all that is written at it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from playthrough.music.formats.abc.pitches import Accidentals, Place, place_of
from playthrough.music.formats.abc.state import Key, settings
from playthrough.music.formats.abc.structure import Bar, Kind, Token
from playthrough.music.formats.abc.syntax import tuplet_of
from playthrough.music.formats.abc.timing import Clock, ratio
from playthrough.music.formats.lengths import exact
from playthrough.music.formats.pitch import midi_pitch

_ASIDE = "\0"  # stands in the music for words or a field
_NOTE = re.compile(r"(?:([\^_=]{1,2})[\d/]{0,6})?([A-Ga-g])([,']*)([\d/]*)(\)*\.?-)?")
_ITEM = re.compile(
    r"(?P<graces>\{[^{}]*\})"
    r"|(?P<chord>\[[^\[\]]*\][\d/]*|\+[\^_=]*+[A-Ga-g][^+]*\+|(?:[\^_=]{1,2}[\d/]{0,6})?[A-Ga-g][,']*[\d/]*)"
    r"|(?P<rest>[xzXZ][\d/]*)|(?P<tuplet>\(\d+(?::\d*){0,2})|(?P<tie>\.?-)|(?P<slur>\.?\()|(?P<slur_end>\))"
    r"|(?P<broken><+|>+)|(?P<overlay>&)|(?P<space>\s)|(?P<symbol>[.~H-Wh-w])|(?P<aside>\0)"
)

EventKind = Literal["notes", "grace", "rest", "space", "bar rests", "bar spaces"]
_RESTS: dict[str, EventKind] = {"z": "rest", "x": "space", "Z": "bar rests", "X": "bar spaces"}


@dataclass(slots=True)
class Head:
    """One note of a chord."""

    place: Place
    alteration: int
    is_marked: bool  # an accidental is written
    is_tied: bool = False
    is_held: bool = False  # a tie leads to it


class Tuplet(NamedTuple):
    """So many notes in the time of so many."""

    number: int  # tells it from its neighbours
    notes: int
    time: int


@dataclass(slots=True, eq=False)
class Event:
    """`length` is in quarter notes, as written; for whole bars of rest it is their number."""

    kind: EventKind
    length: Fraction
    state: Mapping[Key, str]
    heads: list[Head] = field(default_factory=list)
    asides: list[Token] = field(default_factory=list)  # the words, decorations and fields before it
    tuplet: Tuplet | None = None
    follows_space: bool = False
    is_slashed: bool = False
    slurs_begun: int = 0
    slurs_ended: int = 0


class BarEvents(NamedTuple):
    """The notes and rests of one bar of a voice."""

    layers: list[list[Event]]  # the voice, and its overlays
    asides: list[Token]  # those after the last note


class EventReader:
    """Reads the bars of one voice in written order."""

    def __init__(self, state: Mapping[Key, str], directives: str) -> None:
        self.state = dict(state)
        self._accidentals = Accidentals()
        self._accidentals.obey(directives)
        self._layers: list[list[Event]] = []
        self._latest: dict[int, Event] = {}  # of each layer
        self._into_endings: dict[int, Event] = {}
        self._asides: list[Token] = []
        self._tuplet, self._in_tuplet = Tuplet(0, 1, 1), 0
        self._broken, self._slurs, self._is_spaced = Fraction(1), 0, False

    def read(self, bar: Bar) -> BarEvents:
        self._layers = [[]]
        if 1 in bar.ending:
            self._into_endings = dict(self._latest)
        elif bar.ending:
            self._latest = dict(self._into_endings)
        asides = iter([each for each in bar.tokens if _is_aside(each)])
        for item in _ITEM.finditer("".join(map(_as_music, bar.tokens))):
            for _ in range(item[0].count(_ASIDE)):
                self._obey(next(asides))
            self._take(item.lastgroup, item[0].replace(_ASIDE, ""))
        if bar.barline.text:
            self._accidentals.clear()
        trailing, self._asides = self._asides, []
        return BarEvents(self._layers, trailing)

    def _obey(self, token: Token) -> None:
        self._asides.append(token)
        if token.name:
            self.state = self.state | dict(settings(token.name, token.value))
            self._accidentals.obey(token.value)
        if token.name == "K":
            self._accidentals.clear()

    def _take(self, kind: str | None, text: str) -> None:
        match kind:
            case "chord":
                self._chord(text)
            case "graces":
                self._graces(text)
            case "rest":
                scale = 1 if text[0].isupper() else self._unit()
                self._add_timed(Event(_RESTS[text[0]], scale * exact(ratio(text[1:])), self.state))
            case "tuplet":
                notes, time, self._in_tuplet = tuplet_of(text, Clock(self.state).metre)
                self._tuplet = Tuplet(self._tuplet.number + 1, notes, time)
            case "slur":
                self._slurs += 1
            case "overlay":
                self._layers.append([])
            case "space":
                self._is_spaced = True
            case "symbol":
                self._asides.append(Token(Kind.WORDS, text, "", text))
            case "tie" | "slur_end" | "broken":
                self._add_to_latest(kind, text)

    def _add_to_latest(self, kind: str, text: str) -> None:
        if not (latest := self._latest.get(len(self._layers))):
            return
        if kind == "tie":
            for head in latest.heads:
                head.is_tied = True
        elif kind == "slur_end":
            latest.slurs_ended += 1
        else:
            shift = (1 - Fraction(1, 2 ** len(text[:4]))) * (1 if text[0] == ">" else -1)
            latest.length *= 1 + shift
            self._broken = 1 - shift

    def _chord(self, text: str) -> None:
        if not (written := _NOTE.findall(text)):
            return
        latest = self._latest.get(len(self._layers))
        held = {each.place: each for each in latest.heads if each.is_tied} if latest else {}
        heads = [self._head(accidental, letter, marks, tie) for accidental, letter, marks, _, tie in written]
        for head in heads:
            if head.place in held and not head.is_marked:  # a tie carries an accidental over the barline
                head.alteration = held[head.place].alteration
            head.is_held = head.place in held and head.alteration == held[head.place].alteration
        outer = text.rpartition("]")[2] if text[0] == "[" else ""
        self._slurs += text.count("(")
        event = Event("notes", self._unit() * exact(ratio(written[0][3]) * ratio(outer)), self.state, heads)
        event.slurs_ended = text.count(")")
        self._add_timed(event)

    def _graces(self, text: str) -> None:
        written = _NOTE.findall(text)
        usual = Fraction(1, 2 if len(written) == 1 else 4)
        for accidental, letter, marks, length, _ in written:
            event = Event("grace", usual * exact(ratio(length)), self.state, [self._head(accidental, letter, marks)])
            event.is_slashed, event.follows_space = text.startswith("{/"), self._is_spaced
            self._layers[-1].append(event)
            self._is_spaced = False

    def _head(self, accidental: str, letter: str, marks: str, tie: str = "") -> Head:
        place = place_of(letter, marks)
        pitch = self._accidentals.written_pitch(accidental, place, self.state)
        return Head(place, pitch - midi_pitch(*place), bool(accidental), bool(tie))

    def _add_timed(self, event: Event) -> None:
        event.length *= self._broken
        event.asides, event.slurs_begun, event.follows_space = self._asides, self._slurs, self._is_spaced
        self._asides, self._slurs, self._is_spaced, self._broken = [], 0, False, Fraction(1)
        if self._in_tuplet:
            event.tuplet = self._tuplet
            self._in_tuplet -= 1
        self._layers[-1].append(event)
        self._latest[len(self._layers)] = event

    def _unit(self) -> Fraction:
        return exact(Clock(self.state).unit)


def _is_aside(token: Token) -> bool:
    return bool(token.name) or token.kind is Kind.WORDS


def _as_music(token: Token) -> str:
    if _is_aside(token):
        return _ASIDE
    return token.text.replace(_ASIDE, "") if token.kind in (Kind.NOTES, Kind.PLAIN) else " "
