"""Run Verovio in a process of its own, since on some scores it crashes or never ends."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.formats.xml import Element, parse_xml

FAILURE = "Verovio could not engrave this score"
# Verovio spaces words for Times; in a wider stand-in they would run into each other. The last comes with typst.
TEXT_FONTS = ("Times New Roman", "Times", "Liberation Serif", "Nimbus Roman", "Tinos", "FreeSerif", "Libertinus Serif")
_FONT_FAMILY = ", ".join([*(f"'{name}'" for name in TEXT_FONTS), "serif"])
_TIME_LIMIT = 120  # seconds
_UNITS_A_MILLIMETRE = 100  # in Verovio's pictures
_STAFF_LINE = re.compile(r"M\s*(-?\d+)[ ,](-?\d+)\s*L\s*(-?\d+)")
_ALWAYS = {"mdivAll": True, "expandNever": True, "xmlIdSeed": 1}  # by the seed, equal scores give equal pictures
_A_PICTURE_A_SYSTEM = {
    "systemMaxPerPage": 1,
    "pageHeight": 60_000,
    "adjustPageHeight": True,
    "pageMarginTop": 18,
    "pageMarginBottom": 12,
    "pageMarginLeft": 36,  # a brace hangs outside its system
    "pageMarginRight": 10,
    "spacingStaff": 8,
    "lyricWordSpace": 1.8,
    "breaks": "auto",
    "header": "none",
    "footer": "none",
    "svgViewBox": True,
    "svgFormatRaw": True,
}


class Edges(NamedTuple):
    """The four sides of a box."""

    left: float
    top: float
    right: float
    bottom: float


class Drawing(NamedTuple):
    """One system. Sizes are in millimetres, and a bar reaches as far as its staff lines do."""

    svg: str
    width: float
    height: float
    bars: tuple[Edges, ...]


def draw(kind: str, text: str, width: float, options: Mapping[str, object] = {}) -> list[Drawing]:
    """The systems of a score, `width` millimetres wide; none if Verovio fails. `kind` is its name for the format."""
    options = {**_A_PICTURE_A_SYSTEM, "inputFrom": kind, "pageWidth": round(width * 10), **options}
    return list(map(_measured, _run("svg", text, options)))


def convert_to_mei(kind: str, text: str) -> str:
    """A score as Verovio understands it."""
    results = _run("mei", text, {"inputFrom": kind, "breaks": "encoded"})
    if not results:
        raise PlaythroughError(FAILURE)
    return results[0]


def _run(wanted: Literal["svg", "mei"], text: str, options: Mapping[str, object]) -> list[str]:
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("script.py")),
        wanted,
        json.dumps({**_ALWAYS, **options}),
    ]
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TIME_LIMIT, check=True)
        results: list[str] = json.loads(done.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        raise PlaythroughError(f"Verovio did not finish engraving this score in {_TIME_LIMIT:g} seconds") from None
    except (subprocess.SubprocessError, OSError, ValueError, IndexError):
        return []
    return results


def _measured(svg: str) -> Drawing:
    try:
        sheet = parse_xml(svg.encode()).find("{*}svg[@class='definition-scale']")
    except PlaythroughError:
        sheet = None
    if sheet is None:
        raise PlaythroughError(FAILURE)
    width, height = (int(each) / _UNITS_A_MILLIMETRE for each in sheet.get("viewBox", "").split()[2:])
    svg = re.sub('font-family="Times[^"]*"', f'font-family="{_FONT_FAMILY}"', svg)
    return Drawing(svg, width, height, tuple(_bar_edges(sheet)))


def _bar_edges(sheet: Element) -> Iterator[Edges]:
    for margin in _of_class(sheet.iterchildren("{*}g"), "page-margin"):
        across, down = map(int, re.findall(r"-?\d+", margin.get("transform", "0 0")))
        for measure in _of_class(margin.iter("{*}g"), "measure"):
            paths = (path for staff in _of_class(measure.iter("{*}g"), "staff") for path in staff.findall("{*}path"))
            lines = [
                tuple(map(int, found.groups())) for path in paths if (found := _STAFF_LINE.match(path.get("d", "")))
            ]
            lefts, levels, rights = zip(*lines or [(0, 0, 0)], strict=True)
            edges = across + min(lefts), down + min(levels), across + max(rights), down + max(levels)
            yield Edges(*(each / _UNITS_A_MILLIMETRE for each in edges))


def _of_class(elements: Iterator[Element], name: str) -> Iterator[Element]:
    return (each for each in elements if each.get("class", "").partition(" ")[0] == name)
