"""Keep multi-bar rests and bar-repeat signs from reaching across a cut."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lxml import etree

from playthrough.music.cuts.bar_repeats import displaced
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
    """The start or stop that each visit needs. Where a sign is displaced its notes, which the file holds, are shown."""
    written = dict(signs)
    in_force: dict[int, Element] = {}
    for (first, sign), (stop, _) in pairwise([*signs, (len(order.roadmap), signs[0][1])]):
        if sign.get("type") == "start":
            in_force |= dict.fromkeys(range(first, stop), sign)
    spelled = {visit for bar, sign in in_force.items() for visit in displaced(order, bar, _size(sign))}
    showing = None
    for visit, bar in enumerate(order.bars):
        wanted = None if visit in spelled else in_force.get(bar)
        if wanted is showing:
            if bar in written:
                yield visit, None
        elif wanted is not None:
            if wanted is not written.get(bar):
                yield visit, wanted
        elif bar in in_force or bar not in written:
            yield visit, etree.Element("measure-repeat", type="stop")
        showing = wanted
