"""The links between a score, its parts and its linked staves, from version 3 to 4.4.

There a link has no id. It names a staff, voice and moment, and counts through the linked things that stand there, so
taking out a segno upsets the links of its neighbours. Links are therefore given names before unfolding, and counted
again afterwards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from lxml import etree

from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import child, fraction, whole
from playthrough.music.formats.xml import Element, remove

_NAME = "playthrough-link"


class Spot(NamedTuple):
    """A staff, a voice and a time."""

    staff: int
    voice: int
    time: Fraction


class _Guess:
    """MuseScore's guess at a link's index: one more than the last, if that was at the same spot."""

    def __init__(self) -> None:
        self.spot: Spot | None = None
        self.index = 0

    def next(self, spot: Spot) -> int:
        self.spot, self.index = spot, self.index + 1 if spot == self.spot else 0
        return self.index


def name_links(sheets: Sequence[Sheet]) -> None:
    """The first sheet is the full score."""
    mains: defaultdict[Spot, list[Element]] = defaultdict(list)
    for number, sheet in enumerate(sheets):
        guess = _Guess()
        for serial, (link, spot) in enumerate(_links(sheet)):
            index = guess.next(spot) + whole(child(link, "indexDiff"))
            if link.tag == "linkedMain":
                if number == 0:
                    link.set(_NAME, str(serial))
                    mains[spot].append(link)
            elif main := [each for each in mains[spot][max(index, 0) : index + 1] if _kind(each) == _kind(link)]:
                link.set(_NAME, main[0].get(_NAME, ""))


def count_links(sheets: Sequence[Sheet]) -> None:
    """A link to something that is gone goes too."""
    mains: defaultdict[Spot, dict[str | None, int]] = defaultdict(dict)
    sizes = Counter[Spot]()
    for number, sheet in enumerate(sheets):
        guess = _Guess()
        for link, spot in _links(sheet):
            name = link.get(_NAME)
            link.attrib.clear()
            if link.tag == "linkedMain":
                guess.next(spot)
                if number == 0:
                    mains[spot][name] = sizes[spot]
                    sizes[spot] += 1
            elif name is None or name not in mains[spot]:
                remove(link)
            else:
                etree.strip_elements(link, "indexDiff")
                if difference := mains[spot][name] - guess.next(spot):
                    etree.SubElement(link, "indexDiff").text = str(difference)


def _kind(link: Element) -> object:
    return next((each.tag for each in link.iterancestors()), None)


def _links(sheet: Sheet) -> Iterator[tuple[Element, Spot]]:
    """Every link in the order read, with the spot in the full score that it is at or points to."""
    clock = Clock(sheet)
    for staff, bars in enumerate(sheet.bars):
        origin = whole(child(sheet.definitions[staff][1], "linkedTo"), staff + 1) - 1
        for bar in range(sheet.size + 1):
            frames = sheet.frames.get(bar, []) if staff == 0 else []
            for holder in (*frames, *bars[bar : bar + 1]):
                for link in list(holder.iter("linked", "linkedMain")):
                    spot = Spot(staff if link.tag == "linkedMain" else origin, 0, sheet.starts[bar])
                    if holder.tag == "Measure":
                        event = clock.event(Found(staff, bar, link))
                        spot = Spot(spot.staff, event.voice, spot.time + event.offset)
                    yield link, _moved(spot, child(link, "location"))


def _moved(spot: Spot, way: Element | None) -> Spot:
    if way is None:
        return spot
    staves, voices = whole(child(way, "staves")), whole(child(way, "voices"))
    return Spot(spot.staff + staves, spot.voice + voices, spot.time + fraction(child(way, "fractions")))
