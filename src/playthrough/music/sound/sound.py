"""The notes as played, in seconds."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, write_atomically
from playthrough.music.formats.registry import MIDI_SUFFIXES, suffix_of
from playthrough.music.limits import refuse_many_notes
from playthrough.music.options import require_gap
from playthrough.music.problems import Problem
from playthrough.music.sound.events import Beats, Lyric, Marker, PlayedNote, PlayedPart
from playthrough.music.sound.singers import choose_singer
from playthrough.music.timeline.tempo import Stride

_T = TypeVar("_T")
_FORWARD, _BACKGROUND = 85, 20  # the least loudness of a part that is brought forward, and of the others


@dataclass(frozen=True, slots=True, repr=False)
class Sound:
    """The notes of a route in seconds, with its parts, lyrics and markers.

    Made by `Score.sound`. `bytes()` gives a MIDI file. `remarks` says what was assumed, such as a tempo.
    """

    title: str
    seconds: float
    parts: tuple[PlayedPart, ...]
    notes: tuple[PlayedNote, ...]
    lyrics: tuple[Lyric, ...]
    markers: tuple[Marker, ...]
    problems: tuple[Problem, ...]
    remarks: tuple[str, ...]
    written_bars: int
    played_bars: int
    _bars: tuple[Beats, ...] = field(compare=False)
    _singers: tuple[str, ...] = field(compare=False)  # for each note, the initials of those who sing it

    def __repr__(self) -> str:
        return f"<Sound of {len(self.notes):,} notes, {self.seconds:.1f} s>"

    def __bytes__(self) -> bytes:
        from playthrough.music.sound.midi import midi_file

        return midi_file(self.title, self.parts, self.notes, self.lyrics, self.markers, self._bars)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write a MIDI file atomically; `-` is standard output."""
        name = os.fspath(path)
        if suffix_of(name) not in ("", *MIDI_SUFFIXES):
            raise PlaythroughError("a sound is saved as a MIDI file; end the name in .mid", file=name)
        write_atomically(path, bytes(self), overwrite=overwrite)

    def as_json(self) -> dict[str, object]:
        """The title, seconds, parts, notes, lyrics and markers, ready for `json.dump`."""
        return {
            "title": self.title,
            "seconds": round(self.seconds, 6),
            "parts": [each._asdict() for each in self.parts],
            "notes": [each._asdict() for each in self.notes],
            "lyrics": [each._asdict() for each in self.lyrics],
            "markers": [each._asdict() for each in self.markers],
        }

    def bring_forward(self, part: str | int) -> "Sound":
        """This sound with one part, given by its name or its number from 1, louder than all the others.

        Each part keeps its dynamics, in a narrower range. Of a part such as "Soprano Alto", one singer may be named.
        """
        chosen, singer = choose_singer([each.name for each in self.parts], part)
        notes = []
        for note, singers in zip(self.notes, self._singers, strict=True):
            floor = _FORWARD if note.part == chosen and singer in singers else _BACKGROUND
            notes.append(note._replace(loudness=floor + note.loudness // 3))
        return replace(self, notes=tuple(notes))

    @staticmethod
    def join(sounds: Iterable["Sound"], *, gap: float = 0.0, title: str = "") -> "Sound":
        """Sounds one after another, with `gap` seconds between them.

        Parts of the same name and instrument become one, and each sound's title becomes a marker.
        """
        require_gap(gap)
        sounds = list(sounds)
        refuse_many_notes(sum(len(each.notes) for each in sounds))
        parts = tuple(dict.fromkeys(part for each in sounds for part in each.parts))
        placed, end = [], 0.0
        for number, each in enumerate(sounds):
            placed.append(each._placed(end, gap if number else 0.0, parts))
            end = placed[-1].seconds
        return Sound(
            title,
            end,
            parts,
            _chained(each.notes for each in placed),
            _chained(each.lyrics for each in placed),
            _chained(each.markers for each in placed),
            _chained(each.problems for each in placed),
            tuple(dict.fromkeys(_chained(each.remarks for each in placed))),
            sum(each.written_bars for each in placed),
            sum(each.played_bars for each in placed),
            _chained(each._bars for each in placed),
            _chained(each._singers for each in placed),
        )

    def _placed(self, after: float, gap: float, parts: tuple[PlayedPart, ...]) -> "Sound":
        """This sound as it stands in a longer one that has these parts. Its `seconds` is then where it ends."""
        index = [parts.index(each) for each in self.parts]

        def later(seconds: float) -> float:
            return round(after + gap + seconds, 6)

        heading = [Marker(0.0, self.title)] if self.title else []
        silence = [Beats(None, [Stride(0.0, gap)])] if gap else []
        return replace(
            self,
            seconds=after + gap + self.seconds,
            notes=tuple(
                note._replace(start=later(note.start), end=later(note.end), part=index[note.part])
                for note in self.notes
            ),
            lyrics=tuple(lyric._replace(start=later(lyric.start), part=index[lyric.part]) for lyric in self.lyrics),
            markers=tuple(marker._replace(start=later(marker.start)) for marker in (*heading, *self.markers)),
            _bars=(*silence, *self._bars),
        )


def _chained(groups: Iterable[Iterable[_T]]) -> tuple[_T, ...]:
    return tuple(chain.from_iterable(groups))
