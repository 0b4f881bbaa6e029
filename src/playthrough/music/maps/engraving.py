"""The written score as Verovio engraves it, and where each bar lies on its pages.

The pages are shown as images, so that nothing in a score can act on the page around it.
"""

import json
import re
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.formats.document import PagePicture
from playthrough.music.formats.xml import Element, parse_xml
from playthrough.music.maps.engraver_input import INPUTS
from playthrough.music.routed import RoutedPiece

_TIME_LIMIT = 120  # seconds
_HEADROOM = 350  # above and below the staves of a lit bar, in Verovio's units: about two spaces
_STAFF_LINE = re.compile(r"M\s*(-?\d+)[ ,](-?\d+)\s*L\s*(-?\d+)")

Box = tuple[int, float, float, float, float]  # the page; then left, top, width and height, in hundredths of it


class Page(NamedTuple):
    base64: str
    width: int
    height: int


class Engraving(NamedTuple):
    pages: Sequence[Page] = ()
    boxes: Sequence[Box] = ()  # one a position, or none
    remark: str = ""  # why something is missing


def engrave(routed: RoutedPiece, format_name: str) -> Engraving:
    if pictures := routed.document.pictures(routed.order, routed.problems):
        return _from_pictures(pictures)
    if format_name not in INPUTS:
        return Engraving(remark="Verovio cannot engrave MuseScore files; to see the score, map a MusicXML export")
    if find_spec("verovio") is None:
        return Engraving(remark='to see the score on the page, run pip install ".[engrave]" in a clone of playthrough')
    kind, texts, caveat = INPUTS[format_name]
    attempts = []
    for text in texts(routed):
        attempts.append(_measured(_run_verovio(kind, text), routed.roadmap.positions[-1]))
        if attempts[-1].boxes:
            return attempts[-1]._replace(remark=caveat)
    return max(attempts, key=lambda each: bool(each.pages))


def _from_pictures(pictures: Sequence[PagePicture]) -> Engraving:
    """A PDF brings its own pages."""
    pages, boxes = [], []
    for number, (svg, width, height, bars) in enumerate(pictures):
        pages.append(Page(b64encode(svg.encode()).decode(), round(width), round(height)))
        for left, top, right, bottom in bars:
            corner = _share(left, width), _share(top, height)
            boxes.append((number, *corner, _share(right - left, width), _share(bottom - top, height)))
    return Engraving(pages, boxes)


def _measured(drawings: Sequence[str], written: int) -> Engraving:
    pages: list[Page] = []
    boxes: list[Box] = []
    for number, drawing in enumerate(drawings):
        sheet = _parse(drawing)
        if sheet is not None:
            width, height = map(int, sheet.get("viewBox", "").split()[2:])
            pages.append(Page(b64encode(drawing.encode()).decode(), width, height))
            boxes += _boxes(sheet, number, width, height)
    if not boxes or len(pages) < len(drawings):
        return Engraving(remark="Verovio could not engrave this score, so the page has the map alone")
    if len(boxes) != written:
        return Engraving(pages, remark=f"Verovio draws {len(boxes)} bars where there are {written}, so none is lit")
    return Engraving(pages, boxes)


def _run_verovio(kind: str, text: str) -> list[str]:
    """In a process of its own, since on some scores Verovio crashes or never ends."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("engraver.py")), kind]
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TIME_LIMIT, check=True)
        drawings: list[str] = json.loads(done.stdout.splitlines()[-1])
    except (subprocess.SubprocessError, OSError, ValueError, IndexError):
        return []
    return drawings


def _parse(drawing: str) -> Element | None:
    """The inner picture, in whose units the music is drawn."""
    try:
        root = parse_xml(drawing.encode())
    except PlaythroughError:
        return None
    return root.find("{*}svg[@class='definition-scale']")


def _boxes(sheet: Element, page: int, width: int, height: int) -> Iterator[Box]:
    """Each bar reaches as far as its staff lines do."""
    for margin in _of_class(sheet.iterchildren("{*}g"), "page-margin"):
        across, down = map(int, re.findall(r"-?\d+", margin.get("transform", "0 0")))
        for measure in _of_class(margin.iter("{*}g"), "measure"):
            paths = (path for staff in _of_class(measure.iter("{*}g"), "staff") for path in staff.findall("{*}path"))
            lines = [
                tuple(map(int, found.groups())) for path in paths if (found := _STAFF_LINE.match(path.get("d", "")))
            ]
            lefts, levels, rights = zip(*lines or [(0, 0, 0)], strict=True)
            left, top = across + min(lefts), down + min(levels) - _HEADROOM
            wide, high = max(rights) - min(lefts), max(levels) - min(levels) + 2 * _HEADROOM
            yield page, _share(left, width), _share(top, height), _share(wide, width), _share(high, height)


def _of_class(elements: Iterator[Element], name: str) -> Iterator[Element]:
    return (each for each in elements if each.get("class", "").partition(" ")[0] == name)


def _share(part: float, whole: float) -> float:
    return round(100 * part / whole, 2)
