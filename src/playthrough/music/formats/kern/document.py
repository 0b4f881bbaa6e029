"""Humdrum kern. Files that are joined end to end make one file of several pieces."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.files import decode
from playthrough.music.formats.document import BarTime, Document, Written
from playthrough.music.formats.kern.signs import read_piece
from playthrough.music.formats.kern.spines import Spine
from playthrough.music.formats.kern.syntax import read_records
from playthrough.music.limits import refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics
    from playthrough.music.cuts.stand import Landmarks
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part


def read(data: bytes) -> Document:
    return KernDocument(data)


class KernDocument(Document):
    """A Humdrum file, which may hold several pieces."""

    shares_endings = False  # an ending is a section whose label ends in one digit

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        text, self._encoding = decode(source)
        found = read_records(text)
        self._pieces = [
            read_piece(records, f"piece {number}, line {records.line_number(records.opening)}" if found[1:2] else "")
            for number, records in enumerate(found, 1)
        ]
        self.roadmaps = [piece.roadmap for piece in self._pieces]
        self._lyrics: dict[tuple[int, bool], dict[Spine, Lyrics]] = {}

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.kern.writer import Writer

        texts: list[str] = []
        findings: list[tuple[int, Finding]] = []
        ids: dict[str, str] = {}
        size = 0
        for index, (piece, order) in enumerate(zip(self._pieces, orders, strict=True)):
            if order is None:
                texts.append(piece.records.as_written())
            else:
                writer = Writer(piece, order, style, self._staves(index, stacked=True) if style.verses == "own" else {})
                texts.append(writer.text())
                ids |= writer.ids
                findings += [(index, each) for each in writer.findings]
            size += len(texts[-1])
            refuse_large_result(size)
        return Written([self._encoding.encode("".join(texts))], ids, findings)

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.kern.timing import bar_times

        return bar_times(self._pieces[piece])

    def alone(self, piece: int) -> bytes:
        return self._encoding.encode(self._pieces[piece].records.as_written())

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.kern.parts import read_ensemble

        return read_ensemble(self._pieces[piece].records).parts

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        return list(self._staves(piece, stacked=stacked).values())

    def landmarks(self, piece: int) -> "Landmarks":
        from playthrough.music.formats.kern.stand import read_landmarks

        return read_landmarks(self._pieces[piece])

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.kern.notes import read_notes

        return read_notes(self._pieces[piece])

    def _staves(self, piece: int, *, stacked: bool) -> dict[Spine, "Lyrics"]:
        from playthrough.music.formats.kern.lyrics import read_lyrics

        if (piece, stacked) not in self._lyrics:
            self._lyrics[piece, stacked] = read_lyrics(self._pieces[piece], stacked=stacked)
        return self._lyrics[piece, stacked]
