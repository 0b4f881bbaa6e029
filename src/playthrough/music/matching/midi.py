"""The notes that a MIDI file strikes, in seconds."""

import io
from typing import Any, NamedTuple

import mido
import numpy as np
from numpy.typing import NDArray

from playthrough.errors import PlaythroughError, located
from playthrough.files import MEGABYTE, Readable, name_of, read_bytes

MAX_MIDI_BYTES = 2 * MEGABYTE
MAX_NOTES = 100_000
_DRUM_CHANNEL = 9
_DEFAULT_TEMPO = 500_000  # microseconds a quarter note
_LONGEST_DELTA = 0x0FFFFFFF
_UNISON = 0.02  # seconds within which instruments that double a note count as one
_HIGH_BITS = bytes(byte >> 7 for byte in range(256))
_ONE_TRACK = b"MThd\0\0\0\6\0\0\0\1\0\1"
_KEY_SIGNATURE, _PRIVATE_EVENT = b"\xff\x59\2", b"\xff\x7f\2"
_SEPARATE_TRACKS = 2  # the type of file whose tracks follow each other


class Performance(NamedTuple):
    """In order of time, and from the lowest note within one instant."""

    seconds: NDArray[np.float64]
    pitches: NDArray[np.int64]


def read_performance(path: Readable) -> Performance:
    data = read_bytes(path, MAX_MIDI_BYTES)
    with located(file=name_of(path)):
        header, tracks = _chunks(data)
        notes, tempos = _events(header, tracks)
        if not notes:
            raise PlaythroughError("the MIDI file holds no notes, drums apart")
        ticks, pitches = np.array(sorted(notes), dtype=np.int64).T
        return _without_unisons(_seconds(ticks, tempos, header[12:14]), pitches)


def _chunks(data: bytes) -> tuple[bytes, list[bytes]]:
    """The header and the tracks. The standard lets other chunks stand between them, which mido refuses."""
    place = data.find(b"MThd", 0, 256)  # a RIFF or MacBinary wrapper may come first
    header = data[place : place + 14]
    if place < 0 or len(header) < 14:
        raise PlaythroughError("this is not a MIDI file; a sound recording must be turned into MIDI first")
    tracks: list[bytes] = []
    while len(tracks) < int.from_bytes(header[10:12]):
        stop = place + 8 + int.from_bytes(data[place + 4 : place + 8])
        if stop > len(data):
            raise PlaythroughError("the MIDI file is cut short", place=f"track {len(tracks) + 1}")
        if data.startswith(b"MTrk", place):
            tracks.append(data[place:stop])
        place = stop
    return header, tracks


def _events(header: bytes, tracks: list[bytes]) -> tuple[list[tuple[int, int]], dict[int, int]]:
    """Each note's tick and pitch, and the tempo from each tick at which it is set."""
    notes, tempos, tick = [], {0: _DEFAULT_TEMPO}, 0
    for number, track in enumerate(tracks, 1):
        tick = tick if header[9] == _SEPARATE_TRACKS else 0
        with located(place=f"track {number}"):
            for message in _messages(track):
                tick += message.time
                if message.type == "note_on" and message.velocity and message.channel != _DRUM_CHANNEL:
                    notes.append((tick, message.note))
                elif message.type == "set_tempo" and message.tempo:
                    tempos[tick] = message.tempo
        if len(notes) > MAX_NOTES:
            raise PlaythroughError(f"the performance has more than the limit of {MAX_NOTES:,} notes")
    return notes, tempos


def _messages(track: bytes) -> list[Any]:
    damaged = "the MIDI data is damaged"
    if b"\1" * 2_000 in track.translate(_HIGH_BITS):  # mido would take quadratic time over it
        raise PlaythroughError(f"{damaged} (a number has no end)")
    try:
        messages = _parsed(track)
    except EOFError:
        raise PlaythroughError(f"{damaged} (an event runs past the end of its track)") from None
    except (OSError, ValueError, LookupError, TypeError, mido.KeySignatureError) as error:
        raise PlaythroughError(f"{damaged} ({str(error)[:80]})") from None
    if any(message.time > _LONGEST_DELTA for message in messages):
        raise PlaythroughError(f"{damaged} (a pause is longer than MIDI allows)")
    return messages


def _parsed(track: bytes) -> list[Any]:
    try:
        return list(mido.MidiFile(file=io.BytesIO(_ONE_TRACK + track), clip=True).tracks[0])
    except mido.KeySignatureError:  # some sequencers write keys that do not exist, and no key is needed here
        keyless = track.replace(_KEY_SIGNATURE, _PRIVATE_EVENT)
        return list(mido.MidiFile(file=io.BytesIO(_ONE_TRACK + keyless), clip=True).tracks[0])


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
