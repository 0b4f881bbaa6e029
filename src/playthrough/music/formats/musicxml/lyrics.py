"""Choose what belongs to one hearing of a bar: its verse, and whatever is marked `time-only`."""

from collections import defaultdict
from collections.abc import Collection

from lxml import etree

from playthrough.music.builder.builder import parse_passes
from playthrough.music.cuts.verses import singers, verses_sung
from playthrough.music.formats.musicxml.survey import Found
from playthrough.music.formats.musicxml.syntax import add_to_note, discard
from playthrough.music.formats.musicxml.ties import remove_tie
from playthrough.music.formats.xml import Element, remove
from playthrough.music.order import PlayOrder

_KEPT_BY_A_REST = ("duration", "voice", "type", "dot", "time-modification", "staff")
Verses = tuple[int | None, ...]  # a line for each group of singers


def _line_of(lyric: Element) -> str:
    return lyric.get("number") or lyric.get("name") or "1"


class Lyrics:
    """The lines of lyrics in one part."""

    def __init__(self, found: Found) -> None:
        # A number is any token, such as "part1verse2"; shorter ones first gives the order of their digits.
        names = [_line_of(lyric) for _, lyric in found]
        self.names = sorted(set(names), key=lambda name: (len(name), name))
        self.lines: defaultdict[int, set[int]] = defaultdict(set)
        by_voice: defaultdict[str | None, set[int]] = defaultdict(set)
        if len(self.names) > 1:
            timed = {bar for bar, lyric in found if lyric.get("time-only")}
            lines, heard = {name: line for line, name in enumerate(self.names)}, set[int]()
            for (bar, lyric), name in zip(found, names, strict=True):
                if bar in timed or _child(lyric, "text") is None:
                    continue
                self.lines[bar].add(lines[name])
                if len(heard) < len(lines):  # once one voice has every line, the others change nothing
                    voice = _child(lyric.getparent(), "voice")
                    heard = by_voice[None if voice is None else voice.text]
                    heard.add(lines[name])
        self.singers = [{line for voice in group for line in by_voice[voice]} for group in singers(by_voice)]

    def sung(self, order: PlayOrder) -> dict[int, Verses]:
        """The verses to keep, for each visit that leaves any out."""
        each = [verses_sung(order, {bar: own & lines for bar, lines in self.lines.items()}) for own in self.singers]
        return {visit: verses for visit, verses in enumerate(zip(*each, strict=True)) if set(verses) != {None}}

    def keep(self, bar: Element, verses: Verses) -> None:
        for own, verse in zip(self.singers, verses, strict=True):
            if verse is None:
                continue
            others = {self.names[line] for line in own - {verse}}
            for lyric in list(bar.iter("lyric")):
                if _line_of(lyric) in others:
                    remove(lyric)
                elif _line_of(lyric) == self.names[verse] and verse != min(own):
                    move_to_first_line(lyric, self.names[min(own)])


def _child(parent: Element | None, tag: str) -> Element | None:
    return None if parent is None else next(parent.iterchildren(tag), None)


def move_to_first_line(lyric: Element, first: str) -> None:
    lyric.set("name" if "name" in lyric.attrib and "number" not in lyric.attrib else "number", first)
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
