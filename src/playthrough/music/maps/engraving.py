"""The written score as pictures, one a system, and where each bar lies on them.

A page shows them as images, so that nothing in a score can act on the page around it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import takewhile
from typing import NamedTuple

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.engraver.inputs import INPUTS
from playthrough.music.engraver.process import FAILURE, Drawing, Edges, draw
from playthrough.music.formats.document import Document, SystemPicture
from playthrough.music.formats.xml import parse_xml

_NARROWEST, _WIDEST = 50, 1000  # millimetres
_OPENING_BARS = 20
_HEADROOM = 2.7  # millimetres above and below the staves of a bar's box: a space and a half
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
    kind, text_of = INPUTS[format_name]
    text = text_of(document, piece, _OPENING_BARS if cut else None)
    drawings = draw(kind, _labelled(text, document.roadmaps[piece].labels) if format_name == "abc" else text, width)
    drawn, positions = sum(len(each.bars) for each in drawings), document.roadmaps[piece].positions
    if not drawn:
        return Engraving(remark=FAILURE)
    # Only of ABC is each stretch of a split bar drawn apart.
    numbers = positions if format_name == "abc" else range(1, drawn + 1)
    systems = tuple(_systems(drawings, numbers))
    if cut:
        return Engraving(systems[:-1] or systems)  # the last system may lack bars
    if (found := sum(len(each.bars) for each in systems)) != written:
        remark = f"Verovio draws {found} bars where there are {written}, so none is lit"
        return Engraving(tuple(each._replace(bars=()) for each in systems), remark)
    return Engraving(systems)


def _labelled(mei: str, labels: Iterable[str]) -> str:
    """ABC has no bar numbers of its own. Beside a route they must be those by which the route names its bars."""
    root = parse_xml(mei.encode())
    for measure, label in zip(root.iter("{*}measure"), labels, strict=False):
        measure.set("n", label)
    return etree.tostring(root, encoding="unicode")


def _systems(drawings: Iterable[Drawing], positions: Iterable[int]) -> Iterator[System]:
    """`positions` has one for each bar that is drawn. A position has one box, on the system where it begins."""
    upcoming, done = iter(positions), 0
    for svg, width, height, bars in drawings:
        own: dict[int, Edges] = {}
        for edges, position in zip(bars, upcoming, strict=False):
            if position > done:
                own[position] = own.get(position, edges)._replace(right=edges.right)
        done = max(own, default=done)
        boxes = (
            _box(left, top - _HEADROOM, right, bottom + _HEADROOM, width, height)
            for left, top, right, bottom in own.values()
        )
        yield System(svg, width, height, tuple(boxes))


def _box(left: float, top: float, right: float, bottom: float, width: float, height: float) -> Box:
    top, bottom = max(top, 0), min(bottom, height)
    return _share(left, width), _share(top, height), _share(right - left, width), _share(bottom - top, height)


def _share(part: float, whole: float) -> float:
    return round(100 * part / whole, 2)
