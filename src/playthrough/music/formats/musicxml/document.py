"""MusicXML 1.0 to 4.0: partwise or timewise, plain or zipped."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.document import BarTime, Document, Onset, Written
from playthrough.music.formats.musicxml.signs import read_signs
from playthrough.music.formats.musicxml.structure import read_parts
from playthrough.music.formats.registry import MUSICXML, is_zip
from playthrough.music.formats.xml import DECLARATION, parse_xml
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder

if TYPE_CHECKING:
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part

_MIMETYPE = b"application/vnd.recordare.musicxml"
_CONTAINER = b'<container><rootfiles><rootfile full-path="score.musicxml"/></rootfiles></container>\n'


class MusicXml(Document):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.score = read_parts(parse_xml(self.unzipped(), indentation=False))
        self.builder = RoadmapBuilder()
        self.signed = read_signs(self.score, self.builder)
        self.roadmaps = [self.builder.build(self.score.labels, positions=self.score.positions, title=self.score.title)]

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.musicxml.writer import write

        return (
            write(self.score, self.builder, self.signed, orders[0], style) if orders[0] else Written([self.unzipped()])
        )

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.musicxml.timing import bar_times

        return bar_times(self.score)

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.musicxml.parts import read_instruments

        return read_instruments(self.score)

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.musicxml.notes import read_notes

        return read_notes(self.score)

    def onsets(self, piece: int) -> Sequence[Sequence[Onset]]:
        from playthrough.music.formats.musicxml.timing import onsets

        return onsets(self.score)

    def unzipped(self) -> bytes:
        if not is_zip(self.source):
            return self.source
        from playthrough.music.formats.archive import Archive

        archive = Archive(self.source)
        return archive.read(archive.score_name(MUSICXML.suffixes))

    def zipped(self, written: Written) -> bytes:
        from playthrough.archive import pack
        from playthrough.music.formats.archive import CONTAINER, Archive

        members: dict[str, Sequence[bytes]] = {"mimetype": [_MIMETYPE]}
        if not is_zip(self.source):
            return pack((members | {CONTAINER: [DECLARATION, _CONTAINER], "score.musicxml": written.chunks}).items())
        archive = Archive(self.source)
        score = archive.score_name(MUSICXML.suffixes)
        members |= {name: written.chunks if name == score else [archive.read(name)] for name in archive.names}
        return pack(members.items())


def read(data: bytes) -> Document:
    return MusicXml(data)
