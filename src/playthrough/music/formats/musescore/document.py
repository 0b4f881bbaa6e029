"""MuseScore 2, 3 and 4 files, plain or zipped."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.document import BarTime, Document, Written
from playthrough.music.formats.musescore.signs import Signs, bar_labels, read_roadmap
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child
from playthrough.music.formats.registry import MUSESCORE, is_zip
from playthrough.music.formats.xml import Element, parse_xml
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
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.archive, self.name, self.plain = None, "score.mscx", source
        if is_zip(source):
            from playthrough.music.formats.archive import Archive

            self.archive = Archive(source)
            self.name = self.archive.score_name(MUSESCORE)
            self.plain = self.archive.read(self.name)
        # The indentation must stay: after some tags, such as <StemDirection>, MuseScore skips whatever comes next.
        self.root = parse_xml(self.plain)
        self.signs, self.builder = Signs(_sheet(self.root)), RoadmapBuilder()
        labels = bar_labels(self.signs.sheet)
        positions: Sequence[int] = range(1, len(labels) + 1)
        self.splitter = None
        if self.signs.inner_repeat_barlines():
            from playthrough.music.formats.musescore.splitting import Splitter

            self.splitter = Splitter(self.signs)
            self.splitter.apply(self.root)
            self.signs, positions = Signs(_sheet(self.root)), self.splitter.positions
        self.roadmaps = [read_roadmap(self.signs, self.builder, labels, positions)]

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.musescore.writer import write

        return Written([self.plain]) if orders[0] is None else write(self, orders[0], style)

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.musescore.timing import bar_times

        return bar_times(self.signs.clock)

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.musescore.parts import read_instruments

        return read_instruments(self.signs.sheet)

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        from playthrough.music.formats.musescore.lyrics import read_lyrics

        return list(read_lyrics(self.signs.sheet, stacked=stacked).values())

    def landmarks(self, piece: int) -> "Landmarks":
        from playthrough.music.formats.musescore.stand import read_landmarks

        return read_landmarks(self.signs.sheet)

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.musescore.notes import read_notes

        return read_notes(self.signs.clock)

    def unzipped(self) -> bytes:
        return self.plain

    def left_in_archive(self) -> str:
        names = self.archive.names if self.archive else []
        signs = {"style": ".mss", "parts": "Excerpts/", "pictures": "Pictures/"}
        return " and ".join(what for what, sign in signs.items() if any(sign in name for name in names))

    def zipped(self, written: Written) -> bytes:
        from playthrough.music.formats.musescore.archive import repack

        return repack(self.archive, self.name, written)


def _sheet(root: Element) -> Sheet:
    if root.tag != "museScore":
        raise PlaythroughError(f"this is no MuseScore file: it starts with <{root.tag!s}>, not <museScore>")
    stated = root.get("version", "").strip()
    major, _, minor = stated.partition(".")
    if major not in ("2", "3", "4") or not (minor or "0").isdecimal():
        advice = "save it again with MuseScore 2, 3 or 4"
        raise PlaythroughError(f"the file's version is '{stated[:20]}', which cannot be read; {advice}")
    if (score := child(root, "Score")) is None:
        raise PlaythroughError("the file holds no <Score>")
    return Sheet(score, float(stated))
