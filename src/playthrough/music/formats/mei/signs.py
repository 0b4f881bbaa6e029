"""Read the roadmap of one piece."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.builder.builder import RoadmapBuilder, parse_passes
from playthrough.music.formats.mei.directions import read_direction
from playthrough.music.formats.mei.durations import quarters
from playthrough.music.formats.mei.structure import Box, Layout
from playthrough.music.formats.mei.syntax import ID, enclosing, is_played, name_of, number, target
from playthrough.music.formats.xml import Element
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Ending, Heading, Jump, MovementEnd, RepeatEnd, RepeatStart
from playthrough.music.words.navigation import read_words

REPEAT_ENDS = frozenset({"rptend", "rptboth"})
REPEAT_STARTS = frozenset({"rptstart", "rptboth"})
REPEATS = REPEAT_ENDS | REPEAT_STARTS


class Navigation(NamedTuple):
    """A direction that unfolding removes: these characters of it, or with none, all of it."""

    bar: int
    element: Element
    spans: Sequence[tuple[int, int]]


class Piece(NamedTuple):
    layout: Layout
    roadmap: Roadmap
    navigation: Sequence[Navigation]


def read_piece(layout: Layout, positions: Sequence[int], place: str) -> Piece:
    builder = RoadmapBuilder()
    _read_barlines(layout, builder)
    for box in layout.boxes.values():
        _read_box(box, builder)
    directions = _read_words(layout, builder)
    trios = _trios(layout, [(bar, text) for bar, _, text, _ in directions]) if len(layout.movements) > 1 else set()
    for movement, following in pairwise(layout.movements):
        builder.add(movement.last, MovementEnd(firm=following not in trios))
    labels = [each.measure.get("n", "").strip() or str(n) for n, each in zip(positions, layout.bars, strict=True)]
    roadmap = builder.build(labels, positions=positions, title=_title(layout.root), place=place)
    if layout.expansions:
        from playthrough.music.formats.mei.plans import Expansions

        expansions = Expansions(layout, roadmap)
        roadmap = replace(roadmap, plans=expansions.plans(), findings=(*roadmap.findings, *expansions.findings))
    navigation = []
    for bar, element, text, is_named in directions:
        if (spans := builder.navigation_in(bar, text)) or is_named:
            navigation.append(Navigation(bar, element, spans))
    return Piece(layout, roadmap, navigation)


def _read_barlines(layout: Layout, builder: RoadmapBuilder) -> None:
    for bar, written in enumerate(layout.bars):
        for edge, side in ((bar, "left"), (bar + 1, "right")):
            form = written.measure.get(side)
            if form in REPEAT_ENDS and edge > written.movement.first:
                builder.add(edge - 1, RepeatEnd())
            if form in REPEAT_STARTS and edge <= written.movement.last:
                builder.add(edge, RepeatStart())


def _read_box(box: Box, builder: RoadmapBuilder) -> None:
    element = box.element
    if name_of(element) == "ending":
        listed = " ".join(re.findall(r"mscore-repeat-(\d+)", element.get("type", "")))
        passes = next(filter(None, map(parse_passes, (listed, element.get("n", ""), element.get("label", "")))), ())
        builder.add(box.first, Ending(passes, box.last - box.first + 1))
        return
    for sign in read_words(element.get("label", "")).signs:
        if isinstance(sign, Heading):
            builder.add(box.first, sign, "words")


def _trios(layout: Layout, words: Sequence[tuple[int, str]]) -> set[Box]:
    """The movements from which a D.C. may lead into the one before: a Trio, or one whose jump names its target."""
    labels = [(box.first, box.element.get("label", "")) for box in layout.boxes.values()]
    return {
        layout.bars[bar].movement
        for bar, text in (*words, *labels)
        for sign in read_words(text).signs
        if sign == Heading("trio") or (isinstance(sign, Jump) and sign.to == "start" and sign.label)
    }


def _read_words(layout: Layout, builder: RoadmapBuilder) -> list[tuple[int, Element, str, bool]]:
    """The directions that may be navigation: bar, element, text, and whether an attribute says so."""
    found = []
    lengths: list[float] = []
    for bar, element in layout.inside["words"]:
        text, playback = read_direction(element)
        reading = read_words(text)
        late = False
        if any(isinstance(sign, Coda) for sign in (*reading.signs, *playback)):
            lengths = lengths or _beats(layout)
            late = _is_late(element, lengths[bar])
        played = is_played(element) and builder.add_words(bar, text, playback, late=late)
        is_named = bool(playback) or name_of(element) == "repeatMark"
        if played or reading.signs or reading.spans or is_named:
            found.append((bar, element, text, is_named))
    return found


def _beats(layout: Layout) -> list[float]:
    from playthrough.music.formats.mei.state import State

    return [metre[0] if metre else quarters(metre) for metre in State(layout).metres]


def _is_late(element: Element, beats: float) -> bool:
    if (beat := number(element.get("tstamp"))) is not None:
        return beat - 1 >= beats / 2
    measure, start = enclosing(element, "measure"), target(element, "startid")
    for layer in () if measure is None else measure.iter("{*}layer"):
        names = [each.get(ID) for each in layer.iter("{*}note", "{*}chord", "{*}rest")]
        if start in names:
            return names.index(start) >= len(names) / 2
    return False


def _title(root: Element) -> str:
    document = enclosing(root, "mei")
    title = None if document is None else document.find("{*}meiHead/{*}fileDesc/{*}titleStmt/{*}title")
    if title is None:
        return ""
    return " ".join(((title.text or "").strip() or "".join(map(str, title.itertext("*")))).split())
