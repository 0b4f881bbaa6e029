"""Read the roadmap of one piece."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from playthrough.music.builder.builder import RoadmapBuilder, parse_passes
from playthrough.music.formats.mei.directions import read_direction
from playthrough.music.formats.mei.placing import Placer
from playthrough.music.formats.mei.structure import Box, Layout
from playthrough.music.formats.mei.syntax import enclosing, is_played, name_of
from playthrough.music.formats.xml import Element
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Ending, Heading, Jump, MovementEnd, RepeatEnd, RepeatStart, Sign
from playthrough.music.words.navigation import read_words

REPEAT_ENDS = frozenset({"rptend", "rptboth"})
REPEAT_STARTS = frozenset({"rptstart", "rptboth"})
REPEATS = REPEAT_ENDS | REPEAT_STARTS
_FINAL = frozenset({"end", "dblheavy"})
_DOUBLE = _FINAL | {"dbl"}


class Navigation(NamedTuple):
    """A direction that unfolding removes: these characters of it, or with none, all of it."""

    bar: int
    element: Element
    spans: Sequence[tuple[int, int]]


class Piece(NamedTuple):
    """One piece with its roadmap, and the elements that hold its navigation."""

    layout: Layout
    roadmap: Roadmap
    navigation: Sequence[Navigation]


class _Words(NamedTuple):
    """A direction that may be navigation."""

    bar: int
    owner: int  # the bar whose sign it is: a neighbour, if it stands on the barline that they share
    element: Element
    text: str
    is_named: bool  # an attribute says that it is a sign


def read_piece(layout: Layout, positions: Sequence[int], place: str) -> Piece:
    builder, placer = RoadmapBuilder(), Placer(layout)
    barlines = list(_barlines(layout))
    _add_repeats(layout, barlines, builder)
    for box in layout.boxes.values():
        _read_box(box, builder)
    directions = _read_words(layout, placer, builder)
    for movement in layout.movements[:-1]:
        builder.add(movement.last, MovementEnd())
    roadmap = builder.build(
        [each.measure.get("n", "").strip() or str(n) for n, each in zip(positions, layout.bars, strict=True)],
        double_bars={edge - 1 for _, edge, form in barlines if form in _DOUBLE},
        final_bars={edge - 1 for _, edge, form in barlines if form in _FINAL},
        fermatas=placer.barline_fermatas() if builder.has_jumps else (),
        opens_movement=partial(_opens_movement, layout),
        positions=positions,
        title=_title(layout.root),
        place=place,
    )
    if layout.expansions:
        from playthrough.music.formats.mei.plans import Expansions

        expansions = Expansions(layout, roadmap)
        roadmap = replace(roadmap, plans=expansions.plans(), findings=(*roadmap.findings, *expansions.findings))
    navigation = []
    for each in directions:
        if (spans := builder.navigation_in(each.owner, each.text)) or each.is_named:
            navigation.append(Navigation(each.bar, each.element, spans or _all_but_words(each.text)))
    return Piece(layout, roadmap, navigation)


def _all_but_words(text: str) -> Sequence[tuple[int, int]]:
    """The words of a jump that is not taken stay, though its attributes go."""
    return [(0, 0)] if any(isinstance(sign, Jump) for sign in read_words(text).signs) else []


def _barlines(layout: Layout) -> Iterator[tuple[int, int, str]]:
    """Each barline that is stated: its bar, its boundary and its form."""
    for bar, written in enumerate(layout.bars):
        for edge, side in ((bar, "left"), (bar + 1, "right")):
            if form := written.measure.get(side):
                yield bar, edge, form


def _add_repeats(layout: Layout, barlines: Sequence[tuple[int, int, str]], builder: RoadmapBuilder) -> None:
    for bar, edge, form in barlines:
        movement = layout.bars[bar].movement
        if form in REPEAT_ENDS and edge > movement.first:
            builder.add(edge - 1, RepeatEnd())
        if form in REPEAT_STARTS and edge <= movement.last:
            builder.add(edge, RepeatStart())


def _opens_movement(layout: Layout, bar: int) -> bool:
    written = layout.bars[bar]
    between = [*(each for box in written.boxes if box.first == bar for each in box.before), *written.before]
    inside = [each for definition in between for each in definition.iter("*")]
    has_metre = any(each.get("meter.count") or name_of(each) == "meterSig" for each in inside)
    return has_metre and next(written.measure.iter("{*}tempo", "{*}dir"), None) is not None


def _read_box(box: Box, builder: RoadmapBuilder) -> None:
    element = box.element
    label = element.get("label", "")
    if name_of(element) == "ending":
        stored = parse_passes(" ".join(re.findall(r"mscore-repeat-(\d+)", element.get("type", ""))))
        passes = stored or parse_passes(element.get("n", "")) or parse_passes(label)
        ending = Ending(passes, box.last - box.first + 1, shown=parse_passes(label))
        builder.add(box.first, ending, "playback" if stored else "notation")  # @n may only count the endings
        return
    builder.add_section(box.first, label)
    for sign in read_words(label).signs:
        if isinstance(sign, Heading):
            builder.add(box.first, sign, "words")


def _read_words(layout: Layout, placer: Placer, builder: RoadmapBuilder) -> list[_Words]:
    directions = [(bar, element, *read_direction(element)) for bar, element in layout.inside["words"]]
    jump_bars = {
        bar for bar, _, text, playback in directions if any(isinstance(s, Jump) for s in _signs(text, playback))
    }
    found = []
    for bar, element, text, playback in directions:
        signs = _signs(text, playback)
        owner = placer.owner(bar, element, signs, beside_jump=bar in jump_bars) if signs else bar
        late = owner == bar and any(isinstance(sign, Coda) for sign in signs) and placer.is_late(bar, element)
        if is_played(element):
            builder.add_words(owner, text, playback, late=late)
        if name_of(element) == "reh":
            builder.add_section(bar, text)
        is_named = bool(playback) or name_of(element) == "repeatMark"
        if signs or read_words(text).spans or is_named:
            found.append(_Words(bar, owner, element, text, is_named))
    return found


def _signs(text: str, playback: Sequence[Sign]) -> Sequence[Sign]:
    return (*read_words(text).signs, *playback)


def _title(root: Element) -> str:
    document = enclosing(root, "mei")
    title = None if document is None else document.find("{*}meiHead/{*}fileDesc/{*}titleStmt/{*}title")
    if title is None:
        return ""
    return " ".join(((title.text or "").strip() or "".join(map(str, title.itertext("*")))).split())
