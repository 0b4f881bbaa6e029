"""What a sound is made of. Times are in seconds, and `part` is an index into the sound's parts."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.timeline.tempo import Stride


class PlayedPart(NamedTuple):
    """One part. `program` is its General MIDI instrument, from 0; with `drums`, its pitches choose drums."""

    name: str
    instrument: str
    program: int
    drums: bool


class PlayedNote(NamedTuple):
    """One note as it is played. `pitch` and `loudness` are MIDI's: 60 is middle C, and 127 the loudest."""

    start: float
    end: float
    pitch: int
    loudness: int
    part: int


class Lyric(NamedTuple):
    """One syllable as it is sung."""

    start: float
    text: str
    ends_word: bool
    part: int


class Marker(NamedTuple):
    """Where a leg of the route begins."""

    start: float
    text: str


class Beats(NamedTuple):
    """How one bar is counted. A stride of no quarter notes is a silence."""

    metre: tuple[int, int] | None
    strides: Sequence[Stride]
