"""Where the bars of one piece stand in the tree, and what stands between and inside them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from playthrough.music.formats.mei.syntax import (
    ALTERNATIVES,
    DEFINITIONS,
    ID,
    enclosing,
    main_reading,
    name_of,
    staff_of,
    tag_like,
    target,
    targets,
)
from playthrough.music.formats.xml import Element

Kind = Literal[
    "words", "state", "markings", "spanners", "ties", "pedals", "lyrics", "breaks", "numbers", "shorthands", "barlines"
]
_KINDS: dict[Kind, str] = {
    "words": "dir repeatMark tempo reh",
    "state": "clef keySig meterSig meterSigGrp staffDef tempo",
    "markings": "dir dynam hairpin tempo harm",
    "spanners": "slur phrase hairpin octave bracketSpan beamSpan tupletSpan gliss trill ornam line lv harm fing "
    "pedal dir dynam tempo bend fingGrp cpMark metaMark stageDir",
    "ties": "tie",
    "pedals": "pedal",
    "lyrics": "verse volta",
    "breaks": "sb pb",
    "numbers": "mNum",
    "shorthands": "mRpt mRpt2 multiRpt multiRest",
    "barlines": "barLine",
}
_KINDS_OF = {
    name: [kind for kind, names in _KINDS.items() if name in names.split()]
    for name in " ".join(_KINDS.values()).split()
}
MOVEMENTS = frozenset({"score", "part"})
_FRAMES = frozenset({"music", "group", "body", "mdiv", "parts", *MOVEMENTS})


@dataclass(eq=False, slots=True)
class Box:
    """An element that holds bars. A frame, such as `<mdiv>`, is not written again when a repeat returns into it."""

    element: Element
    first: int
    is_frame: bool
    before: list[Element]  # its siblings since the last one with bars
    last: int = -1
    head: list[Element] = field(default_factory=list)  # of a movement: the opening definitions
    tail: list[Element] = field(default_factory=list)
    as_section: bool = False  # an ending, or readings among which an expansion chooses


@dataclass(eq=False, slots=True)
class Bar:
    """One <measure>, with the boxes around it and what stands before it."""

    measure: Element
    boxes: tuple[Box, ...]  # outermost first
    before: list[Element]
    movement: Box


def piece_roots(root: Element) -> Iterator[Element]:
    """One element for each piece: a `<music>`, or where that holds separate parts, each `<score>` and `<part>`."""
    if name_of(root) != "music":
        for child in root.iterchildren("{*}music", "{*}mei", "{*}meiCorpus"):
            yield from piece_roots(child)
    elif any(enclosing(each, "body") is not None for each in root.iter(tag_like(root, "parts"))):
        yield from (each for each in root.iter("{*}score", "{*}part") if enclosing(each, "body") is not None)
    else:
        yield root


class Layout:
    """The bars of one piece, and the sections, endings and movements that hold them."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.bars: list[Bar] = []
        self.boxes: dict[Element, Box] = {}
        self.movements: list[Box] = []
        self.inside: defaultdict[Kind, list[tuple[int, Element]]] = defaultdict(list)
        self._measure = tag_like(root, "measure")
        self._named: dict[Element, dict[str, Element]] = {}
        surveyed = self._survey()
        self.expansions = [each for name, each in surveyed if name == "expansion"]
        self.planned = _listed(self.expansions)
        self._waiting: list[Element] = []  # definitions that close a section, and so belong to the next bar
        if self._holds_bars(root, None):
            self._enter(root, (), [], None)
            self._index(surveyed)

    @cached_property
    def by_id(self) -> dict[str, Element]:
        return _by_id(self.root)

    def staff_marked(self, mark: Element) -> str:
        """The `@staff` of a mark, or else the staff of the note on which it starts."""
        if (staff := mark.get("staff")) or not (start := target(mark, "startid")):
            return staff or ""
        note = self._beside(mark).get(start)  # nearly always there, which spares an index of the whole piece
        if note is None:
            note = self.by_id.get(start)
        return "" if note is None else staff_of(note)

    def _beside(self, mark: Element) -> dict[str, Element]:
        """What stands in the same bar as a mark, by id."""
        if (measure := enclosing(mark, "measure")) is None:
            return {}
        if measure not in self._named:
            self._named[measure] = _by_id(measure)
        return self._named[measure]

    def _holds_bars(self, element: Element, movement: Box | None) -> bool:
        if not len(element) or (movement is None and name_of(element) not in _FRAMES):
            return False
        return name_of(element) not in ("div", "annot") and next(element.iter(self._measure), None) is not None

    def _enter(self, element: Element, outer: tuple[Box, ...], before: list[Element], movement: Box | None) -> bool:
        name = name_of(element)
        box = Box(element, len(self.bars), movement is None, before)
        box.as_section = name == "ending" or _is_played_reading(outer)
        if movement is None and name in MOVEMENTS:
            movement = box
        only = self._only_reading(box)
        boxes = (*outer, box)
        between: list[Element] = []
        for child in element:
            is_bar = child.tag == self._measure and movement is not None
            if (only is not None and child is not only) or not (is_bar or self._holds_bars(child, movement)):
                between.append(child)
                continue
            if box is movement and box.first == len(self.bars):
                box.head, between = box.head + between, []
            between, self._waiting = self._waiting + between, []
            if is_bar and movement:
                self.bars.append(Bar(child, boxes, between, movement))
            elif not self._enter(child, boxes, between, movement):
                between.append(child)
                continue
            between = []
        return self._leave(box, between, is_movement=box is movement)

    def _leave(self, box: Box, between: list[Element], *, is_movement: bool) -> bool:
        box.last = len(self.bars) - 1
        if box.last < box.first:
            return False
        self.boxes[box.element] = box
        if is_movement:
            self.movements.append(box)
            box.tail, self._waiting = self._waiting + between, []
        elif box.is_frame:
            box.tail = between
        else:
            self._waiting += [each for each in between if name_of(each) in DEFINITIONS]
            box.tail = [each for each in between if name_of(each) not in DEFINITIONS]
        return True

    def _only_reading(self, box: Box) -> Element | None:
        """Variant readings hold no positions, unless an expansion plays one."""
        if not _is_choice(box.element):
            return None
        main = main_reading(box.element)
        variants = (each for reading in box.element if reading is not main for each in reading.iter("*"))
        own = _listed(box.element.iter("{*}expansion"))
        box.as_section = any((name := each.get(ID)) in self.planned and name not in own for each in variants)
        return None if box.as_section else main

    def _survey(self) -> list[tuple[str, Element]]:
        """One pass over the tree finds the expansions, and all that is ever looked at inside the bars."""
        space = tag_like(self.root, "")
        names: dict[object, str] = {space + name: name for name in (*_KINDS_OF, "expansion")}
        return [(names[each.tag], each) for each in self.root.iter(*map(str, names))]

    def _index(self, surveyed: Iterable[tuple[str, Element]]) -> None:
        numbers = {each.measure: bar for bar, each in enumerate(self.bars)}
        for name, element in surveyed:
            holder = element.getparent()
            while holder is not None and holder not in numbers:
                holder = holder.getparent()
            if holder is not None:
                entry = numbers[holder], element
                for kind in _KINDS_OF.get(name, ()):
                    self.inside[kind].append(entry)


def _by_id(holder: Element) -> dict[str, Element]:
    return {name: each for each in holder.iter("*") if (name := each.get(ID))}


def _listed(expansions: Iterable[Element]) -> set[str]:
    return {name for each in expansions for name in targets(each, "plist")}


def _is_played_reading(outer: tuple[Box, ...]) -> bool:
    """Whether what stands directly in these boxes is one of the readings among which an expansion chooses."""
    return bool(outer) and outer[-1].as_section and _is_choice(outer[-1].element)


def _is_choice(element: Element) -> bool:
    return name_of(element) in ALTERNATIVES
