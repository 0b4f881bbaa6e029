"""Lengths and tempos."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from playthrough.errors import PlaythroughError, located
from playthrough.music.formats.abc.directions import text_in
from playthrough.music.formats.abc.state import METRE, TEMPO, UNIT, Key, metre_of, opening_state, settings
from playthrough.music.formats.abc.structure import Bar, Kind, Tune, Voice
from playthrough.music.formats.abc.syntax import tuplet_of
from playthrough.music.formats.document import BarTime, TempoChange
from playthrough.music.formats.lengths import exact
from playthrough.music.words.passes import read_passes

_EVENT = re.compile(
    r"([A-Ga-gxzXZ])[,']*([\d/]*)"
    r"|\[[^\[\]A-Ga-g]*+[A-Ga-g][,']*+([\d/]*+)[^\[\]]*\]([\d/]*)"
    r"|\+[\^_=]*+[A-Ga-g][,']*+([\d/]*+)[^+]*\+"
    r"|(\(\d+(?::\d*){0,2}|<+|>+|&)"
)
_LENGTH = re.compile(r"(\d{0,6})(/{0,8})(\d{0,6})/*")
_BEATS = re.compile(r"(?:((?:\d{1,6}/\d{1,6}\s*)+)=|[CL](\d{0,6})\s*=)?\s*(\d{1,6}(?:\.\d{1,6})?)")


@lru_cache(maxsize=512)
def ratio(text: str) -> float:
    """A length as it is written after a note, or in L:."""
    found = _LENGTH.fullmatch(text.replace(" ", ""))
    if not found or (found[3] and not (found[2] and int(found[3]))):
        raise PlaythroughError(f"'{text[:20]}' is no length; write it like 3/2")
    top, slashes, bottom = found.groups()
    return int(top or 1) / (int(bottom) * (1 << len(slashes) - 1) if bottom else 1 << len(slashes))


class Clock:
    """Counts the quarter notes of a voice. A tuplet or a broken rhythm may reach into the next bar."""

    def __init__(self, state: Mapping[Key, str]) -> None:
        self.state = dict(state)
        self.tempos: list[tuple[float, float, str]] = []  # each with its offset and its words
        self._tuplet, self._in_tuplet, self._broken = 1.0, 0, 1.0
        self.now = self._last = self._longest = 0.0

    @property
    def metre(self) -> tuple[int, int] | None:
        return metre_of(self.state.get(METRE, ""))

    @property
    def unit(self) -> float:
        if not (unit := 4 * ratio(self.state[UNIT])):
            raise PlaythroughError("the unit note length is 0; write it like L:1/8")
        return unit

    def begin_bar(self) -> None:
        self.tempos, self.now, self._last, self._longest = [], 0.0, 0.0, 0.0

    def measure(self, bar: Bar) -> float:
        """The bar's length; `tempos` then holds its changes."""
        self.begin_bar()
        run = ""
        for token in bar.tokens:
            if token.kind is Kind.NOTES or token.kind is Kind.PLAIN:
                run += token.text
            elif token.name:
                self.play(run)
                run = ""
                self.state.update(settings(token.name, token.value))
                if token.name == "Q" and (tempo := self.tempo()):
                    self.tempos.append((self.now, tempo, text_in(token)))
        self.play(run)
        return max(self.now, self._longest)

    def tempo(self) -> float | None:
        """Quarter notes a minute; None where Q: gives only words."""
        if not (found := _BEATS.match(re.sub(r'"[^"]*"', "", self.state.get(TEMPO, "")).strip())):
            return None
        beat = 4 * sum(map(ratio, found[1].split())) if found[1] else self.unit * int(found[2] or 1)
        return beat * float(found[3])

    def play(self, run: str) -> None:
        """Move `now` on past these notes."""
        unit = self.unit
        for letter, length, inner, outer, old, sign in _EVENT.findall(
            re.sub(r"\{[^{}]*\}", "", run) if "{" in run else run
        ):
            if sign:
                self._sign(sign)
                continue
            if letter in ("Z", "X"):
                beats, kind = self.metre or (4, 4)
                self._last = 4 * beats / kind * ratio(length)
            else:
                self._last = unit * self._broken * (ratio(length) if letter else ratio(inner or old) * ratio(outer))
            if self._in_tuplet:
                self._last *= self._tuplet
                self._in_tuplet -= 1
            self.now += self._last
            self._broken = 1.0

    def _sign(self, sign: str) -> None:
        if sign == "&":
            self._longest, self.now = max(self._longest, self.now), 0.0
        elif sign[0] == "(":
            notes, time, self._in_tuplet = tuplet_of(sign, self.metre)
            self._tuplet = time / notes
        else:
            shift = (1 - 0.5 ** len(sign)) * (1 if sign[0] == ">" else -1)
            self.now += self._last * shift
            self._broken = 1 - shift


def bar_times(tune: Tune) -> list[BarTime]:
    """A bar is as long as its longest voice, and has the metre of the first."""
    times: list[BarTime] = []
    for voice in tune.voices:
        for index, own in enumerate(_voice_times(tune, voice)):
            if index == len(times):
                times.append(own)
            else:
                first = times[index]
                tempos = _last_at_each_moment([*own.tempos, *first.tempos])
                times[index] = first._replace(length=max(first.length, own.length), tempos=tempos)
    return times


def _voice_times(tune: Tune, voice: Voice) -> Iterator[BarTime]:
    clock, positions = Clock(opening_state(tune, voice)), tune.positions()
    for index, bar in enumerate(voice.bars):
        with located(place=f"{tune.entry.place}, bar {positions[index]}"):
            stated = clock.tempo() if index == 0 and voice is tune.lead else None
            length = clock.measure(bar)
        marks = [(0.0, stated, ""), *clock.tempos] if stated else clock.tempos
        changes = [
            TempoChange(exact(at), tempo, words=words if read_passes(words) else "") for at, tempo, words in marks
        ]
        yield BarTime(exact(length), clock.metre, _last_at_each_moment(changes))


def _last_at_each_moment(changes: Iterable[TempoChange]) -> list[TempoChange]:
    """A tempo for some passes does not replace the one for all, but follows it."""
    last = {(each.offset, each.words): each for each in changes}
    return [last[moment] for moment in sorted(last)]
