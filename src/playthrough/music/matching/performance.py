"""A performance from a file, bytes or a stream. Its content decides whether it is MIDI or sound."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, cast

from playthrough.errors import PlaythroughError, located
from playthrough.files import MEGABYTE, Readable, name_of, read_bytes
from playthrough.music.matching.follower import Report
from playthrough.music.matching.midi.reading import HEAD_BYTES, MAX_MIDI_BYTES, Performance, is_midi, read_performance

if TYPE_CHECKING:
    from playthrough.music.matching.audio.features import Features

MAX_PIPED_BYTES = 1_000 * MEGABYTE
_DECODING_SHARE = 0.6


def read(source: Readable, report: Report) -> "Performance | Features":
    """The notes of a MIDI file, or the features of a recording."""
    name = name_of(source)
    with located(file=name), _seekable(source) as stream:
        head = stream.read(HEAD_BYTES)
        if isinstance(head, str):
            raise TypeError("the stream gives text; open it in binary mode")
        if not head:
            raise PlaythroughError("the file is empty")
        stream.seek(0)
        if is_midi(head):
            return read_performance(read_bytes(stream, MAX_MIDI_BYTES, name=name))
        from playthrough.music.matching.audio.decoding import decode
        from playthrough.music.matching.audio.features import make_features

        samples = decode(stream, part_of(report, 0, _DECODING_SHARE))
        return make_features(samples, part_of(report, _DECODING_SHARE, 1))


def part_of(report: Report, start: float, stop: float) -> Report:
    """The report for a stage that runs from one share of the work to another."""
    return lambda share: report(start + share * (stop - start))


@contextmanager
def _seekable(source: Readable) -> Iterator[BinaryIO]:
    """The content from its start. A decoder must seek, so what comes through a pipe is read into memory."""
    if isinstance(source, bytes | bytearray | memoryview):
        yield io.BytesIO(source)
    elif isinstance(source, str | os.PathLike) and os.fspath(source) != "-":
        with open(source, "rb") as file:
            yield cast(BinaryIO, file.raw) if file.seekable() else io.BytesIO(read_bytes(file, MAX_PIPED_BYTES))
    elif isinstance(source, io.IOBase) and source.seekable() and source.tell() == 0:
        yield cast(BinaryIO, source)
    else:
        yield io.BytesIO(read_bytes(source, MAX_PIPED_BYTES))
