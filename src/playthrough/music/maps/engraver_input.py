"""A piece as text that Verovio can read, with one bar drawn for each bar written."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lxml import etree

from playthrough.files import decode
from playthrough.music.formats.abc.book import Entry, entries, fields_of, uncommented
from playthrough.music.formats.xml import parse_xml
from playthrough.music.routed import RoutedPiece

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


def _xml(routed: RoutedPiece) -> Iterator[str]:
    root = parse_xml(routed.document.unzipped())
    etree.strip_elements(root, "multiple-rest", with_tail=False)  # Verovio would draw its bars as one
    yield etree.tostring(root, encoding="unicode")


def _kern(routed: RoutedPiece) -> Iterator[str]:
    lines = decode(routed.document.source)[0].split("\n")
    yield "".join(f"{line.rstrip()}\n" for line in lines if line.strip())


def _abc(routed: RoutedPiece) -> Iterator[str]:
    """The tune as it is written; then its first voice alone, with its lines joined and without words."""
    tune = list(entries(decode(routed.document.source)[0]))[routed.piece]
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
    texts: Callable[[RoutedPiece], Iterator[str]]  # to try, the most faithful first
    caveat: str = ""


INPUTS = {
    "musicxml": Input("musicxml", _xml),
    "mei": Input("mei", _xml),
    "kern": Input("humdrum", _kern),
    "abc": Input("abc", _abc, "Verovio draws one voice of an ABC tune, and no endings or changes of key"),
}
