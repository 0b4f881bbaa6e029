"""A sound as a Standard MIDI File of type 1: a track for the tempo, metre and markers, and then one a part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any, NamedTuple

from mido import Message, MetaMessage, MidiFile, MidiTrack

from playthrough.errors import PlaythroughError
from playthrough.music.sound.conductor import TICKS, Conductor
from playthrough.music.sound.events import Beats, Lyric, Marker, PlayedNote, PlayedPart

_DRUM_CHANNEL = 9
_CHANNELS = [channel for channel in range(16) if channel != _DRUM_CHANNEL]
_MOST_PARTS = 1000

Event = tuple[int, Any]  # a tick and a message


class _Output(NamedTuple):
    """Where one part's messages go."""

    port: int
    channel: int


def midi_file(
    title: str,
    parts: Sequence[PlayedPart],
    notes: Sequence[PlayedNote],
    lyrics: Sequence[Lyric],
    markers: Sequence[Marker],
    bars: Sequence[Beats],
) -> bytes:
    if len(parts) > _MOST_PARTS:
        raise PlaythroughError(f"a MIDI file cannot hold more than {_MOST_PARTS:,} parts")
    conductor = Conductor(bars)
    played: defaultdict[int, list[PlayedNote]] = defaultdict(list)
    sung: defaultdict[int, list[Lyric]] = defaultdict(list)
    for note in notes:
        played[note.part].append(note)
    for lyric in lyrics:
        sung[lyric.part].append(lyric)
    tracks = [_track(_conducting(title, markers, conductor), conductor.end)]
    for index, (part, output) in enumerate(zip(parts, _outputs(parts), strict=True)):
        events = [
            *_setting_up(part, output),
            *_singing(sung[index], conductor),
            *_playing(played[index], output.channel, conductor),
        ]
        tracks.append(_track(events, conductor.end))
    stream = BytesIO()
    MidiFile(type=1, ticks_per_beat=TICKS, charset="utf-8", tracks=tracks).save(file=stream)
    return stream.getvalue()


def _track(events: Iterable[Event], end: int) -> MidiTrack:
    """Events of one tick stay in the order given."""
    track, now = MidiTrack(), 0
    for tick, message in sorted(events, key=lambda event: event[0]):
        message.time, now = tick - now, tick
        track.append(message)
    track.append(MetaMessage("end_of_track", time=max(end - now, 0)))
    return track


def _conducting(title: str, markers: Sequence[Marker], conductor: Conductor) -> Iterator[Event]:
    if title:
        yield 0, MetaMessage("track_name", name=title)
    for tick, (beats, unit) in conductor.metres:
        is_compound = unit >= 8 and beats % 3 == 0 and beats > 3
        click = max(96 // unit, 1) * (3 if is_compound else 1)  # MIDI counts 96 clocks to the whole note
        yield tick, MetaMessage("time_signature", numerator=beats, denominator=unit, clocks_per_click=click)
    for tick, tempo in conductor.tempos:
        yield tick, MetaMessage("set_tempo", tempo=tempo)
    for marker in markers:
        yield conductor.tick(marker.start), MetaMessage("marker", text=marker.text)


def _outputs(parts: Sequence[PlayedPart]) -> Iterator[_Output]:
    """A channel for each part. Where they run out, like instruments share one; past that, further ports are used."""
    must_share = sum(not part.drums for part in parts) > len(_CHANNELS)
    places: dict[int, int] = {}
    for index, part in enumerate(parts):
        if part.drums:
            yield _Output(0, _DRUM_CHANNEL)
        else:
            port, place = divmod(places.setdefault(part.program if must_share else index, len(places)), len(_CHANNELS))
            yield _Output(port, _CHANNELS[place])


def _setting_up(part: PlayedPart, output: _Output) -> Iterator[Event]:
    yield 0, MetaMessage("track_name", name=part.name)
    yield 0, MetaMessage("instrument_name", name=part.instrument)
    if output.port:
        yield 0, MetaMessage("midi_port", port=output.port)
    yield 0, Message("program_change", channel=output.channel, program=part.program)


def _singing(lyrics: Sequence[Lyric], conductor: Conductor) -> Iterator[Event]:
    """A space ends a word, so that a player which shows the lyrics can join the syllables."""
    for lyric in lyrics:
        yield conductor.tick(lyric.start), MetaMessage("lyrics", text=lyric.text + " " * lyric.ends_word)


def _playing(played: Sequence[PlayedNote], channel: int, conductor: Conductor) -> Iterator[Event]:
    """The releases come first, so that a key which is struck again is up by then."""
    presses = list(_key_presses(played, conductor))
    for _, end, pitch, _ in presses:
        yield end, Message("note_off", skip_checks=True, channel=channel, note=pitch)
    for start, _, pitch, loudness in presses:
        yield start, Message("note_on", skip_checks=True, channel=channel, note=pitch, velocity=loudness)


def _key_presses(played: Sequence[PlayedNote], conductor: Conductor) -> Iterator[tuple[int, int, int, int]]:
    """Start, end, pitch and loudness. A channel has one key for each pitch, which voices in unison must share."""
    down: dict[int, tuple[int, int, int]] = {}
    for note in played:
        start = conductor.tick(note.start)
        end, loudness = max(conductor.tick(note.end), start + 1), note.loudness
        if note.pitch in down:
            earlier_start, earlier_end, earlier_loudness = down[note.pitch]
            if earlier_start < start:
                yield earlier_start, min(earlier_end, start), note.pitch, earlier_loudness
            else:
                loudness = max(loudness, earlier_loudness)
            end = max(end, earlier_end)
        down[note.pitch] = start, end, loudness
    for pitch, (start, end, loudness) in down.items():
        yield start, end, pitch, loudness
