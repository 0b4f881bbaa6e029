"""Pages for the music stand, and the paper that they fit."""

import os
from dataclasses import dataclass
from io import BytesIO

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath, write_atomically
from playthrough.music.formats.registry import PDF, suffix_of
from playthrough.music.options import Paper
from playthrough.music.problems import Problem

PAPER_SIZES: dict[Paper, tuple[float, float]] = {"a4": (210, 297), "letter": (215.9, 279.4)}  # millimetres


@dataclass(frozen=True, slots=True, repr=False)
class Printed:
    """Made by `Score.print`. `bytes()` gives the PDF. `problems` holds the warnings, and a book's bad tunes."""

    _pdf: bytes
    problems: tuple[Problem, ...]
    written_bars: int
    played_bars: int

    def __repr__(self) -> str:
        return f"<Printed, {self.pages} {'page' if self.pages == 1 else 'pages'}>"

    def __bytes__(self) -> bytes:
        return self._pdf

    @property
    def pages(self) -> int:
        from pypdf import PdfReader

        return len(PdfReader(BytesIO(self._pdf)).pages)

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the PDF atomically; `-` is standard output."""
        name = os.fspath(path)
        if suffix_of(name) not in ("", *PDF.suffixes):
            raise PlaythroughError("printed pages are saved as a PDF; end the name in .pdf", file=name)
        write_atomically(path, self._pdf, overwrite=overwrite)
