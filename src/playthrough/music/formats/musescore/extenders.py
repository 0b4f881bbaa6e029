"""Stop the extender lines of lyrics at cuts."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction

from playthrough.music.cuts.cut import Cut
from playthrough.music.formats.musescore.edits import Edit, Edits
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import ZERO, fraction, spelt, whole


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
        for visit in edits.order.visits[found.bar]:
            index = bisect_right(lasts, visit - 1)
            if index < len(lasts) and (room := _room(edits, found, length, edits.order.bars[lasts[index]])) is not None:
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
