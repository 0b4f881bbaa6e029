"""MuseScore 2, 3 and 4 files, plain or zipped."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.music.formats.document import BarTime, Document, Written
from playthrough.music.formats.musescore.source import Source
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics
    from playthrough.music.cuts.stand import Landmarks
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part


def read(data: bytes) -> Document:
    return MuseScoreFile(data)


class MuseScoreFile(Document):
    """A MuseScore file, which holds one piece."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._file = Source(source)
        self.roadmaps = [self._file.roadmap]

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.musescore.writer import write

        return Written([self._file.plain]) if orders[0] is None else write(self._file, orders[0], style)

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.musescore.timing import bar_times

        return bar_times(self._file.signs.clock)

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.musescore.parts import read_instruments

        return read_instruments(self._file.signs.sheet)

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        from playthrough.music.formats.musescore.lyrics import read_lyrics

        return list(read_lyrics(self._file.signs.sheet, stacked=stacked).values())

    def landmarks(self, piece: int) -> "Landmarks":
        from playthrough.music.formats.musescore.stand import read_landmarks

        return read_landmarks(self._file.signs.sheet)

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.musescore.notes import read_notes

        return read_notes(self._file.signs.clock)

    def unzipped(self) -> bytes:
        return self._file.plain

    def left_in_archive(self) -> str:
        if not (names := self._file.members):
            return ""
        signs = {"style": ".mss", "parts": "Excerpts/", "pictures": "Pictures/"}
        return " and ".join(what for what, sign in signs.items() if any(sign in name for name in names))

    def zipped(self, written: Written) -> bytes:
        from playthrough.music.formats.musescore.archive import repack

        return repack(self._file.archive, self._file.name, written)
