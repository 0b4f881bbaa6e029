"""The notes that a MIDI file strikes, in seconds."""

import io
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from mido.messages.specs import SPEC_BY_STATUS
from mido.midifiles.midifiles import read_byte, read_bytes, read_variable_int
from numpy.typing import NDArray

from playthrough.errors import PlaythroughError, located
from playthrough.files import MEGABYTE

MAX_MIDI_BYTES = 2 * MEGABYTE
MAX_NOTES = 100_000
HEAD_BYTES = 256  # a RIFF or MacBinary wrapper may come before the header
_HEADER = b"MThd"
_SOUND_FILES = b"ID3", b"fLaC", b"OggS", b"FORM"  # whose tags may hold any text
_DRUM_CHANNEL = 9
_DEFAULT_TEMPO = 500_000  # microseconds a quarter note
_LONGEST_DELTA = 0x0FFFFFFF
_UNISON = 0.02  # seconds within which instruments that double a note count as one
_HIGH_BITS = bytes(byte >> 7 for byte in range(256))
_CHUNK_HEAD = 8
_NOTE_ON = 0x90
_META, _SET_TEMPO, _EXCLUSIVE = 0xFF, 0x51, (0xF0, 0xF7)
_SEPARATE_TRACKS = 2  # the type of file whose tracks follow each other


class Performance(NamedTuple):
    """In order of time, and from the lowest note within one instant."""

    seconds: NDArray[np.float64]
    pitches: NDArray[np.int64]


class _Event(NamedTuple):
    """One event of a MIDI track."""

    delay: int  # in ticks
    kind: Literal["note", "tempo", "other"]
    value: int = 0  # the pitch, or the microseconds a quarter note


def is_midi(head: bytes) -> bool:
    """Whether a file that begins with these bytes is a MIDI file."""
    return _HEADER in head[:HEAD_BYTES] and not head.startswith(_SOUND_FILES) and head[8:12] != b"WAVE"


def read_performance(data: bytes) -> Performance:
    header, tracks = _chunks(data)
    notes, tempos = _notes_and_tempos(header, tracks)
    if not notes:
        raise PlaythroughError("the MIDI file holds no notes, drums apart")
    ticks, pitches = np.array(sorted(notes), dtype=np.int64).T
    return _without_unisons(_seconds(ticks, tempos, header[12:14]), pitches)


def _chunks(data: bytes) -> tuple[bytes, list[bytes]]:
    """The header and the tracks. The standard lets other chunks stand between them, which mido refuses."""
    place = data.find(_HEADER, 0, HEAD_BYTES)
    header = data[place : place + 14]
    if place < 0 or len(header) < 14:
        raise PlaythroughError("the MIDI file has no whole header")
    tracks: list[bytes] = []
    while len(tracks) < int.from_bytes(header[10:12]):
        stop = place + 8 + int.from_bytes(data[place + 4 : place + 8])
        if stop > len(data):
            raise PlaythroughError("the MIDI file is cut short", place=f"track {len(tracks) + 1}")
        if data.startswith(b"MTrk", place):
            tracks.append(data[place:stop])
        place = stop
    return header, tracks


def _notes_and_tempos(header: bytes, tracks: list[bytes]) -> tuple[list[tuple[int, int]], dict[int, int]]:
    """Each note's tick and pitch, and the tempo from each tick at which it is set."""
    notes, tempos, tick = [], {0: _DEFAULT_TEMPO}, 0
    for number, track in enumerate(tracks, 1):
        tick = tick if header[9] == _SEPARATE_TRACKS else 0
        with located(place=f"track {number}"):
            for delay, kind, value in _checked_events(track):
                tick += delay
                if kind == "note":
                    notes.append((tick, value))
                elif kind == "tempo" and value:
                    tempos[tick] = value
        if len(notes) > MAX_NOTES:
            raise PlaythroughError(f"the performance has more than the limit of {MAX_NOTES:,} notes")
    return notes, tempos


def _checked_events(track: bytes) -> list[_Event]:
    damaged = "the MIDI data is damaged"
    if b"\1" * 2_000 in track.translate(_HIGH_BITS):  # mido would take quadratic time over it
        raise PlaythroughError(f"{damaged} (a number has no end)")
    try:
        events = list(_events(track))
    except EOFError:
        raise PlaythroughError(f"{damaged} (an event runs past the end of its track)") from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise PlaythroughError(f"{damaged} ({str(error)[:80]})") from None
    if any(event.delay > _LONGEST_DELTA for event in events):
        raise PlaythroughError(f"{damaged} (a pause is longer than MIDI allows)")
    return events


def _events(track: bytes) -> Iterator[_Event]:
    """The events of a track, by mido's table of their lengths.

    Its own walk drops the delay before a meta event that it does not know, refuses keys that do not exist, and spends
    most of its time on decoding pedals and releases.
    """
    stream, running = io.BytesIO(track), None
    stream.seek(_CHUNK_HEAD)
    while stream.tell() < len(track):
        delay, status = read_variable_int(stream), read_byte(stream)
        if status == _META or status in _EXCLUSIVE:
            is_tempo = status == _META and read_byte(stream) == _SET_TEMPO
            data = read_bytes(stream, read_variable_int(stream))
            yield _Event(delay, "tempo", int.from_bytes(data[:3])) if is_tempo else _Event(delay, "other")
            continue
        if status >= 0x80:
            running = status
        elif running is None:
            raise ValueError("an event does not say what it is")
        else:
            stream.seek(-1, io.SEEK_CUR)  # the status is left out, so that was the first data byte
        yield _instrument_event(stream, running, delay)


def _instrument_event(stream: io.BytesIO, status: int, delay: int) -> _Event:
    if status not in SPEC_BY_STATUS:
        raise ValueError(f"undefined status byte 0x{status:02x}")
    size = SPEC_BY_STATUS[status]["length"] - 1
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    if status & 0xF0 != _NOTE_ON or status & 0x0F == _DRUM_CHANNEL:
        return _Event(delay, "other")
    pitch, velocity = data
    return _Event(delay, "note", min(pitch, 127)) if velocity else _Event(delay, "other")


def _seconds(ticks: NDArray[np.int64], tempos: dict[int, int], division: bytes) -> NDArray[np.float64]:
    in_frames = division[0] >= 0x80
    if not (division[1] if in_frames else int.from_bytes(division)):
        raise PlaythroughError("the MIDI header gives no length for a tick")
    if in_frames:
        frames = 256 - division[0]
        return ticks / ((29.97 if frames == 29 else frames) * division[1])
    changes, microseconds = np.array(sorted(tempos.items()), dtype=np.float64).T
    rates = microseconds / 1e6 / int.from_bytes(division)
    starts = np.concatenate([[0.0], np.cumsum(np.diff(changes) * rates[:-1])])
    latest = np.searchsorted(changes, ticks, side="right") - 1
    seconds: NDArray[np.float64] = starts[latest] + (ticks - changes[latest]) * rates[latest]
    return seconds


def _without_unisons(seconds: NDArray[np.float64], pitches: NDArray[np.int64]) -> Performance:
    by_pitch = np.argsort(pitches, kind="stable")
    doubled = (np.diff(pitches[by_pitch]) == 0) & (np.diff(seconds[by_pitch]) < _UNISON)
    return Performance(np.delete(seconds, by_pitch[1:][doubled]), np.delete(pitches, by_pitch[1:][doubled]))
