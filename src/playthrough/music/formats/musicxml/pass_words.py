"""Directions that name a pass: read as one text with their dynamics, and reworded for each visit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml import etree

from playthrough.music.cuts.pass_words import Wording, Wordings
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.syntax import child_holding, discard, text_element
from playthrough.music.formats.xml import Element, remove
from playthrough.music.order import PlayOrder
from playthrough.music.words.navigation import without
from playthrough.music.words.passes import SYMBOL, may_name_a_pass, read_passes

_PRINTED = ("words", "dynamics", "metronome")
_LINES = ("dashes", "bracket", "wedge")


class Rewording(NamedTuple):
    """A change to one direction of a bar, which is given by its place among them."""

    place: int
    wording: Wording | None  # None leaves the words
    lines: tuple[tuple[str, str], ...] = ()  # the ends of lines that go with the words, by tag and number


def naming_text(direction: Element) -> str:
    """All that a direction prints, if that names a pass."""
    if direction.tag != "direction":
        return ""
    if not any(may_name_a_pass(each.text or "") for each in direction.iter("words", "other-dynamics")):
        return ""
    text = " ".join(map(_text, direction.iter(*_PRINTED)))
    return text if read_passes(text) else ""


def _text(element: Element) -> str:
    if element.tag == "dynamics":
        return "".join(
            each.text or "" if each.tag == "other-dynamics" else str(each.tag) for each in element.iterchildren("*")
        )
    return SYMBOL if element.tag == "metronome" else element.text or ""


def rewordings(part: Part, order: PlayOrder, wordings: Wordings) -> Mapping[int, Sequence[Rewording]]:
    """By visit, the changes to one part."""
    changes: defaultdict[int, list[Rewording]] = defaultdict(list)
    for direction, bar in _candidates(part).items():
        if not (by_visit := wordings.by_visit(bar, naming_text(direction))):
            continue
        place, lines = _place(direction), list(_lines_from(direction, bar, part, order))
        for visit, wording in by_visit.items():
            changes[visit].append(Rewording(place, wording, () if wording.text else tuple(key for key, _, _ in lines)))
            for key, stop_bar, stop_place in () if wording.text else lines:
                changes[visit + stop_bar - bar].append(Rewording(stop_place, None, (key,)))
    return {visit: tuple(own) for visit, own in changes.items()}


def _candidates(part: Part) -> dict[Element, int]:
    words = [(bar, each) for bar, each in part.found["words"] if may_name_a_pass(each.text or "")]
    dynamics = [(bar, each) for bar, each in part.found["dynamics"] if any(sign.text for sign in each)]
    return {child_holding(each): bar for bar, each in words + dynamics}


def _place(direction: Element) -> int:
    return len(list(direction.itersiblings("direction", preceding=True)))


def _lines_from(
    direction: Element, bar: int, part: Part, order: PlayOrder
) -> Iterator[tuple[tuple[str, str], int, int]]:
    """The lines that begin with a direction and cross no cut, each with the bar and the place of its end."""
    for start in direction.iter(*_LINES):
        if start.get("type") in ("stop", "continue"):
            continue
        ends = part.found[start.tag]
        later = ends[ends.index((bar, start)) + 1 :]
        stops = (each for each in later if _key(each[1]) == _key(start) and each[1].get("type") == "stop")
        if (stop := next(stops, None)) and not order.edges_between(bar, stop[0]):
            yield _key(start), stop[0], _place(child_holding(stop[1]))


def _key(line: Element) -> tuple[str, str]:
    return str(line.tag), line.get("number", "1")


def reword(bar: Element, changes: Sequence[Rewording]) -> None:
    directions = bar.findall("direction")
    for place, wording, lines in changes:
        if wording is not None:
            _reword(directions[place], wording)
        for end in list(directions[place].iter(*_LINES)):
            if _key(end) in lines and (end.get("type") == "stop") == (wording is None):
                discard(end)


def _reword(direction: Element, wording: Wording) -> None:
    printed = list(direction.iter(*_PRINTED))
    if not wording.text:
        for sound in direction.findall("sound"):
            remove(sound)
        for element in printed:
            discard(element)
    elif wording.level:
        _replace(printed, etree.fromstring(f"<dynamics><{wording.level}/></dynamics>"))
        for sound in direction.findall("sound") if wording.varies else ():
            sound.attrib.pop("dynamics", None)
    elif wording.removed:
        _shorten(printed, wording.removed)
    else:
        kept = [each for each in printed if each.tag == "metronome" and SYMBOL in wording.text]
        _replace([each for each in printed if each not in kept], text_element("words", wording.words))


def _replace(printed: Sequence[Element], new: Element) -> None:
    """Put one element in the place of several, in a `<direction-type>` of its own."""
    if (first := printed[0].getparent()) is not None:
        if printed[0].tag == new.tag:
            new.attrib.update(printed[0].attrib)
        holder = etree.Element("direction-type")
        holder.append(new)
        first.addprevious(holder)
    for element in printed:
        discard(element)


def _shorten(printed: Sequence[Element], removed: Sequence[tuple[int, int]]) -> None:
    offset = 0
    for element, text in [(each, _text(each)) for each in printed]:
        kept = without(text, removed, offset)
        offset += len(text) + 1
        if not kept and text:
            discard(element)
        elif element.tag == "words":
            element.text = kept
        elif kept != text:
            element[:] = [text_element("other-dynamics", kept)]
