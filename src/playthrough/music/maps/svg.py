"""A route map as a picture. This module works out where things go, and the templates draw them."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from playthrough.music.maps.content import Block, Strip, Tag, clipped, make_strip
from playthrough.music.maps.placement import Line, Measures, Placed, lay_out
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Problem
from playthrough.music.roadmap import Roadmap
from playthrough.pages import render

# Sizes are in pixels. A line of bars leaves room on its right for the words at the tips of arrows.
_LINE, _PAGE = 790, 880
_LEAST_BAR, _MOST_BAR, _LEAST_RUN, _REPEAT_SIGN = 30, 78, 22, 11
_TAG_TIER, _BRACKET_TIER, _STAFF, _LANE, _LINE_GAP = 25, 19, 36, 29, 18
_LANDMARK = 40  # the room for a bar number inside a long run
_ROUND_NUMBERS = (5, 10, 20, 50, 100, 200, 500, 1000)
_TEXT_COLUMNS = 128


class Cell(NamedTuple):
    """One bar. In a long run only the first, the last and some round numbers are named."""

    bar: int
    left: float
    width: float
    label: str = ""
    name: str = ""  # where the label is not enough


class System(NamedTuple):
    """A line with its heights: the top of each tier and of the staff, and the middle of each lane."""

    line: Line
    cells: Sequence[Sequence[Cell]]  # for each block
    tags: Sequence[float]
    brackets: Sequence[float]
    staff: float
    lanes: Sequence[float]
    bottom: float


class Legend(NamedTuple):
    """The legs in words, and how they are set under the picture."""

    rows: Sequence[Sequence[str]]
    columns: Sequence[int]
    depth: int  # in rows
    scale: float
    width: float  # of a row, before scaling


def route_svg(order: PlayOrder, problems: Sequence[Problem]) -> str:
    if not len(order.roadmap):
        return '<svg xmlns="http://www.w3.org/2000/svg" width="0" height="0"/>'
    return picture(make_strip(order, problems), order.roadmap.title)


def picture(strip: Strip, title: str) -> str:
    values = _values(strip, list(_systems(strip)))
    return render("playthrough.music", "route.svg", **values, heading=clipped(title, 80))


def _values(strip: Strip, systems: Sequence[System]) -> dict[str, object]:
    remarks = list(strip.remarks())
    if not all(block.played for block in strip.blocks):
        remarks.insert(0, "Bars that are struck through are not played.")
    return {
        "width": _PAGE,
        "staff_height": _STAFF,
        "lane_height": _LANE,
        "systems": systems,
        "summary": _summary(strip),
        "legend": _legend(strip),
        "problems": [(letter, each.severity, _wrapped(each)) for letter, each in strip.problems],
        "remarks": remarks,
        "tag_width": _tag_width,
    }


def _wrapped(problem: Problem) -> list[str]:
    message = f"{problem.severity.capitalize()}: {problem}"
    return textwrap.wrap(message, _TEXT_COLUMNS, max_lines=4, break_on_hyphens=False)


def _legend(strip: Strip) -> Legend:
    """A long one is set smaller, in two halves side by side, so that the map fits a sheet."""
    rows = [[clipped(text, 64) for text in arrow.words] for arrow in strip.arrows]
    widths = (max((_text_width(row[column]) for row in rows), default=0) + 16 for column in range(3))
    *columns, width = accumulate(widths, initial=28)
    scale = round(min(_PAGE / 2 / width, 1), 2)
    if len(rows) > 12 and scale >= 0.7:
        return Legend(rows, columns, (len(rows) + 1) // 2, scale, _PAGE / 2 / scale)
    return Legend(rows, columns, len(rows), 1, _PAGE)


def _summary(strip: Strip) -> str:
    order = strip.order
    written, legs = order.roadmap.positions[-1], len(order.legs)
    counts = f"{written:,} {'bar' if written == 1 else 'bars'} written, {len(order.bars):,} played."
    return f"{counts} Follow the arrows from 1 to {legs:,}." if legs > 1 else f"{counts} Play straight through."


def _text_width(text: str, size: float = 13) -> int:
    """A generous guess, since the reader's fonts are unknown."""
    shares = (1 if east_asian_width(each) in "WF" else 0.32 if each in " .,:il" else 0.6 for each in text)
    return round(size * sum(shares))


def _systems(strip: Strip) -> Iterator[System]:
    roadmap = strip.order.roadmap
    whole = sum(_whole(roadmap, block) for block in strip.blocks) <= _LINE
    measures = Measures(_LINE, partial(_whole if whole else _shortened, roadmap), _most, _tag_width)
    top = 0.0
    for line in lay_out(strip, measures):
        brackets_top = top + _TAG_TIER * len(line.tags)
        staff = brackets_top + _BRACKET_TIER * len(line.brackets)
        bottom = staff + _STAFF + _LANE * len(line.lanes) + 6
        yield System(
            line,
            [_cells(roadmap, placed) for placed in line.blocks],
            [brackets_top - _TAG_TIER * (tier + 1) for tier in range(len(line.tags))],
            [staff - _BRACKET_TIER * (tier + 1) for tier in range(len(line.brackets))],
            staff,
            [staff + _STAFF + 19 + _LANE * lane for lane in range(len(line.lanes))],
            bottom,
        )
        top = bottom + _LINE_GAP


def _named(roadmap: Roadmap, bar: int) -> tuple[str, str]:
    label, name = roadmap.labels[bar], roadmap.name(bar)
    return (clipped(label, 7), "" if name == label else name) if label else (name, "")


def _bar_width(roadmap: Roadmap, block: Block) -> float:
    names = (_named(roadmap, bar) for bar in (block.bars[0], block.bars[-1]))
    return max(_LEAST_BAR, *(max(_text_width(label), _text_width(name, 10)) + 8 for label, name in names))


def _margins(block: Block) -> tuple[int, int]:
    """The room that its barlines take."""
    return _REPEAT_SIGN * block.opens, _REPEAT_SIGN if block.closes else 5 * block.final


def _whole(roadmap: Roadmap, block: Block) -> float:
    return _bar_width(roadmap, block) * len(block.bars) + sum(_margins(block))


def _shortened(roadmap: Roadmap, block: Block) -> float:
    inner = len(block.bars) - 2
    return _whole(roadmap, block) - (_bar_width(roadmap, block) * inner - _LEAST_RUN if inner > 1 else 0)


def _most(block: Block) -> float:
    return _MOST_BAR * len(block.bars) + sum(_margins(block))


def _tag_width(tag: Tag) -> float:
    fixed = {"segno": 24, "coda": 66, "warning": 13 + 9 * len(tag.text), "error": 13 + 9 * len(tag.text)}
    return fixed.get(tag.kind) or _text_width(tag.text, 14) + (14 if tag.kind == "section" else 8)


def _cells(roadmap: Roadmap, placed: Placed) -> list[Cell]:
    block, left, right = placed
    before, after = _margins(block)
    left, right = left + before, right - after
    bars, wide = block.bars, _bar_width(roadmap, block)
    even = (right - left) / len(bars)
    if even >= wide * 0.8 or len(bars) <= 3:
        return [Cell(bar, left + even * index, even, *_named(roadmap, bar)) for index, bar in enumerate(bars)]
    narrow = (right - left - 2 * wide) / (len(bars) - 2)
    inner = [Cell(bar, left + wide + narrow * index, narrow) for index, bar in enumerate(bars[1:-1])]
    return [
        Cell(bars[0], left, wide, *_named(roadmap, bars[0])),
        *_with_landmarks(roadmap, inner),
        Cell(bars[-1], right - wide, wide, *_named(roadmap, bars[-1])),
    ]


def _with_landmarks(roadmap: Roadmap, run: Sequence[Cell]) -> Iterator[Cell]:
    """A run of narrow bars, in which round numbers are shown as often as there is room."""
    step = next((step for step in _ROUND_NUMBERS if step * run[0].width >= _LANDMARK), None)
    clear_from = run[0].left + _LANDMARK / 3
    for cell in run:
        label = roadmap.labels[cell.bar]
        is_round = step and label.isdecimal() and len(label) < 5 and int(label) % step == 0
        if is_round and clear_from <= cell.left <= run[-1].left - _LANDMARK / 3:
            clear_from = cell.left + _LANDMARK * 0.9
            yield cell._replace(label=label)
        else:
            yield cell
