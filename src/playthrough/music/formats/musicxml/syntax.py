"""Where the things in one bar stand in time, and where new ones go."""

import math
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.formats.xml import Element, insert, remove

INSTANT = 1e-6
_TIMED = ("note", "backup", "forward")
_NOTE_ORDER = (
    *("grace", "cue", "chord", "pitch", "unpitched", "rest", "duration", "tie", "instrument", "footnote", "level"),
    *("voice", "type", "dot", "accidental", "time-modification", "stem", "notehead", "notehead-text", "staff", "beam"),
    *("notations", "lyric", "play", "listen"),
)
_POSITION = ("id", "default-x", "relative-x", "bezier-x", "bezier-y", "bezier-x2", "bezier-y2", "time-only")


class Placed(NamedTuple):
    """A child of a bar, with its time."""

    element: Element
    onset: float
    end: float  # for a backup, where it leads


def number_in(text: str | None, element: Element, default: float = 0.0) -> float:
    if not text or text.isspace():
        return default
    try:
        if math.isfinite(value := float(text)) and abs(value) < 1e12:
            return value
    except ValueError:
        pass
    raise PlaythroughError(f"'{text[:20]}' in <{element.tag!s}> is no number", place=f"line {element.sourceline}")


def placed(bar: Element, divisions: float = 1.0) -> list[Placed]:
    """The bar's children in file order. Times are in quarter notes if `divisions` is the value in force."""
    found = []
    now = onset = 0.0
    for child in bar:
        tag = child.tag
        if tag not in _TIMED:
            if tag == "attributes":
                divisions = divisions_in(child, divisions)
            found.append(Placed(child, now, now))
            continue
        length, in_chord = 0.0, False
        for part in child:
            if (name := part.tag) == "duration":
                length = number_in(part.text, part) / divisions
                break
            in_chord = in_chord or name == "chord"
        if not in_chord:
            onset, now = now, max(now - length, 0.0) if tag == "backup" else now + length
        found.append(Placed(child, onset, onset + length if in_chord else now))
    return found


def divisions_in(attributes: Element, current: float) -> float:
    stated = number_in(attributes.findtext("divisions"), attributes)
    return stated if stated > INSTANT else current


def length_of(children: Iterable[Placed]) -> float:
    return max((child.end for child in children), default=0.0)


def child_holding(element: Element) -> Element:
    """The note, direction or other child of a bar in which an element lies."""
    while (parent := element.getparent()) is not None and parent.tag != "measure":
        element = parent
    return element


def timed(element: Element) -> tuple[float, float]:
    """When an element acts, and how long its bar is."""
    child = child_holding(element)
    bar = child.getparent()
    children = [] if bar is None else placed(bar)
    return next((each.onset for each in children if each.element is child), 0.0), length_of(children)


def is_opening(child: Element) -> bool:
    """Whether it stands before the first note of its bar."""
    return next(child.itersiblings("note", preceding=True), None) is None


def add_at_start(bar: Element, element: Element) -> None:
    """Put an element before all that sounds, but after the opening barline and attributes."""
    heads = ("print", "attributes", "barline", etree.Comment)
    insert(bar, next((index for index, child in enumerate(bar) if child.tag not in heads), len(bar)), element)


def add_at_end(bar: Element, element: Element) -> None:
    index = len(bar)
    while index and bar[index - 1].tag == "barline":
        index -= 1
    insert(bar, index, element)


def add_in_order(parent: Element, element: Element, order: tuple[str, ...]) -> Element:
    """Add a child at the place that the schema gives it."""
    later = order[order.index(str(element.tag)) + 1 :]
    insert(parent, next((index for index, child in enumerate(parent) if child.tag in later), len(parent)), element)
    return element


def add_to_note(note: Element, element: Element) -> Element:
    return add_in_order(note, element, _NOTE_ORDER)


def notations_of(note: Element) -> Element:
    found = note.find("notations")
    return add_to_note(note, etree.Element("notations")) if found is None else found


def text_element(tag: str, text: str) -> Element:
    element = etree.Element(tag)
    element.text = text
    return element


def copy_for_elsewhere(element: Element) -> Element:
    """A copy without the id and the position that belong to the original's place."""
    copy = deepcopy(element)
    copy.tail = None
    for each in copy.iter(etree.Element):
        for name in _POSITION:
            if name != "id" or each.tag not in ("midi-instrument", "instrument-change"):  # there it is a reference
                each.attrib.pop(name, None)
    return copy


def direction_like(model: Element, contents: Iterable[Element]) -> Element:
    """A new direction on the same staff and side as `model`, a direction or note."""
    direction = etree.Element("direction", {k: v for k, v in model.items() if k in ("placement", "system")})
    for content in contents:
        etree.SubElement(direction, "direction-type").append(content)
    direction.extend(text_element(tag, text) for tag in ("voice", "staff") if (text := model.findtext(tag)))
    return direction


def discard(element: Element) -> None:
    """Remove an element, and whatever held nothing else."""
    parent = element.getparent()
    remove(element)
    if parent is None:
        return
    if parent.tag == "direction" and parent.find("direction-type") is None:
        for kept in list(parent.iterchildren("sound", "listening")):
            parent.addprevious(kept)
        remove(parent)
    elif parent.tag in _WRAPPERS and next(_content(parent), None) is None:
        discard(parent)


_WRAPPERS = ("direction-type", "notations", "ornaments", "technical", "attributes", "measure-style", "lyric", "barline")


def _content(element: Element) -> Iterator[Element]:
    return element.iterchildren(etree.Element)
