"""Reading within a size limit, decoding text, and writing atomically."""

import codecs
import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from playthrough.errors import PlaythroughError

StrPath = str | os.PathLike[str]
MEGABYTE = 1_000_000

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


def write_atomically(path: StrPath, content: bytes | Iterable[bytes], *, overwrite: bool = False) -> None:
    """Write a whole file or none of it; `-` is standard output."""
    name = os.fspath(path)
    chunks = [content] if isinstance(content, bytes) else content
    if name == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    if not overwrite:
        refuse_existing(name)
    try:
        if os.path.exists(name) and not os.path.isfile(name):  # a device or pipe must not be renamed over
            with open(name, "wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(os.path.realpath(name), chunks)
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def refuse_existing(name: str) -> None:
    if os.path.lexists(name):
        raise FileExistsError(errno.EEXIST, "the file exists; use --force to replace it", name)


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


def _replace(name: str, chunks: Iterable[bytes]) -> None:
    draft = f"{os.path.join(*_draft_stem(name))}.{os.urandom(6).hex()}.part"
    try:
        with open(draft, "xb", buffering=1 << 16) as stream:
            stream.writelines(chunks)
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(name).st_mode)
        os.replace(draft, name)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
