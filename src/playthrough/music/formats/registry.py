"""The file formats, and how to tell them apart. An adapter is imported only when a file needs it."""

import os
import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from playthrough.errors import PlaythroughError

if TYPE_CHECKING:
    from playthrough.music.formats.document import Document


class Format(NamedTuple):
    """A format of scores, and how a file of it is known."""

    name: str  # also the name of its adapter
    title: str
    suffixes: tuple[str, ...]
    signature: str  # a pattern near the start of the text
    zipped: str | None = None

    @property
    def all_suffixes(self) -> tuple[str, ...]:
        return (*self.suffixes, self.zipped) if self.zipped else self.suffixes

    def recognises(self, data: bytes) -> bool:
        """Whether the content shows this format. A zip file that is not MuseScore's is taken for MusicXML."""
        if is_zip(data):
            return self is (MUSESCORE if b".mscx" in data[-_HEAD_BYTES:] else MUSICXML)
        return re.search(self.signature, head_of(data)) is not None

    def read(self, data: bytes) -> "Document":
        document: Document = import_module(f"{__package__}.{self.name}.document").read(data)
        return document


MUSICXML = Format("musicxml", "MusicXML", (".musicxml", ".xml"), r"<score-(part|time)wise\b", ".mxl")
MUSESCORE = Format("musescore", "MuseScore", (".mscx",), r"<museScore\b", ".mscz")
PDF = Format("pdf", "PDF", (".pdf",), r"\A[^<]{0,1024}%PDF-\d\.\d")
FORMATS = (
    MUSICXML,
    MUSESCORE,
    Format("mei", "MEI", (".mei", ".xml"), r"<(\w+:)?(mei(Corpus)?\b|music\s[^>]*music-encoding)"),
    Format("kern", "Humdrum kern", (".krn", ".kern"), r"(^|[\r\n\t])\*\*kern\b"),
    Format("abc", "ABC", (".abc",), r"(^|[\r\n])(X:[ \t]*\d|%abc)"),
    PDF,
)
# What a folder gives unasked. Beside notation files, a PDF is most often only a print of one.
SUFFIXES = frozenset(suffix for each in FORMATS if each is not PDF for suffix in each.all_suffixes)
MIDI_SUFFIXES = (".mid", ".midi")
_HEAD_BYTES = 65_536


def suffix_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6"))


def head_of(data: bytes) -> str:
    """The start of a file, to look for a signature in. Without zero bytes and its mark, any Unicode shows as ASCII."""
    return data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").decode("latin-1")


def detect(data: bytes, name: str) -> Format:
    """The format that the suffix names, unless the content shows another."""
    suffix = suffix_of(name)
    named = [each for each in FORMATS if suffix in each.all_suffixes]
    if is_zip(data) and suffix == MUSESCORE.zipped:
        return MUSESCORE
    found = next((each for each in (*named, PDF, *FORMATS) if each.recognises(data)), None)  # a PDF may hold its source
    if found or named:
        return found or named[0]
    titles = [each.title for each in FORMATS]
    raise PlaythroughError(f"this is no score in {', '.join(titles[:-1])} or {titles[-1]}")
