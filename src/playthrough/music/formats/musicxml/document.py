"""MusicXML 1.0 to 4.0: partwise or timewise, plain or zipped."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.document import BarTime, Document, Written
from playthrough.music.formats.musicxml.signs import read_roadmap
from playthrough.music.formats.musicxml.structure import read_parts
from playthrough.music.formats.registry import MUSICXML, is_zip
from playthrough.music.formats.xml import parse_xml
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics
    from playthrough.music.cuts.stand import Landmarks
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part


class MusicXml(Document):
    """A MusicXML file, plain or zipped, which holds one piece."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.score = read_parts(parse_xml(self.unzipped(), indentation=False))
        self.builder = RoadmapBuilder()
        roadmap, self.signed = read_roadmap(self.score, self.builder)
        self.roadmaps = [roadmap]

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.musicxml.writer import write

        if orders[0] is None:
            return Written([self.unzipped()])
        written = write(self.score, self.builder, self.signed, orders[0], style)
        if not self._links_parts():
            return written
        from playthrough.music.formats.musicxml.archive import with_linked_parts

        return with_linked_parts(written, self.source, self.score, orders[0], style)

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.musicxml.timing import bar_times

        return bar_times(self.score)

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.musicxml.parts import read_instruments

        return read_instruments(self.score)

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        from playthrough.music.formats.musicxml.lyrics import read_lyrics

        return [lyrics for part in self.score.parts if (lyrics := read_lyrics(part, stacked=stacked))]

    def landmarks(self, piece: int) -> "Landmarks":
        from playthrough.music.formats.musicxml.stand import read_landmarks

        return read_landmarks(self.score)

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.musicxml.notes import read_notes

        return read_notes(self.score)

    def unzipped(self) -> bytes:
        if not is_zip(self.source):
            return self.source
        from playthrough.music.formats.archive import Archive

        archive = Archive(self.source)
        return archive.read(archive.score_name(MUSICXML))

    def left_in_archive(self) -> str:
        return "linked parts" if self._links_parts() else ""

    def zipped(self, written: Written) -> bytes:
        from playthrough.music.formats.musicxml.archive import repack

        return repack(self.source, written)

    def _links_parts(self) -> bool:
        return is_zip(self.source) and self.score.root.find("part-list/score-part/part-link") is not None


def read(data: bytes) -> Document:
    return MusicXml(data)
