"""A piece as text that Verovio can read, with one bar drawn for each bar written."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, cast

from lxml import etree

from playthrough.files import decode
from playthrough.music.formats.abc.document import Book
from playthrough.music.formats.abc.engraving.mei import as_mei
from playthrough.music.formats.document import Document
from playthrough.music.formats.mei.structure import piece_roots
from playthrough.music.formats.mei.syntax import name_of, tag_like
from playthrough.music.formats.musescore.program import convert
from playthrough.music.formats.xml import Element, parse_xml


def _musicxml(document: Document, piece: int, bars: int | None) -> str:
    return _plain_musicxml(document.unzipped(), bars)


def _musescore(document: Document, piece: int, bars: int | None) -> str:
    return _plain_musicxml(_exported(document.source), bars)


@lru_cache(maxsize=1)
def _exported(source: bytes) -> bytes:
    """MuseScore's own MusicXML. It takes seconds, and a score is often engraved at several widths."""
    return convert(source, ".musicxml")


def _plain_musicxml(data: bytes, bars: int | None) -> str:
    root = parse_xml(data)
    for part in root.iterfind("part") if bars else ():
        del part[bars:]
    etree.strip_elements(root, "multiple-rest", with_tail=False)  # Verovio would draw its bars as one
    return etree.tostring(root, encoding="unicode")


def _mei(document: Document, piece: int, bars: int | None) -> str:
    root = parse_xml(document.unzipped())
    pieces = [each for each in piece_roots(root) if each.find(".//{*}measure") is not None]
    return _first_bars(root if len(pieces) == 1 else _alone(pieces[piece]), bars)


def _alone(piece: Element) -> Element:
    """A document of one piece out of several. Verovio draws no `<part>`, so that becomes a score."""
    root = piece.makeelement(tag_like(piece, "mei"), meiversion="5.0", nsmap=piece.nsmap)
    owner = next(piece.iterancestors("{*}mei"), root)
    root.extend(owner.findall("{*}meiHead"))
    parent = root
    if name_of(piece) != "music":
        piece.tag = tag_like(piece, "score")
        for name in ("music", "body", "mdiv"):
            parent = etree.SubElement(parent, tag_like(piece, name))
    parent.append(piece)
    return root


def _abc(document: Document, piece: int, bars: int | None) -> str:
    return _first_bars(as_mei(cast(Book, document).reading(piece)), bars)


def _first_bars(root: Element, bars: int | None) -> str:
    for measure in root.findall(".//{*}body//{*}measure")[bars:] if bars else ():
        measure.tag = "left-out"
    etree.strip_elements(root, "left-out")
    return etree.tostring(root, encoding="unicode")


def _kern(document: Document, piece: int, bars: int | None) -> str:
    lines = [line.rstrip() for line in decode(document.alone(piece))[0].split("\n") if line.strip()]
    barlines = [number for number, line in enumerate(lines) if line.startswith("=")]
    if bars and len(barlines) > bars:
        spines = lines[barlines[bars]].count("\t") + 1
        lines = [*lines[: barlines[bars] + 1], "\t".join(["*-"] * spines)]
    return "".join(f"{line}\n" for line in lines)


class Input(NamedTuple):
    """How one format is given to Verovio."""

    kind: str  # Verovio's name for the format
    text: Callable[[Document, int, int | None], str]  # of a piece, or of its first bars


INPUTS = {
    "musicxml": Input("musicxml", _musicxml),
    "musescore": Input("musicxml", _musescore),
    "mei": Input("mei", _mei),
    "kern": Input("humdrum", _kern),
    "abc": Input("mei", _abc),
}
