"""Reading within a size limit, decoding text, and writing atomically."""

import codecs
import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import BinaryIO, NamedTuple, TextIO

from playthrough.errors import PlaythroughError

StrPath = str | os.PathLike[str]
Readable = StrPath | bytes | BinaryIO
MEGABYTE = 1_000_000
_EXISTS = "the file exists; use the `overwrite` option to replace it"

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}
_RANKS = {"utf_8": 0, "cp1252": 1, "latin_1": 2, "utf_16_le": 3, "utf_16_be": 3}
_open_drafts: set[str] = set()


class Encoding(NamedTuple):
    """How a text file was saved, so that a result can be saved the same way."""

    codec: str = "utf_8"
    mark: bytes = b""
    newline: str = "\n"

    def encode(self, text: str) -> bytes:
        return self.mark + text.replace("\n", self.newline).encode(self.codec, "replace")


def name_of(source: Readable) -> str:
    """What messages call an input: its path, a stream's own name, or `<bytes>`."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "<bytes>"


def read_bytes(source: Readable, limit: int, *, name: str | None = None) -> bytes:
    """The content of a file, a binary stream, or standard input for `-`. An empty or oversized one is refused."""
    if isinstance(source, bytes | bytearray | memoryview):
        data: bytes | None = bytes(source)
    elif not isinstance(source, str | os.PathLike):
        data = source.read(limit + 1)
    elif os.fspath(source) == "-":
        data = sys.stdin.buffer.read(limit + 1)
    else:
        data = _read_file(source, limit)
    name = name or name_of(source)
    if isinstance(data, str):
        raise TypeError("the stream gives text; open it in binary mode")
    if data is None or len(data) > limit:
        raise PlaythroughError(f"the file is larger than the limit of {limit / MEGABYTE:g} MB", file=name)
    if not data or data.isspace():
        raise PlaythroughError("the file is empty", file=name)
    return data


def _read_file(path: StrPath, limit: int) -> bytes | None:
    """None for a file that is known to be too large without reading it."""
    with open(path, "rb") as stream:
        stated = os.fstat(stream.fileno()).st_size  # 0 for a pipe or a device
        return None if stated > limit else stream.read(stated or limit + 1)


def decode(data: bytes, declared: str | None = None) -> tuple[str, Encoding]:
    """Text with `\\n` line ends, and how it was saved. A byte-order mark, or else a declared encoding, is obeyed."""
    from charset_normalizer import from_bytes

    mark = next((mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    declared = _BYTE_ORDER_MARKS.get(mark, declared)
    # Notation is no prose, so no reading is dropped for looking like a mess, and the manual's order ranks them.
    # Each is still decoded in full; only the sample that is judged for language is short.
    encodings = [declared] if declared else list(_RANKS)
    readings = from_bytes(
        data, cp_isolation=encodings, threshold=inf, steps=1, chunk_size=16, preemptive_behaviour=False
    )
    for reading in sorted(readings, key=lambda each: _RANKS.get(each.encoding, 0)):
        text = str(reading)
        garbled = text.count("\n") * 2 < data.count(b"\n") and not declared  # as any bytes are, taken for UTF-16
        if "\0" not in text and not garbled:
            newline = "\n"
            if "\r" in text:
                newline = "\r\n" if "\r\n" in text else "\r"
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            joined = text.lstrip("\ufeff").replace("\n\ufeff", "\n")  # each of two joined files brings its mark
            return joined, Encoding(reading.encoding, mark, newline)
    if declared and not readings:
        raise PlaythroughError(f"the text is damaged: it is not valid {declared.upper().replace('_', '-')}")
    raise PlaythroughError("this is not a text file")


def guard_output(path: StrPath, *, overwrite: bool, inputs: Iterable[StrPath] = ()) -> str:
    """The path that a write to this name goes to, once it is known to lose nothing. `-` is a standard stream.

    Every write passes through here. It judges the file that would be written, however its name is spelled.
    """
    name = os.fspath(path)
    if name == "-":
        _refuse_an_input(name, name, inputs)
        return name
    if os.path.basename(name) in ("", ".", ".."):
        raise IsADirectoryError(errno.EISDIR, "this is the name of a folder; give the name of a file", name)
    if os.pardir not in name and not os.path.lexists(name):  # `missing/../song` may yet lead to a file
        return os.path.abspath(name)
    target = name if is_device(name) else os.path.realpath(name)
    _refuse_an_input(name, target, inputs)
    if os.path.isdir(target):
        raise IsADirectoryError(errno.EISDIR, "this is a folder; give the name of a file", name)
    if not overwrite and (os.path.lexists(target) or os.path.lexists(name)):
        raise FileExistsError(errno.EEXIST, _EXISTS, name)
    return target


def _refuse_an_input(name: str, target: str, inputs: Iterable[StrPath]) -> None:
    written = _identity(target, sys.stdout) if inputs else None
    if written and written in (_identity(each, sys.stdin) for each in inputs):
        raise PlaythroughError("this file is an input; choose another name for the output", file=name)


def write_atomically(
    path: StrPath, content: bytes | Iterable[bytes], *, overwrite: bool = False, durable: bool = False
) -> None:
    """Write a whole file or none of it; `-` is standard output. A `durable` file is on the disk when this returns."""
    name = os.fspath(path)
    chunks = [content] if isinstance(content, bytes) else content
    target = guard_output(name, overwrite=overwrite)
    if name == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    try:
        if is_device(target):
            with open(target, "wb") as stream:
                stream.writelines(chunks)
        else:
            _write_by_draft(target, chunks, overwrite, durable)
    except FileExistsError:
        raise FileExistsError(errno.EEXIST, _EXISTS, name) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def is_device(name: str) -> bool:
    """Whether this is a device or a pipe, which must be written into and not renamed over."""
    return os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)


def _identity(path: StrPath, standard: TextIO) -> tuple[int, int] | None:
    """What all names of one plain file share; `-` is the file behind the standard stream."""
    try:
        status = os.fstat(standard.fileno()) if os.fspath(path) == "-" else os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def remove_drafts(outputs: Iterable[str]) -> None:
    """Clear away what a process that was killed had half written towards these files."""
    stems: dict[str, set[str]] = {}
    for folder, stem in map(_draft_stem, map(os.path.realpath, outputs)):
        stems.setdefault(folder, set()).add(stem)
    for folder, wanted in stems.items():
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith(".part") and name.rsplit(".", 2)[0] in wanted:
                    os.unlink(os.path.join(folder, name))


def remove_own_drafts() -> None:
    """Clear away what this process has half written, before it ends at once."""
    for draft in list(_open_drafts):
        with suppress(OSError):
            os.unlink(draft)


def _draft_stem(name: str) -> tuple[str, str]:
    folder, base = os.path.split(name)
    return folder, f".{base[-50:]}"


def _write_by_draft(name: str, chunks: Iterable[bytes], overwrite: bool, durable: bool) -> None:
    draft = f"{os.path.join(*_draft_stem(name))}.{os.urandom(6).hex()}.part"
    _open_drafts.add(draft)
    try:
        with open(draft, "xb", buffering=1 << 16) as stream:
            stream.writelines(chunks)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if overwrite:
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(name).st_mode)
            os.replace(draft, name)
        else:
            _take_free_name(draft, name)
    finally:
        with suppress(OSError):
            os.unlink(draft)
        _open_drafts.discard(draft)
    if durable:
        _flush_folder(os.path.dirname(name))


def _take_free_name(draft: str, name: str) -> None:
    """Give the draft its name. Unlike renaming, this fails if a file has appeared there since the guard looked."""
    try:
        os.link(draft, name)
    except FileExistsError:
        raise
    except OSError:  # a memory stick has no links, so the name is claimed first
        open(name, "xb").close()
        os.replace(draft, name)


def _flush_folder(folder: str) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
