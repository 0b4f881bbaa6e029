"""What is marked `time-only`: notes, ties, sounds and lyrics that belong to some times through."""

from collections.abc import Collection
from typing import NamedTuple

from lxml import etree

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.passes import time_through, times_through
from playthrough.music.formats.musicxml.syntax import add_to_note, discard
from playthrough.music.formats.musicxml.tie_ends import remove_tie
from playthrough.music.formats.xml import Element, remove
from playthrough.music.order import PlayOrder

_KEPT_BY_A_REST = ("duration", "voice", "type", "dot", "time-modification", "staff")


class Time(NamedTuple):
    """One time through a bar."""

    number: int
    verse: int  # that is asked for, or 0
    among: frozenset[int]  # all the times that the bar is played

    def choose(self, bar: Element, *, all_verses: bool) -> None:
        """Keep what sounds this time through."""
        for element in bar.findall(".//*[@time-only]"):
            wanted = parse_passes(element.attrib.pop("time-only"))
            if element.tag != "lyric":
                if wanted and self.number not in wanted:
                    _silence(element)
            elif not all_verses:
                _choose_lyric(element, _is_kept(wanted, self))


def time_of(order: PlayOrder, visit: int) -> Time:
    return Time(time_through(order, visit), order.verse(visit), frozenset(times_through(order, order.bars[visit])))


def _is_kept(wanted: Collection[int], time: Time) -> bool:
    """A syllable whose time never comes stays on the last one, so that it is not lost."""
    if time.verse:
        return time.verse in wanted
    return time.number in wanted or (time.number == max(time.among) and time.among.isdisjoint(wanted))


def _choose_lyric(lyric: Element, is_kept: bool) -> None:
    note = lyric.getparent()
    if not is_kept:
        remove(lyric)
    elif note is not None and len(note.findall("lyric")) == 1:
        lyric.set("name" if "name" in lyric.attrib and "number" not in lyric.attrib else "number", "1")
        for name in ("default-y", "relative-y"):
            lyric.attrib.pop(name, None)


def _silence(element: Element) -> None:
    parent, following = element.getparent(), element.getnext()
    if element.tag == "tie" and parent is not None:
        remove_tie(parent, element.get("type", ""))
    elif element.tag != "note" or element.find("chord") is not None or element.find("duration") is None:
        discard(element)
    elif following is not None and (chord := following.find("chord")) is not None:
        remove(chord)
        remove(element)
    else:
        remove_tie(element, "start")
        remove_tie(element, "stop")
        for child in list(element):
            if child.tag not in (*_KEPT_BY_A_REST, "notations"):  # slurs and tuplets must keep both their ends
                remove(child)
        add_to_note(element, etree.Element("rest"))
