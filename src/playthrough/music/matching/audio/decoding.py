"""A sound file as mono samples at one low rate. It is decoded a block at a time, whatever its size."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile

from playthrough.errors import PlaythroughError, located
from playthrough.music.matching.audio.features import RATE, Floats
from playthrough.text import as_clock

MAX_MINUTES = 60
_RATES = range(4_000, 384_001)
_BLOCK_SAMPLES = 1 << 18
_SILENCE = 1e-4  # of full scale: three steps of a 16-bit sample
_LOUDEST = 2**32  # some programs write whole numbers as floating-point samples
_SHORTEST_SECONDS = 0.5
_STRETCH_SECONDS = 16  # resampled at once
_UNRECOGNISED = 1  # libsndfile's code for a format that it does not know
_UNKNOWN_LENGTH = 1 << 62


class _Sound(NamedTuple):
    """An open recording."""

    rate: int
    seconds: float  # as the file states it; 0 if it does not
    blocks: Iterator[Floats]  # mono


class _ForwardOnly(soundfile.SoundFile):  # type: ignore[misc]
    """Where it can, soundfile seeks after each block. In an MP3 that loses the bits which the next frames draw on."""

    def seekable(self) -> bool:
        return False


class _Lenient:
    """A stream that ignores a seek to nowhere. An exception cannot pass through libsndfile, and would be printed."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.read, self.tell = stream, stream.read, stream.tell

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> None:
        with suppress(ValueError, OSError, OverflowError):
            self._stream.seek(offset, whence)


def decode(stream: BinaryIO, report: Callable[[float], object]) -> Floats:
    """The samples at `RATE`. `report` is told the share that is done."""
    is_mp4 = stream.read(8)[4:] == b"ftyp"
    stream.seek(0)
    with _open_mp4(stream) if is_mp4 else _open_sound_file(stream) as sound:
        if sound.rate not in _RATES:
            raise PlaythroughError(
                f"the recording has {sound.rate:,} samples a second; {_RATES[0]:,} to {_RATES[-1]:,} are read"
            )
        _refuse_long(sound.seconds)
        return np.concatenate(list(_resampled(_checked(sound, report), sound.rate)))


def _refuse_long(seconds: float) -> None:
    if seconds > MAX_MINUTES * 60:
        raise PlaythroughError(f"the recording is longer than the limit of {MAX_MINUTES} minutes")


def _damaged(cause: str) -> PlaythroughError:
    return PlaythroughError(f"the recording is damaged ({cause.removeprefix('Error : ').rstrip('. ')})")


@contextmanager
def _open_sound_file(stream: BinaryIO) -> Iterator[_Sound]:
    try:
        file = _ForwardOnly(os.dup(stream.fileno()) if isinstance(stream, io.FileIO) else _Lenient(stream))
    except soundfile.LibsndfileError as error:
        if error.code == _UNRECOGNISED:
            raise PlaythroughError(
                "this is not a MIDI file, nor a recording in WAV, AIFF, FLAC, MP3, Ogg, Opus or M4A"
            ) from None
        raise _damaged(error.error_string) from None

    def blocks() -> Iterator[Floats]:
        mix = np.full(file.channels, 1 / file.channels, np.float32)
        try:
            while len(block := file.read(_BLOCK_SAMPLES // file.channels, "float32", always_2d=True)):
                yield block @ mix
        except soundfile.LibsndfileError as error:
            raise _damaged(error.error_string) from None

    with file:
        yield _Sound(file.samplerate, file.frames / file.samplerate if file.frames < _UNKNOWN_LENGTH else 0, blocks())


@contextmanager
def _open_mp4(stream: BinaryIO) -> Iterator[_Sound]:
    try:
        import av
    except ImportError:
        raise PlaythroughError("reading M4A needs an extra: pip install 'playthrough[m4a]'") from None

    def blocks(track: "av.AudioStream") -> Iterator[Floats]:
        mixer = av.AudioResampler("flt", "mono", track.rate, frame_size=_BLOCK_SAMPLES)
        try:
            for frame in chain(container.decode(track), [None]):
                yield from (np.asarray(mixed.to_ndarray()[0], np.float32) for mixed in mixer.resample(frame))
        except (av.FFmpegError, ValueError) as error:
            raise _damaged(getattr(error, "strerror", None) or str(error)) from None

    try:
        container = av.open(stream, "r", format="mp4", metadata_errors="ignore")
    except (av.FFmpegError, OSError, ValueError):
        raise _damaged("the M4A file has no readable index; it may be cut short") from None
    with container:
        track = next((each for each in container.streams.audio if each.codec_context), None)
        if track is None:
            raise PlaythroughError("the file holds no sound that can be decoded")
        yield _Sound(track.rate, (container.duration or 0) / av.time_base, blocks(track))


def _checked(sound: _Sound, report: Callable[[float], object]) -> Iterator[Floats]:
    """The blocks, held to the limits whatever length the file states."""
    seconds = loudest = 0.0
    while (block := _next_block(sound, seconds)) is not None:
        seconds += len(block) / sound.rate
        loudest = max(loudest, float(np.ptp(block)) / 2)
        _refuse_long(seconds)
        report(min(seconds / sound.seconds, 1) if sound.seconds else 0)
        yield block
    if not seconds:
        raise PlaythroughError("the recording is empty")
    if seconds < _SHORTEST_SECONDS:
        raise PlaythroughError("the recording is shorter than half a second")
    if loudest < _SILENCE:
        raise PlaythroughError("the recording is silent")


def _next_block(sound: _Sound, seconds: float) -> Floats | None:
    with located(place=f"after {as_clock(seconds)}" if seconds else None), np.errstate(all="ignore"):
        block = next(sound.blocks, None)
        if block is not None and not np.all(np.abs(block) < _LOUDEST):
            raise _damaged("a sample is out of all range")
        return block


def _resampled(blocks: Iterator[Floats], rate: int) -> Iterator[Floats]:
    """At `RATE`, through the spectrum. The first and last second of each stretch only serve as margins."""
    size = _STRETCH_SECONDS * rate
    pending = np.zeros(rate, np.float32)
    for block in blocks:
        pending = np.concatenate([pending, block])
        while len(pending) >= size:
            yield _at_low_rate(pending[:size], rate)[RATE:-RATE]
            pending = pending[size - 2 * rate :]
    padded = np.pad(pending, (0, -len(pending) % rate + rate))
    yield _at_low_rate(padded, rate)[RATE : len(pending) * RATE // rate]


def _at_low_rate(whole_seconds: Floats, rate: int) -> Floats:
    count = len(whole_seconds) // rate * RATE
    return np.fft.irfft(np.fft.rfft(whole_seconds, norm="forward"), count, norm="forward").astype(np.float32)
