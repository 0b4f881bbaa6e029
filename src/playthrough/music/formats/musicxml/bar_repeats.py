"""Keep multi-bar rests and bar-repeat signs from reaching across a cut."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from playthrough.music.formats.musicxml.state import ATTRIBUTE_ORDER, opening_attributes
from playthrough.music.formats.musicxml.survey import Found
from playthrough.music.formats.musicxml.syntax import add_in_order, copy_for_elsewhere, discard, number_in
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder


class Restyling(NamedTuple):
    """Make `sign`, or nothing, a bar's only one of its kind on this staff."""

    tag: str
    staff: str | None
    sign: bytes | None

    def apply(self, bar: Element) -> None:
        for style in bar.findall("attributes/measure-style"):
            if style.get("number") == self.staff and (old := style.find(self.tag)) is not None:
                discard(old)
        if self.sign:
            style = etree.Element("measure-style", {"number": self.staff} if self.staff else {})
            add_in_order(opening_attributes(bar), style, ATTRIBUTE_ORDER).append(etree.XML(self.sign))


def restylings(attributes: Found, order: PlayOrder) -> dict[int, tuple[Restyling, ...]]:
    """The changes for each visit that needs any."""
    signs: dict[tuple[str, str | None], Found] = {}
    for bar, each in attributes:
        for style in each.iterchildren("measure-style"):
            for sign in style.iterchildren("multiple-rest", "measure-repeat"):
                signs.setdefault((str(sign.tag), style.get("number")), []).append((bar, sign))
    changes: dict[int, tuple[Restyling, ...]] = {}
    for (tag, staff), found in signs.items():
        for visit, new in (_rests if tag == "multiple-rest" else _bar_repeats)(found, order):
            written = None if new is None else etree.tostring(new, with_tail=False)
            changes[visit] = (*changes.get(visit, ()), Restyling(tag, staff, written))
    return changes


def _legs(order: PlayOrder) -> Iterator[tuple[range, int]]:
    """Each leg's bars, and what to add to one of them to get its visit."""
    visit = 0
    for leg in order.legs:
        yield leg.bars, visit - leg.bars.start
        visit += len(leg.bars)


def _size(sign: Element) -> int:
    return max(int(number_in(sign.text, sign, 1)), 1)


def _rests(rests: Found, order: PlayOrder) -> Iterator[tuple[int, Element | None]]:
    firsts = [bar for bar, _ in rests]
    for bars, shift in _legs(order):
        for index in {bisect_right(firsts, edge) - 1 for edge in (bars[0], bars[-1])} - {-1}:
            first, sign = rests[index]
            played = range(max(first, bars.start), min(first + _size(sign), bars.stop))
            if 0 < len(played) < _size(sign):
                shorter = copy_for_elsewhere(sign)
                shorter.text = str(len(played))
                yield played.start + shift, shorter if len(played) > 1 else None


def _bar_repeats(signs: Found, order: PlayOrder) -> Iterator[tuple[int, Element | None]]:
    """The sign means "as the bar before", so after a cut the notes, which the file always holds, are shown once."""
    where = [bar for bar, _ in signs]

    def in_force(bar: int) -> Element | None:
        index = bisect_right(where, bar) - 1
        return signs[index][1] if index >= 0 and signs[index][1].get("type") == "start" else None

    showing = False
    for bars, shift in _legs(order):
        sign = in_force(bars.start)
        spelled = bars[: 1 if sign is None else _size(sign)]
        stop = etree.Element("measure-repeat", type="stop") if showing else None
        if bars.start or shift:
            for bar in {bars.start, *where[bisect_left(where, spelled.start) : bisect_left(where, spelled.stop)]}:
                yield bar + shift, stop if bar == bars.start else None
            if sign is not None and spelled.stop in bars:
                yield spelled.stop + shift, in_force(spelled.stop)
        showing = in_force(bars[-1]) is not None and (len(spelled) < len(bars) or not (bars.start or shift))
