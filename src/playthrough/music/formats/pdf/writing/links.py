"""Leave the pages as they are, and lay a link on each sign that jumps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pypdf import PdfWriter
from pypdf.generic import NullObject, TextStringObject

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.pdf.drawing.structure import read_structure
from playthrough.music.formats.pdf.geometry import Box, around
from playthrough.music.formats.pdf.reading.bars import Span
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.formats.pdf.writing.binding import damage_reported, pdf_value
from playthrough.music.formats.pdf.writing.canvas import BLUE
from playthrough.music.formats.pdf.writing.packing import packed
from playthrough.music.formats.pdf.writing.sign_ink import SignInk, sign_ink
from playthrough.music.order import Leg, PlayOrder
from playthrough.music.signs import Coda, Ending, RepeatEnd, ToCoda

_FINGER = 18  # points: the least that can be tapped
_ABOVE_TARGET = 8  # staff spaces


class Link(NamedTuple):
    """A place to tap, and the bar to which it leads."""

    system: System
    box: Box
    target: Span


def linked(source: bytes, layout: Layout, builder: RoadmapBuilder, order: PlayOrder) -> bytes:
    signs = [sign for each in sign_ink(layout, builder).values() for sign in each]
    with damage_reported():
        writer = PdfWriter(clone_from=read_structure(source))
        for system, box, target in _links(layout, signs, order):
            to_page = layout.pages[system.page].ink.upright.inverse()
            above = target.system.box.top - _ABOVE_TARGET * target.system.space
            x, y = layout.pages[target.system.page].ink.upright.inverse().point(0, max(above, 0))
            annotation = {
                "Type": "/Annot",
                "Subtype": "/Link",
                "Rect": list(to_page.box(*box)),
                "Border": [3, 3, 0.7],
                "C": list(BLUE),
                "Contents": TextStringObject(f"To bar {order.roadmap.labels[target.bar]}"),
                "Dest": [writer.pages[target.system.page].indirect_reference, "/XYZ", x, y, NullObject()],
            }
            page = writer.pages[system.page]
            page.annotations = pdf_value([*(page.annotations or ()), writer._add_object(pdf_value(annotation))])
        return packed(writer)


def _links(layout: Layout, signs: Sequence[SignInk], order: PlayOrder) -> Iterator[Link]:
    """One for each different cut. Where one sign leads to several places, their links lie side by side."""
    seen: set[tuple[int, int]] = set()
    placed: list[Link] = []
    for before, leg in pairwise(order.legs):
        left, target = before.bars[-1], layout.bars[leg.bars.start].spans[0]
        if (cut := (left, target.bar)) in seen and leg.move != "jump":
            continue
        seen.add(cut)
        system, box = _place(layout, signs, left, leg)
        box = box.grown(max(_FINGER - box.width, 3) / 2, max(_FINGER - box.height, 3) / 2)
        if Link(system, box, target) in placed:
            continue
        while any(each.system is system and each.box.holds(box.x, box.y) for each in placed):
            box = box._replace(left=box.right, right=box.right + _FINGER)
        placed.append(Link(system, box, target))
    yield from placed


def _place(layout: Layout, signs: Sequence[SignInk], left: int, leg: Leg) -> tuple[System, Box]:
    """The sign that makes a cut; for one that is not on the page, the end of its bar."""
    kind = type(leg.cause.sign) if leg.cause else None
    kinds = {ToCoda, Coda} if kind is ToCoda else {kind}
    bars = (left + 1,) if kind is Ending else (left, left + 1) if kind is ToCoda else (left, left - 1, left - 2)
    sign = next((each for bar in bars for each in signs if each.bar == bar and kinds.intersection(each.kinds)), None)
    if sign is None or (kind is RepeatEnd and sign.bar != left):
        span = layout.bars[left].spans[-1]
        return span.system, span.box._replace(left=span.box.right - _FINGER / 2)
    box = around(sign.boxes)
    return sign.system, box._replace(right=box.left + _FINGER) if kind is Ending else box
