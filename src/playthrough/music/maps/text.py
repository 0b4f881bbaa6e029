"""A route map in plain characters, for a terminal."""

from collections.abc import Iterable, Iterator
from functools import partial

from playthrough.music.maps.content import Arrow, Block, Strip, Tag, clipped
from playthrough.music.maps.placement import Line, Measures, Span, lay_out
from playthrough.music.roadmap import Roadmap
from playthrough.text import plain

_CAPTION_ROOM = 15
_TAGS = {"section": "[{}]", "warning": "!{}", "error": "!{}"}


def sketch(strip: Strip, title: str, columns: int) -> list[str]:
    name = partial(_name, strip.order.roadmap)
    measures = Measures(
        line=max(columns - _CAPTION_ROOM, 20),
        least=lambda block: max(len(name(block)) + 3 + block.opens + block.closes, 5),
        most=lambda block: len(name(block)) + 6 + 3 * min(len(block.bars), 8),
        tag=lambda tag: len(_tag(tag)) + 1,
    )
    lines = [title]
    for line in lay_out(strip, measures):
        lines += ["", *_above(line), _staff(line, strip.order.roadmap), *(_lane(*lane) for lane in line.lanes)]
    lines += ["", *_legend(strip)]
    lines += [f"!{letter} {problem.severity}: {problem}" for letter, problem in strip.problems]
    if not all(block.played for block in strip.blocks):
        lines.append("Bars in (brackets) are not played.")
    return [plain(line).rstrip() for line in (*lines, *strip.remarks())]


def _name(roadmap: Roadmap, block: Block) -> str:
    name = "-".join(clipped(roadmap.name(bar), 10) for bar in dict.fromkeys((block.bars[0], block.bars[-1])))
    return name if block.played else f"({name})"


def _tag(tag: Tag) -> str:
    return _TAGS.get(tag.kind, "{}").format(plain(tag.text))


def _row(items: Iterable[tuple[float, str]]) -> str:
    row = ""
    for left, text in items:
        row = row.ljust(int(left)) + text
    return row


def _above(line: Line) -> Iterator[str]:
    for tags in reversed(line.tags):
        yield _row((left + 1, _tag(tag)) for tag, left in tags)
    for brackets in reversed(line.brackets):
        yield _row(
            (span.left + 1, (f"[{text}" if span.begins else "").ljust(int(span.right - span.left) - 1, "_"))
            for text, span in brackets
        )


def _staff(line: Line, roadmap: Roadmap) -> str:
    staff = "|"
    for block, left, right in line.blocks:
        opening, closing = ":" * block.opens, ":" * block.closes + ("||" if block.final and not block.closes else "|")
        staff += opening + _name(roadmap, block).center(int(right - left) - len(opening + closing)) + closing
    return staff


def _lane(arrow: Arrow, span: Span) -> str:
    start = f"({arrow.number})" if span.begins else f"..{arrow.number}"
    shaft = start.ljust(int(span.right - span.left) - 2, "-")
    return " " * (int(span.left) + 1) + shaft + (f"> {arrow.onward}" if span.ends else "-...")


def _legend(strip: Strip) -> Iterator[str]:
    rows = [(f"({arrow.number})", *arrow.words) for arrow in strip.arrows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths))
