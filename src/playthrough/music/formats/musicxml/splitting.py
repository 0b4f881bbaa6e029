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
    stretches = _Stretches(bar, times, divisions)
    barlines = {round(each.onset, 9): order for order, each in enumerate(children) if each.element.tag == "barline"}
    for order, (element, onset, end) in enumerate(children):
        if element.tag == "barline":
            stretches.add_barline(element, onset)
        elif element.tag not in ("backup", "forward"):
            closes = element.tag != "note" and order < barlines.get(round(onset, 9), -1)
            stretches.add(element, onset, end, closes=closes)
    return stretches.bars


class _Stretches:
    """The bars that one bar becomes when it is split at these times."""

    def __init__(self, bar: Element, times: Sequence[float], divisions: float) -> None:
        later = {name: value for name, value in bar.items() if name not in ("id", "width")} | {"implicit": "yes"}
        self.bars = [etree.Element("measure", bar.attrib), *(etree.Element("measure", later) for _ in times)]
        self._times, self._divisions = times, divisions
        self._cursors = [0.0, *times]

    def add_barline(self, barline: Element, onset: float) -> None:
        is_last = barline.get("location", "right") == "right" and round(onset, 9) not in self._times
        self.bars[-1 if is_last else bisect_left(self._times, onset - INSTANT)].append(barline)

    def add(self, element: Element, onset: float, end: float, *, closes: bool) -> None:
        """What `closes` stays before a split at its own time. What lasts across a split is divided."""
        times = self._times
        index = bisect_left(times, onset - INSTANT) if closes else bisect_right(times, onset + INSTANT)
        while index < len(times) and end > times[index] + INSTANT:
            element, held = _divided(element, times[index] - onset, end - times[index], self._divisions)
            self._put(element, index, onset, times[index])
            element, onset, index = held, times[index], index + 1
        self._put(element, index, onset, end)

    def _put(self, element: Element, index: int, onset: float, end: float) -> None:
        if element.find("chord") is None:
            if abs(gap := onset - self._cursors[index]) > INSTANT:
                move = etree.SubElement(self.bars[index], "forward" if gap > 0 else "backup")
                move.append(_duration(abs(gap), self._divisions))
            self._cursors[index] = end
        self.bars[index].append(element)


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
