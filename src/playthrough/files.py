"""Reading within a size limit, decoding text, and writing atomically."""

import codecs
import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, TextIO

from playthrough.errors import PlaythroughError

StrPath = str | os.PathLike[str]
MEGABYTE = 1_000_000
_EXISTS = "the file exists; use the `overwrite` option to replace it"

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Encoding(NamedTuple):
    """How a text file was saved, so that a result can be saved the same way."""

    codec: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"

    def encode(self, text: str) -> bytes:
        return self.mark + text.replace("\n", self.newline).encode(self.codec, "replace")


def read_bytes(path: StrPath, limit: int) -> bytes:
    """The content of a file, or of standard input for `-`. An empty or oversized one is refused."""
    name = os.fspath(path)
    if name == "-":
        data = sys.stdin.buffer.read(limit + 1)
        size = len(data)
    else:
        with open(name, "rb") as stream:
            stated = os.fstat(stream.fileno()).st_size  # 0 for a pipe or a device
            data = b"" if stated > limit else stream.read(stated or limit + 1)
            size = max(stated, len(data))
    if size > limit:
        raise PlaythroughError(f"the file is larger than the limit of {limit / MEGABYTE:g} MB", file=name)
    if not data or data.isspace():
        raise PlaythroughError("the file is empty", file=name)
    return data


def decode(data: bytes) -> tuple[str, Encoding]:
    """Text with `\\n` line ends, from Unicode, Windows-1252 or Latin-1 with any line ends."""
    mark = next((mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    for codec in [_BYTE_ORDER_MARKS[mark]] if mark else _likely_codecs(data):
        with suppress(UnicodeDecodeError):
            text = data[len(mark) :].decode(codec)
            break
    else:
        raise PlaythroughError(f"the text is damaged: it is not valid {codec.upper()}")
    if "\0" in text:
        raise PlaythroughError("this is not a text file")
    newline = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
    return text.replace("\r\n", "\n").replace("\r", "\n"), Encoding(codec, mark, newline)


def _likely_codecs(data: bytes) -> list[str]:
    if data[1:4:2] == b"\0\0":
        return ["utf-16-le"]
    if data[0:3:2] == b"\0\0":
        return ["utf-16-be"]
    return ["utf-8", "cp1252", "latin-1"]


def guard_output(path: StrPath, *, overwrite: bool, inputs: Iterable[StrPath] = ()) -> str:
    """The path that a write to this name goes to, once it is known to lose nothing. `-` is a standard stream.

    Every write passes through here. It judges the file that would be written, however its name is spelled.
    """
    name = os.fspath(path)
    if name != "-" and os.path.basename(name) in ("", ".", ".."):
        raise IsADirectoryError(errno.EISDIR, "this is the name of a folder; give the name of a file", name)
    target = name if name == "-" or _is_device(name) else os.path.realpath(name)
    if (written := _identity(target, sys.stdout)) and written in (_identity(each, sys.stdin) for each in inputs):
        raise PlaythroughError("this file is an input; choose another name for the output", file=name)
    if name != "-" and os.path.isdir(target):
        raise IsADirectoryError(errno.EISDIR, "this is a folder; give the name of a file", name)
    if name != "-" and not overwrite and (os.path.lexists(target) or os.path.lexists(name)):
        raise FileExistsError(errno.EEXIST, _EXISTS, name)
    return target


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
        if _is_device(target):
            with open(target, "wb") as stream:
                stream.writelines(chunks)
        else:
            _write_by_draft(target, chunks, overwrite, durable)
    except FileExistsError:
        raise FileExistsError(errno.EEXIST, _EXISTS, name) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def _is_device(name: str) -> bool:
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


def _draft_stem(name: str) -> tuple[str, str]:
    folder, base = os.path.split(name)
    return folder, f".{base[-50:]}"


def _write_by_draft(name: str, chunks: Iterable[bytes], overwrite: bool, durable: bool) -> None:
    draft = f"{os.path.join(*_draft_stem(name))}.{os.urandom(6).hex()}.part"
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
