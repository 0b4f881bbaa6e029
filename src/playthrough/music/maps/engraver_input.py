"""A piece as text that Verovio can read, with one bar drawn for each bar written."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from playthrough.files import decode
from playthrough.music.formats.abc.book import Entry, entries, fields_of, uncommented
from playthrough.music.formats.document import Document
from playthrough.music.formats.musescore.program import convert
from playthrough.music.formats.xml import parse_xml

_VOICE = re.compile(r"(?m)^V:[ \t]*(\S+).*|\[V:[ \t]*([^\s\]]+)[^\]\n]*\]")
# What Verovio's reader of ABC stumbles over, and the same in a plainer spelling.
_RESPELLINGS = {
    r"(?<![|:])::(?![|:])": ":|:",
    r"\| *\[(?=\d)": "|",
}
_JOINED = {
    r"(?m)^([KML]):(.*)": r"[\1:\2]",
    r"(?m)^[A-Za-z+]:.*|\[[^KML\W\d]:[^\]\n]*\]|\\$": "",
    r"\s+": " ",
    r"\| ((?:\[[KML]:[^\]]*\] ?)*)\|(?![|\]:])": r"|\1",
    r"(?<![|:\s])(?<!\|\]) ?$": "|",
}


def _musicxml(document: Document, piece: int, bars: int | None) -> Iterator[str]:
    yield _plain_musicxml(document.unzipped(), bars)


def _musescore(document: Document, piece: int, bars: int | None) -> Iterator[str]:
    yield _plain_musicxml(_exported(document.source), bars)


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


def _mei(document: Document, piece: int, bars: int | None) -> Iterator[str]:
    root = parse_xml(document.unzipped())
    if bars:
        for measure in root.findall(".//{*}body//{*}measure")[bars:]:
            measure.tag = "left-out"
        etree.strip_elements(root, "left-out")
    yield etree.tostring(root, encoding="unicode")


def _kern(document: Document, piece: int, bars: int | None) -> Iterator[str]:
    lines = [line.rstrip() for line in decode(document.source)[0].split("\n") if line.strip()]
    barlines = [number for number, line in enumerate(lines) if line.startswith("=")]
    if bars and len(barlines) > bars:
        spines = lines[barlines[bars]].count("\t") + 1
        lines = [*lines[: barlines[bars] + 1], "\t".join(["*-"] * spines)]
    yield "".join(f"{line}\n" for line in lines)


def _abc(document: Document, piece: int, bars: int | None) -> Iterator[str]:
    """The whole tune as it is written; then its first voice alone, with its lines joined and without words."""
    tune = list(entries(decode(document.source)[0]))[piece]
    fields = dict([*tune.defaults, *fields_of(tune.header)])
    header = "X:1\n" + "".join(f"{name}:{fields[name]}\n" for name in "MLK" if name in fields)
    if not _VOICE.search(tune.body):
        yield header + _respelled(tune.body, _RESPELLINGS)
    yield header + _respelled(_first_voice(tune), _JOINED | _RESPELLINGS)


def _respelled(music: str, respellings: dict[str, str]) -> str:
    for pattern, plainer in respellings.items():
        music = re.sub(pattern, plainer, music)
    return music.strip() + "\n"


def _first_voice(tune: Entry) -> str:
    body = "\n".join(map(uncommented, tune.body.split("\n")))
    opening, *parts = _VOICE.split(body)
    voices = [(parts[index] or parts[index + 1], parts[index + 2]) for index in range(0, len(parts), 3)]
    return "\n".join([opening, *(music for name, music in voices if name == voices[0][0])])


class Input(NamedTuple):
    kind: str  # Verovio's name for the format
    texts: Callable[[Document, int, int | None], Iterator[str]]  # of a piece's first bars; the most faithful first
    caveat: str = ""


INPUTS = {
    "musicxml": Input("musicxml", _musicxml),
    "musescore": Input("musicxml", _musescore),
    "mei": Input("mei", _mei),
    "kern": Input("humdrum", _kern),
    "abc": Input("abc", _abc, "Verovio draws one voice of an ABC tune, and no endings or changes of key"),
}
