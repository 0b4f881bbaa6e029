"""Signs for "play the bars before again": read them, and write them out where a cut changes their meaning."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from playthrough.music.cuts.bar_repeats import displaced
from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, whole
from playthrough.music.formats.xml import Element, remove

BAR_REPEATS = ("RepeatMeasure", "MeasureRepeat")
_LONGEST_GROUP = 4
_NOTES = ("Chord", "Rest", "Tuplet", "endTuplet", "location", "tick")
_LEFT_BEHIND = ("Lyrics", "Slur", "Tie", "endSpanner", "PartialTie", "Beam")


class BarRepeat(NamedTuple):
    """A bar that is written as a sign to play an earlier one again."""

    group: range  # the bars that share one sign
    model: int  # the bar with the notes


def read_bar_repeats(sheet: Sheet) -> dict[tuple[int, int], BarRepeat]:
    """The signs by staff and bar. The sign for several bars stands in one of them, which says which one it is."""
    found: dict[tuple[int, int], BarRepeat] = {}
    for staff, bar, sign in sheet.find(*BAR_REPEATS):
        size = min(max(whole(child(sign, "subtype"), 1), 1), _LONGEST_GROUP)
        first = bar + 1 - min(max(whole(child(sheet.bars[staff][bar], "measureRepeatCount"), 1), 1), size)
        if first >= size and first + size <= sheet.size:
            group = range(first, first + size)
            for each in group:
                earlier = found.get((staff, each - size))
                found[staff, each] = BarRepeat(group, earlier.model if earlier else each - size)
    return found


def write_out_bar_repeats(edits: Edits) -> None:
    """Put the notes in place of each sign that no longer follows the bars that it means."""
    for (staff, bar), (group, model) in read_bar_repeats(edits.sheet).items():
        for visit in displaced(edits.order, bar, reach=bar - group.start + len(group), ahead=group[-1] - bar):
            _spell_out(edits, staff, visit, model)


def _spell_out(edits: Edits, staff: int, visit: int, model: int) -> None:
    sheet = edits.sheet
    bar = edits.order.bars[visit]
    measure, source = sheet.bars[staff][bar], sheet.bars[staff][model]
    sign = next(measure.iter(*BAR_REPEATS, "Rest"), None)  # in a group of bars, all but one hold a hidden rest
    if sign is None:
        return
    edits.once(staff, visit, *(Edit("drop", each) for each in (sign, *measure.iterchildren("measureRepeatCount"))))
    if sheet.flat:
        for note in (*_notes(source, sheet.tick(bar) - sheet.tick(model)), f"<tick>{sheet.tick(bar + 1)}</tick>"):
            edits.once(staff, visit, Edit("before", sign, note))
        return
    for index, voice in enumerate(source.iterchildren("voice")):
        if index:
            edits.once(staff, visit, Edit("into", measure, f"<voice>{''.join(_notes(voice))}</voice>"))
        else:
            edits.once(staff, visit, *(Edit("before", sign, note) for note in _notes(voice)))


def _notes(voice: Element, ticks_later: int = 0) -> Iterator[str]:
    """The notes alone, with the ties and slurs that stay within the bar."""
    for element in voice.iterchildren(*_NOTES):
        if element.tag == "tick":
            yield f"<tick>{whole(element) + ticks_later}</tick>"
            continue
        copy = deepcopy(element)
        for spanner in copy.findall(".//Spanner"):
            if spanner.find("*/location/measures") is not None:
                remove(spanner)
        yield anew(copy, *(_LEFT_BEHIND if voice.tag == "Measure" else ("Lyrics", "PartialTie")))
