"""Give each hearing its verse, and stop extender lines at cuts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from playthrough.music.formats.cuts import Cut
from playthrough.music.formats.musescore.edits import Edit, Edits
from playthrough.music.formats.musescore.sheet import Found
from playthrough.music.formats.musescore.values import ZERO, child, fraction, spelt, whole
from playthrough.music.formats.verses import verses_sung
from playthrough.music.formats.xml import Element

Lines = dict[int, list[Element]]


def choose_verses(edits: Edits) -> None:
    if not edits.sheet.find("no"):
        return
    staves: defaultdict[int, defaultdict[int, Lines]] = defaultdict(lambda: defaultdict(dict))
    for staff, bar, lyric in edits.sheet.find("Lyrics"):
        staves[staff][bar].setdefault(whole(child(lyric, "no")), []).append(lyric)
    for staff, bars in staves.items():
        sung = verses_sung(edits.path, bars)
        chosen = any(verse is not None for verse in sung)
        on_one_line = chosen
        for visit, (bar, verse) in enumerate(zip(edits.path.bars, sung, strict=True)):
            lines = bars.get(bar, {})
            if len(lines) > 1:
                on_one_line = verse is not None
            # A lone second verse, as under a second ending, moves up with its neighbours: hyphens keep to a line.
            if lines and on_one_line:
                _keep(edits, staff, visit, lines, next(iter(lines)) if verse is None else verse)


def _keep(edits: Edits, staff: int, visit: int, lines: Lines, verse: int) -> None:
    others = (lyric for number, lyrics in lines.items() if number != verse for lyric in lyrics)
    numbers = (number for lyric in (lines.get(verse, ()) if verse else ()) for number in lyric.iterchildren("no"))
    edits.once(staff, visit, *(Edit("drop", each) for each in (*others, *numbers)))


def shorten_extenders(edits: Edits, route_cuts: Sequence[Cut]) -> None:
    """An extender is stored as the time from its syllable to the last note that it covers."""
    sheet = edits.sheet
    lasts = [cut.visit - 1 for cut in route_cuts if cut.left is not None]
    for found in sheet.find("ticks", "ticks_f"):
        element, in_ticks = found.element, found.element.tag == "ticks"
        if (lyric := element.getparent()) is None or lyric.tag != "Lyrics":
            continue
        if not (length := Fraction(whole(element), sheet.whole_note_ticks) if in_ticks else fraction(element)):
            continue
        for visit in edits.visits[found.bar]:
            index = bisect_right(lasts, visit - 1)
            if index < len(lasts) and (room := _room(edits, found, length, edits.path.bars[lasts[index]])) is not None:
                text = round(room * sheet.whole_note_ticks) if in_ticks else spelt(room)
                shorter = Edit("before", element, f"<{element.tag!s}>{text}</{element.tag!s}>")
                edits.once(found.staff, visit, shorter, Edit("drop", element))


def _room(edits: Edits, found: Found, length: Fraction, left: int) -> Fraction | None:
    """The time to the last note before the cut, if the extender is longer."""
    starts = edits.sheet.starts
    if starts[found.bar + 1] + length <= starts[left + 1]:
        return None
    own = edits.clock.event(found)
    begins = starts[found.bar] + own.offset
    if begins + length < starts[left + 1]:
        return None
    events = edits.clock.events(found.staff, left).items()
    offsets = [event.offset for element, event in events if element.tag == "Chord" and event.voice == own.voice]
    return max(starts[left] + max(offsets, default=ZERO) - begins, ZERO)
