"""The bars of a tune that is written out, and the changes that join them in a set."""

import re
from dataclasses import dataclass
from fractions import Fraction

from playthrough.music.formats.abc.breaks import Rows
from playthrough.music.formats.abc.lyrics import align
from playthrough.music.formats.abc.state import METRE, Key, opening_state
from playthrough.music.formats.abc.structure import Kind, Token, Tune, Voice
from playthrough.music.formats.abc.timing import Clock, ratio
from playthrough.music.formats.lengths import exact

INVISIBLE = "[|]"
_LAST_NOTE = re.compile(r"(?P<note>[A-Ga-gzx][,']*|\[[^\[\]\d/]*\])(?P<length>[\d/]*)(?P<after>[^A-Ga-gzxZX\[\]<>&]*)$")
_ALTERED = re.compile(r"[\^_=]([a-g])")


@dataclass(slots=True)
class SetBar:
    """Lengths are in quarter notes, and `state` is what holds at the bar's end."""

    tokens: list[Token]
    barline: str
    line_end: str
    rows: Rows
    length: Fraction
    full: Fraction | None  # the length of its metre
    unit: Fraction
    state: dict[Key, str]

    @property
    def last_note(self) -> Fraction:
        """The length of the last note or rest, or 0 if it is bound up in a tuplet or a broken rhythm."""
        found = self._last_note()
        if found is None:
            return Fraction()
        index, note = found
        earlier = [token.text for token in self.tokens[:index] if token.kind in (Kind.NOTES, Kind.PLAIN)]
        clock = Clock(self.state)
        clock.play("".join(earlier) + note.string[: note.start()])
        start = clock.now
        clock.play(note[0])
        written = exact(ratio(note["length"])) * self.unit
        return written if exact(clock.now - start) == written else Fraction()

    def shorten(self, quarters: Fraction) -> None:
        if quarters and (found := self._last_note()):
            index, note = found
            length = self._spelled(self.last_note - quarters)
            text = note.string[: note.end("note")] + length + note["after"]
            self.tokens[index] = self.tokens[index]._replace(text=text)

    def add_rest(self, quarters: Fraction) -> None:
        if quarters:
            after = max((at for at, token in enumerate(self.tokens) if token.kind is Kind.NOTES), default=-1) + 1
            self.tokens.insert(after, Token(Kind.NOTES, f" z{self._spelled(quarters)}"))

    def silence(self) -> None:
        """Leave out the music, and keep the fields."""
        self.tokens = [token for token in self.tokens if token.kind in (Kind.INLINE, Kind.LINE)]
        self.barline, self.rows = "", {}

    def run_on(self, following: "SetBar") -> None:
        """Let the next bar complete this one. Only a barline ends an accidental, so one stays where that matters."""
        altered = set(_ALTERED.findall(self._music.lower()))
        self.barline = "" if altered.isdisjoint(following._music.lower()) else INVISIBLE

    @property
    def _music(self) -> str:
        return "".join(token.text for token in self.tokens if token.kind in (Kind.NOTES, Kind.PLAIN))

    def _last_note(self) -> tuple[int, re.Match[str]] | None:
        notes = [at for at, token in enumerate(self.tokens) if token.kind is Kind.NOTES]
        found = _LAST_NOTE.search(self.tokens[notes[-1]].text) if notes else None
        return (notes[-1], found) if found else None

    def _spelled(self, quarters: Fraction) -> str:
        units = quarters / self.unit
        return "" if units == 1 else str(units)


def set_bars(tune: Tune, voice: Voice) -> list[SetBar]:
    clock = Clock(opening_state(tune, voice))
    names = sorted({each.name for each in voice.underlays})
    underlays = {name: align(voice, name, strict=tune.entry.strict).bars for name in names}
    bars = []
    for index, bar in enumerate(voice.bars):
        length = exact(clock.measure(bar))
        full = Fraction(4 * clock.metre[0], clock.metre[1]) if clock.metre and clock.state[METRE] else None
        rows = {name: found[index] for name, found in underlays.items() if index in found}
        state = dict(clock.state)
        bars.append(SetBar([*bar.tokens], bar.barline.text, bar.line_end, rows, length, full, exact(clock.unit), state))
    return bars
