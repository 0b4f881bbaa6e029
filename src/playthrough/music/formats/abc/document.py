"""ABC 2.1: a book of tunes, each a piece of its own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.errors import PlaythroughError
from playthrough.files import MEGABYTE, decode
from playthrough.music.formats.abc.book import Entry, declared_charset, entries, fields_of
from playthrough.music.formats.abc.scanner import scan
from playthrough.music.formats.abc.signs import Reading, read_signs
from playthrough.music.formats.document import BarTime, Document, Written
from playthrough.music.limits import refuse_large_result
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics
    from playthrough.music.cuts.stand import Landmarks
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part

_LARGEST_KEPT = 2 * MEGABYTE  # beyond this, bars are scanned again when needed: they take far more room than text


def read(data: bytes) -> Document:
    return Book(data)


class Book(Document):
    """An ABC file, whose pieces are its tunes."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._text, self._encoding = decode(source, declared_charset(source))
        self._entries = list(entries(self._text))
        if not self._entries:
            raise PlaythroughError("there is no tune; an ABC tune begins with X: and its music follows K:")
        self._kept: dict[int, Reading] = {}
        self.roadmaps = [self._roadmap(entry) for entry in self._entries]
        if not any(len(each) or each.findings for each in self.roadmaps):
            raise PlaythroughError("there are no bars; the music must follow the K: line", place=self._entries[0].place)

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.abc.writer import Writer, size_bound

        texts: list[str] = []
        findings: list[tuple[int, Finding]] = []
        copied = size = 0
        for piece, (entry, order) in enumerate(zip(self._entries, orders, strict=True)):
            if order and order.bars:
                reading = self.reading(piece)
                refuse_large_result(size + size_bound(reading, order))
                writer = Writer(reading, order, style)
                texts += [self._text[copied : entry.start], writer.text()]
                findings += [(piece, each) for each in writer.findings]
                copied, size = entry.stop, size + len(texts[-1])
        return Written([self._encoding.encode("".join([*texts, self._text[copied:]]))], findings=findings)

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.abc.timing import bar_times

        return bar_times(self.reading(piece).tune) if len(self.roadmaps[piece]) else []

    def titles(self, piece: int) -> Sequence[str]:
        fields = fields_of(self._entries[piece].header)
        others = [value for name, value in fields if name == "T"][1:]
        return [self.roadmaps[piece].title, *(f"X:{value}" for name, value in fields if name == "X"), *others]

    def alone(self, piece: int) -> bytes:
        entry = self._entries[piece]
        return self._encoding.encode(self._text[: self._entries[0].start] + self._text[entry.start : entry.stop])

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.abc.parts import read_instruments

        return read_instruments(self.reading(piece).tune)

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        if "w:" not in self._entries[piece].body or not len(self.roadmaps[piece]):
            return []
        from playthrough.music.formats.abc.verses import read_lyrics

        return read_lyrics(self.reading(piece).tune, stacked=stacked)

    def landmarks(self, piece: int) -> "Landmarks":
        from playthrough.music.formats.abc.stand import read_landmarks

        return read_landmarks(self.reading(piece).tune)

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.abc.notes import read_notes

        return read_notes(self.reading(piece).tune)

    def _roadmap(self, entry: Entry) -> Roadmap:
        try:
            reading = read_signs(scan(entry))
        except PlaythroughError as error:
            title = next((value for name, value in fields_of(entry.header) if name == "T"), "")
            return Roadmap((), (), (), (), [Finding("unreadable", 0, error.cause)], title, entry.place)
        if entry.stop <= _LARGEST_KEPT and (reading.roadmap.marks or len(self._entries) == 1):  # else it is only copied
            self._kept[entry.number - 1] = reading
        return reading.roadmap

    def reading(self, piece: int) -> Reading:
        return self._kept.get(piece) or read_signs(scan(self._entries[piece]))
