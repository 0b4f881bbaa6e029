"""Split a bar in every part where a barline inside it carries a sign."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import islice

from lxml import etree

from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
    Placed,
    discard,
    divisions_in,
    length_of,
    placed,
    text_element,
)
from playthrough.music.formats.musicxml.tie_ends import add_tie, remove_tie
from playthrough.music.formats.xml import Element, remove
from playthrough.music.signs import Coda, Fine, Jump, Segno, Sign, ToCoda
from playthrough.music.words.navigation import read_words

_NEAREST = 8  # directions
_SIGNS = ("repeat", "ending", "segno", "coda")


def split_bars(parts: Sequence[Element], inner: Sequence[Element]) -> list[int]:
    """Replace each such bar by its stretches, and give the position of every bar that results."""
    signed = {each for each in inner if _bears_sign(each)}
    holders = {each.getparent() for each in signed}
    divisions = [1.0] * len(parts)
    positions: list[int] = []
    stretches: list[list[Element]] = [[] for _ in parts]
    for index, bars in enumerate(zip(*(part.findall("measure") for part in parts), strict=True)):
        times = _split_times(bars, divisions, signed) if holders.intersection(bars) else []
        positions += [index + 1] * (len(times) + 1)
        for number, bar in enumerate(bars):
            opening = divisions[number]
            for attributes in bar.iterchildren("attributes"):
                divisions[number] = divisions_in(attributes, divisions[number])
            stretches[number] += _split(bar, placed(bar, opening), times, divisions[number]) if times else [bar]
    for part, bars_of_part in zip(parts, stretches, strict=True):
        part[:] = bars_of_part
    return positions


def _bears_sign(barline: Element) -> bool:
    """Whether a sign is on this barline, or is printed against a double one, as a Fine before an upbeat is."""
    if next(barline.iterchildren(*_SIGNS), None) is not None:
        return True
    if barline.findtext("bar-style") not in ("light-light", "light-heavy", "heavy-heavy"):
        return False
    return any(isinstance(sign, Fine | ToCoda | Jump) for sign in _signs_beside(barline, preceding=True)) or any(
        isinstance(sign, Segno | Coda) for sign in _signs_beside(barline, preceding=False)
    )


def _signs_beside(barline: Element, *, preceding: bool) -> Iterator[Sign]:
    for direction in islice(barline.itersiblings("direction", preceding=preceding), _NEAREST):
        yield from read_words(wording_of(direction).text).signs


def _split_times(bars: Sequence[Element], divisions: Sequence[float], signed: set[Element]) -> list[float]:
    times = set()
    for children in map(placed, bars, divisions):
        length = length_of(children)
        for element, onset, _ in children:
            if element in signed:
                element.set("location", "left" if onset < INSTANT else "right")
                if INSTANT < onset < length - INSTANT:
                    times.add(round(onset, 9))
    return sorted(times)


def _split(bar: Element, children: Sequence[Placed], times: Sequence[float], divisions: float) -> list[Element]:
    later = {name: value for name, value in bar.items() if name not in ("id", "width")} | {"implicit": "yes"}
    stretches = [etree.Element("measure", bar.attrib), *(etree.Element("measure", later) for _ in times)]
    cursors = [0.0, *times]

    def put(element: Element, index: int, onset: float, end: float) -> None:
        if element.find("chord") is None:
            if abs(gap := onset - cursors[index]) > INSTANT and element.tag != "barline":
                move = etree.SubElement(stretches[index], "forward" if gap > 0 else "backup")
                move.append(_duration(abs(gap), divisions))
            cursors[index] = cursors[index] if element.tag == "barline" else end
        stretches[index].append(element)

    barlines = {round(each.onset, 9): order for order, each in enumerate(children) if each.element.tag == "barline"}
    for order, (element, onset, end) in enumerate(children):
        if element.tag in ("backup", "forward"):
            continue
        if element.tag == "barline":
            is_last = element.get("location", "right") == "right" and round(onset, 9) not in times
            put(element, len(times) if is_last else bisect_left(times, onset - INSTANT), onset, end)
            continue
        closes = element.tag != "note" and order < barlines.get(round(onset, 9), -1)
        index = bisect_left(times, onset - INSTANT) if closes else bisect_right(times, onset + INSTANT)
        while index < len(times) and end > times[index] + INSTANT:
            element, held = _divided(element, times[index] - onset, end - times[index], divisions)
            put(element, index, onset, times[index])
            element, onset, index = held, times[index], index + 1
        put(element, index, onset, end)
    return stretches


def _duration(quarters: float, divisions: float) -> Element:
    return text_element("duration", f"{quarters * divisions:.6f}".rstrip("0").rstrip("."))


def _divided(note: Element, first: float, second: float, divisions: float) -> tuple[Element, Element]:
    """A note that sounds across the sign becomes two that are tied."""
    for looks in list(note.iterchildren("type", "dot")):
        remove(looks)
    held = deepcopy(note)
    held.attrib.pop("id", None)
    for once in list(held.iterchildren("lyric", "notations", "accidental", "beam")):
        discard(once)
    for each, quarters in ((note, first), (held, second)):
        for duration in each.findall("duration"):
            each.replace(duration, _duration(quarters, divisions))
        for rest in each.iterchildren("rest"):
            rest.attrib.pop("measure", None)
    if note.find("rest") is None:
        if note.find("tie[@type='start']") is not None:
            add_tie(held, "start")
        remove_tie(held, "stop")
        add_tie(note, "start")
        add_tie(held, "stop")
    return note, held
