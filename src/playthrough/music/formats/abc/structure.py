"""A tune as voices of bars. A bar keeps its text, cut only where something other than notes stands."""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import Final, NamedTuple

from playthrough.music.formats.abc.book import Entry, Fields


class Kind:
    """The kinds of token. This is no Enum, whose members take ten times as long to look up."""

    NOTES: Final = "notes"  # a run with a note or rest in it
    PLAIN: Final = "plain"  # a run with none
    WORDS: Final = "words"  # a quoted text or a decoration
    INLINE: Final = "inline"  # a field in brackets
    LINE: Final = "line"  # a field, directive or comment on a line of its own
    BREAK: Final = "break"  # the end of a line of music, with its comment
    GAP: Final = "gap"  # where a barline stood that closed no bar


class Token(NamedTuple):
    """A stretch of a tune's text, kept as it is written."""

    kind: str  # one of `Kind`
    text: str
    name: str = ""  # a field's letter; a directive counts as I
    value: str = ""  # a field's value; for words, their text once a U: symbol is spelled out


class Barline(NamedTuple):
    """A barline as it is written, and the repeat signs in it."""

    text: str = ""
    ends: int = 0  # the colons that close a repeat
    starts: int = 0
    double: bool = False


NO_BARLINE, SINGLE_BARLINE = Barline(), Barline("|")


class Underlay(NamedTuple):
    """Adjacent `w:` or `s:` lines, and the tokens that they follow as (bar, token) places."""

    name: str
    rows: list[str]
    line_start: tuple[int, int]
    stop: tuple[int, int]


class Bar:
    """The tokens of one voice between two barlines."""

    __slots__ = ("barline", "ending", "line_end", "sounds", "starts", "tokens")

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.sounds = False
        self.starts = 0  # the colons of a start repeat before it
        self.ending: tuple[int, ...] = ()
        self.barline = NO_BARLINE
        self.line_end = ""  # what follows its barline, if the line ends there

    @property
    def closes_strain(self) -> bool:
        return bool(self.barline.ends or self.barline.double)

    @property
    def notes(self) -> str:
        """The music without words and fields."""
        if len(self.tokens) == 1 and self.sounds:
            return self.tokens[0].text
        return "".join([token.text for token in self.tokens if token.kind in _MUSIC])


_MUSIC = (Kind.NOTES, Kind.PLAIN)


@dataclass(slots=True)
class Voice:
    """The bars of one voice, and the lines of words beneath them."""

    name: str
    declaration: str = ""  # the value of its first V: in the body
    bars: list[Bar] = field(default_factory=list)
    tail: Bar = field(default_factory=Bar)  # what follows the last barline; while scanning, the bar being read
    underlays: list[Underlay] = field(default_factory=list)
    worded: set[int] = field(default_factory=set)  # the bars with words
    changed: set[int] = field(default_factory=set)  # the bars with fields
    remarks: list[tuple[int, str]] = field(default_factory=list)  # lines of prose, each with its bar
    line_start: tuple[int, int] = (0, 0)

    def bar(self, index: int) -> Bar:
        return self.bars[index] if index < len(self.bars) else self.tail


@dataclass(slots=True)
class Tune:
    """One tune, scanned."""

    entry: Entry
    fields: Fields  # of the file header, then of its own
    prelude: list[Token]  # between the header and the first voice
    voices: list[Voice]
    lead: Voice = field(init=False)  # the first of the longest voices

    def __post_init__(self) -> None:
        self.lead = max(self.voices, key=lambda voice: len(voice.bars))

    def positions(self) -> list[int]:
        """Only a barline begins a new position: an ending or a part may begin without one."""
        return list(accumulate([bar.barline.text != "" for bar in self.lead.bars], initial=1))[:-1]

    def body_fields(self, names: str) -> list[tuple[int, Token]]:
        """The fields with one of these letters in any voice, each with its bar."""
        return [
            (index, token)
            for voice in self.voices
            for index in sorted(voice.changed)
            for token in voice.bar(index).tokens
            if token.name and token.name in names and token.value
        ]

    def header(self, name: str) -> str:
        for each, value in self.fields:
            if each == name:
                return value
        return ""
