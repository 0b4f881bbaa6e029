"""The written score as pictures, one a system, and where each bar lies on them.

A page shows them as images, so that nothing in a score can act on the page around it.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.formats.document import Document, SystemPicture
from playthrough.music.formats.xml import Element, parse_xml
from playthrough.music.maps.engraver_input import INPUTS

_NARROWEST, _WIDEST = 50, 1000  # millimetres
_OPENING_BARS = 20
_TIME_LIMIT = 120  # seconds
_UNITS_A_MILLIMETRE = 100  # in Verovio's pictures
_HEADROOM = 270  # above and below the staves of a bar's box, in those units: a space and a half
_STAFF_LINE = re.compile(r"M\s*(-?\d+)[ ,](-?\d+)\s*L\s*(-?\d+)")
# Verovio spaces words for Times; in a wider stand-in they would run into each other.
_TIMES = "'Times New Roman', Times, 'Liberation Serif', 'Nimbus Roman', Tinos, FreeSerif, serif"
_NEEDS_EXTRA = 'to see the score on the page, run pip install ".[engrave]" in a clone of playthrough'

Box = tuple[float, float, float, float]  # left, top, width and height, in hundredths of the picture


class System(NamedTuple):
    """One line of music. Its size is in millimetres, and `page` is the page of a PDF that it stands on."""

    svg: str
    width: float
    height: float
    bars: tuple[Box, ...]
    page: int | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Engraving:
    """Made by `Score.engrave`. The systems' bars count on from position 1; `remark` says what is missing, and why."""

    systems: tuple[System, ...] = ()
    remark: str = ""

    def __repr__(self) -> str:
        return f"<Engraving of {len(self.systems)} systems>"

    def as_json(self) -> dict[str, object]:
        """The systems and the remark, ready for `json.dump`."""
        return {"systems": [each._asdict() for each in self.systems], "remark": self.remark}


def engrave(document: Document, piece: int, format_name: str, width: float, opening: bool = False) -> Engraving:
    """A PDF's own systems, or else Verovio's. With `opening`, only about the first page."""
    if isinstance(width, bool) or not isinstance(width, int | float) or not _NARROWEST <= width <= _WIDEST:
        raise PlaythroughError(f"the width must be from {_NARROWEST} to {_WIDEST:,} millimetres, not {width!r}")
    if format_name not in INPUTS:
        return _from_pictures(document.pictures(), opening)
    if find_spec("verovio") is None:
        return Engraving(remark=_NEEDS_EXTRA)
    written = max(document.roadmaps[piece].positions, default=0)
    try:
        return _by_verovio(document, piece, format_name, width, written, opening and written > _OPENING_BARS)
    except PlaythroughError as error:
        return Engraving(remark=error.cause)


def _from_pictures(pictures: Iterable[SystemPicture], opening: bool) -> Engraving:
    systems = []
    for svg, width, height, boxes, page in takewhile(lambda each: each.page == 1 or not opening, pictures):
        bars = tuple(_box(*edges, width, height) for edges in boxes)
        systems.append(System(svg, round(width, 1), round(height, 1), bars, page))
    return Engraving(tuple(systems))


def _by_verovio(document: Document, piece: int, format_name: str, width: float, written: int, cut: bool) -> Engraving:
    """The first spelling of the piece of which Verovio draws every bar; failing that, the first that it draws."""
    kind, texts, caveat = INPUTS[format_name]
    miscounted = []
    for text in texts(document, piece, _OPENING_BARS if cut else None):
        systems = tuple(map(_measured, _run_verovio(kind, text, width)))
        drawn = sum(len(each.bars) for each in systems)
        if drawn == written:
            return Engraving(systems, caveat)
        if drawn and cut:
            return Engraving(systems[:-1] or systems, caveat)  # the last system may lack bars
        if drawn:
            remark = f"Verovio draws {drawn} bars where there are {written}, so none is lit"
            miscounted.append(Engraving(tuple(each._replace(bars=()) for each in systems), remark))
    return miscounted[0] if miscounted else Engraving(remark="Verovio could not engrave this score")


def _run_verovio(kind: str, text: str, width: float) -> Sequence[str]:
    """In a process of its own, since on some scores Verovio crashes or never ends."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("engraver.py")), kind, str(round(width * 10))]
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TIME_LIMIT, check=True)
        drawings: list[str] = json.loads(done.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        raise PlaythroughError(f"Verovio did not finish engraving this score in {_TIME_LIMIT:g} seconds") from None
    except (subprocess.SubprocessError, OSError, ValueError, IndexError):
        return []
    return drawings


def _measured(drawing: str) -> System:
    try:
        sheet = parse_xml(drawing.encode()).find("{*}svg[@class='definition-scale']")
    except PlaythroughError:
        sheet = None
    if sheet is None:
        raise PlaythroughError("Verovio could not engrave this score")
    width, height = map(int, sheet.get("viewBox", "").split()[2:])
    bars = tuple(_box(*edges, width, height) for edges in _bar_edges(sheet))
    drawing = re.sub('font-family="Times[^"]*"', f'font-family="{_TIMES}"', drawing)
    return System(drawing, width / _UNITS_A_MILLIMETRE, height / _UNITS_A_MILLIMETRE, bars)


def _bar_edges(sheet: Element) -> Iterator[tuple[int, int, int, int]]:
    """Each bar's left, top, right and bottom. It reaches as far as its staff lines do."""
    for margin in _of_class(sheet.iterchildren("{*}g"), "page-margin"):
        across, down = map(int, re.findall(r"-?\d+", margin.get("transform", "0 0")))
        for measure in _of_class(margin.iter("{*}g"), "measure"):
            paths = (path for staff in _of_class(measure.iter("{*}g"), "staff") for path in staff.findall("{*}path"))
            lines = [
                tuple(map(int, found.groups())) for path in paths if (found := _STAFF_LINE.match(path.get("d", "")))
            ]
            lefts, levels, rights = zip(*lines or [(0, 0, 0)], strict=True)
            top, bottom = min(levels) - _HEADROOM, max(levels) + _HEADROOM
            yield across + min(lefts), down + top, across + max(rights), down + bottom


def _of_class(elements: Iterator[Element], name: str) -> Iterator[Element]:
    return (each for each in elements if each.get("class", "").partition(" ")[0] == name)


def _box(left: float, top: float, right: float, bottom: float, width: float, height: float) -> Box:
    top, bottom = max(top, 0), min(bottom, height)
    return _share(left, width), _share(top, height), _share(right - left, width), _share(bottom - top, height)


def _share(part: float, whole: float) -> float:
    return round(100 * part / whole, 2)
