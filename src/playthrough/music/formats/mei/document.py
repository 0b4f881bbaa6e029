"""MEI 4 and 5."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from playthrough.errors import PlaythroughError, located
from playthrough.music.formats.document import BarTime, Document, Written
from playthrough.music.formats.mei.signs import REPEATS, Piece, read_piece
from playthrough.music.formats.mei.structure import Layout, piece_roots
from playthrough.music.formats.mei.syntax import ID, name_of
from playthrough.music.formats.xml import Element, parse_xml
from playthrough.music.options import Style
from playthrough.music.order import PlayOrder

if TYPE_CHECKING:
    from playthrough.music.cuts.lyrics import Lyrics
    from playthrough.music.cuts.stand import Landmarks
    from playthrough.music.formats.notes import Notes
    from playthrough.music.formats.parts import Part


def read(data: bytes) -> Document:
    return MeiDocument(data)


class MeiDocument(Document):
    """An MEI file."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._root = parse_xml(source)
        if name_of(self._root) not in ("mei", "meiCorpus", "music"):
            raise PlaythroughError(f"this is no MEI score: its root element is <{name_of(self._root)}>, not <mei>")
        if re.search(rb"""startid=["'][^#]""", source):
            _complete_pointers(self._root)
        layouts = [layout for layout in map(Layout, piece_roots(self._root)) if layout.bars]
        if not layouts:
            raise PlaythroughError("the score has no bars: there is no <measure> in a <score> or <part> of its body")
        self._pieces = [
            _read(layout, _place(layout.root, number) if len(layouts) > 1 else "")
            for number, layout in enumerate(layouts, 1)
        ]
        self.roadmaps = [piece.roadmap for piece in self._pieces]

    def write(self, orders: Sequence[PlayOrder | None], style: Style) -> Written:
        from playthrough.music.formats.mei.writer import write

        return write(self._root, self._pieces, orders, style)

    def timing(self, piece: int) -> Sequence[BarTime]:
        from playthrough.music.formats.mei.timing import bar_times

        return bar_times(self._pieces[piece].layout)

    def parts(self, piece: int) -> Sequence["Part"]:
        from playthrough.music.formats.mei.parts import read_ensemble

        return read_ensemble(self._pieces[piece].layout).parts

    def lyrics(self, piece: int, *, stacked: bool) -> Sequence["Lyrics"]:
        from playthrough.music.formats.mei.lyrics import read_lyrics

        return read_lyrics(self._pieces[piece].layout, stacked=stacked)

    def landmarks(self, piece: int) -> "Landmarks":
        from playthrough.music.formats.mei.stand import read_landmarks

        return read_landmarks(self._pieces[piece].layout)

    def notes(self, piece: int) -> "Notes":
        from playthrough.music.formats.mei.notes import read_notes

        return read_notes(self._pieces[piece].layout)


def _complete_pointers(root: Element) -> None:
    """Some files leave the # out, and renderers bear with that."""
    names = {each.get(ID) for each in root.iter("*")} - {None}
    for element in root.iter("*"):
        for attribute in ("startid", "endid"):
            if (name := element.get(attribute)) in names:
                element.set(attribute, f"#{name}")


def _read(layout: Layout, place: str) -> Piece:
    positions: Sequence[int] = range(1, len(layout.bars) + 1)
    with located(place=place or None):
        if any(each.get("form") in REPEATS for _, each in layout.inside["barlines"]):
            from playthrough.music.formats.mei.splitting import split_at_repeats

            positions = split_at_repeats(layout)
            layout = Layout(layout.root)
        return read_piece(layout, positions, place)


def _place(root: Element, number: int) -> str:
    return f"piece {number}, line {root.sourceline}"
