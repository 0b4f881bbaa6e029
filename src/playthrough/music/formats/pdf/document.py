"""A PDF that a notation program made. Only its roadmap is read: it has no notes and no times."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NoReturn

from playthrough.errors import PlaythroughError
from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.document import Document, SystemPicture, Written
from playthrough.music.formats.pdf.signs import read_roadmap
from playthrough.music.formats.pdf.structure import read_layout
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Problem

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics


class Pdf(Document):
    """A PDF of engraved music."""

    has_notes = False
    holds_all_verses = False  # more may be printed below the music

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.layout, self.builder = read_layout(source), RoadmapBuilder()
        self.roadmaps = [read_roadmap(self.layout, self.builder)]

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.pdf.writing.links import linked
        from playthrough.music.formats.pdf.writing.unfolding import unfolded

        if orders[0] is None:
            return Written([self.source])
        return Written([(linked if style.links else unfolded)(self.source, self.layout, self.builder, orders[0])])

    def pictures(self) -> Iterable[SystemPicture]:
        from playthrough.music.formats.pdf.writing.images import system_pictures

        return system_pictures(self.source, self.layout)

    def proof(self, order: PlayOrder, problems: Sequence[Problem], lines: Sequence[str]) -> bytes:
        from playthrough.music.formats.pdf.writing.overlay import overlay
        from playthrough.music.formats.pdf.writing.proof import proof

        marked = overlay(self.layout, self.builder, order, problems)
        return proof(self.source, self.layout, marked, order.roadmap.title, lines)

    def timing(self, piece: int) -> NoReturn:
        raise _lacks("times")

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        from playthrough.music.formats.pdf.lyrics import read_lyrics

        lyrics = read_lyrics(self.layout)
        return [lyrics] if any(len(lines) > 1 for lines in lyrics.values()) else []

    def notes(self, piece: int) -> NoReturn:
        raise _lacks("notes")

    def parts(self, piece: int) -> NoReturn:
        raise _lacks("parts")


def _lacks(what: str) -> PlaythroughError:
    return PlaythroughError(
        f"a PDF has no {what} that can be read, only bars and signs; use the score it was made from"
    )


def read(data: bytes) -> Document:
    return Pdf(data)
