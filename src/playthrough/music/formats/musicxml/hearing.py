"""Choose what belongs to one hearing of a bar: its verse, and whatever is marked `time-only`."""

from collections import defaultdict
from collections.abc import Collection

from lxml import etree

from playthrough.music.builder import parse_passes
from playthrough.music.formats.musicxml.bars import add_to_note, discard
from playthrough.music.formats.musicxml.survey import Found
from playthrough.music.formats.musicxml.ties import remove_tie
from playthrough.music.formats.xml import Element, remove

_KEPT_BY_A_REST = ("duration", "voice", "type", "dot", "time-modification", "staff")


class Lyrics:
    """The lines of lyrics in one part."""

    def __init__(self, found: Found) -> None:
        names: defaultdict[int, set[str]] = defaultdict(set)
        if len({lyric.get("number", "1") for _, lyric in found}) > 1:
            timed = {bar for bar, lyric in found if lyric.get("time-only")}
            for bar, lyric in found:
                if bar not in timed and lyric.find("text") is not None:
                    names[bar].add(lyric.get("number", "1"))
        # A number is any token, such as "part1verse2"; shorter ones first gives the order of their digits.
        self.names = sorted({name for each in names.values() for name in each}, key=lambda name: (len(name), name))
        self.lines = {bar: [self.names.index(name) for name in each] for bar, each in names.items()}

    def keep(self, bar: Element, line: int) -> None:
        for lyric in list(bar.iter("lyric")):
            if lyric.get("number", "1") != self.names[line]:
                remove(lyric)
            elif line:
                move_to_first_line(lyric, self.names[0])


def move_to_first_line(lyric: Element, first: str) -> None:
    lyric.set("number", first)
    for name in ("default-y", "relative-y"):
        lyric.attrib.pop(name, None)


def choose_for_time(bar: Element, time: int, times: Collection[int], *, all_verses: bool) -> None:
    """Keep what sounds this time through; `times` are all the times that the bar is played."""
    for element in bar.findall(".//*[@time-only]"):
        wanted = parse_passes(element.attrib.pop("time-only"))
        if element.tag == "lyric":
            never_sung = time == max(times) and set(wanted).isdisjoint(times)
            if not (all_verses or time in wanted or never_sung):
                remove(element)
            elif not all_verses and (note := element.getparent()) is not None and len(note.findall("lyric")) == 1:
                move_to_first_line(element, "1")
        elif wanted and time not in wanted:
            _silence(element)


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
