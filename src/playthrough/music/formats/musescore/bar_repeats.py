"""Write out a bar-repeat sign where the bars before it are no longer the ones that it means."""

from collections.abc import Iterator
from copy import deepcopy

from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.similes import SIMILES, read_similes
from playthrough.music.formats.musescore.syntax import whole
from playthrough.music.formats.xml import Element, remove

_NOTES = ("Chord", "Rest", "Tuplet", "endTuplet", "location", "tick")
_LEFT_BEHIND = ("Lyrics", "Slur", "Tie", "endSpanner", "PartialTie", "Beam")


def spell_out_similes(edits: Edits) -> None:
    bars = edits.order.bars
    for (staff, bar), (group, model) in read_similes(edits.sheet).items():
        needed = list(range(group.start - len(group), group.stop))
        for visit in edits.order.visits[bar]:
            first = visit - (bar - needed[0])
            if first < 0 or bars[first : first + len(needed)] != needed:
                _spell_out(edits, staff, visit, model)


def _spell_out(edits: Edits, staff: int, visit: int, model: int) -> None:
    sheet = edits.sheet
    bar = edits.order.bars[visit]
    measure, source = sheet.bars[staff][bar], sheet.bars[staff][model]
    sign = next(measure.iter(*SIMILES, "Rest"), None)  # in a group of bars, all but one hold a hidden rest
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
        for line in copy.findall(".//Spanner"):
            if line.find("*/location/measures") is not None:
                remove(line)
        yield anew(copy, *(_LEFT_BEHIND if voice.tag == "Measure" else ("Lyrics", "PartialTie")))
