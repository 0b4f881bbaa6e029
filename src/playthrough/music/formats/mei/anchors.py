"""Where a spanner starts and stops: at a note, or at a beat."""

from collections.abc import Iterator
from typing import NamedTuple

from playthrough.music.formats.mei.edits import Edits, is_sounding
from playthrough.music.formats.mei.syntax import enclosing, number, reach, staff_of, target
from playthrough.music.formats.xml import Element

Voice = tuple[str, str]  # the numbers of a staff and a layer
# What else may place an end, and so goes when that end moves.
OTHER_STARTS = dict.fromkeys(("startid", "tstamp.ges", "tstamp.real", "startho", "startvo", "startto", "ho", "to"))
OTHER_ENDS = dict.fromkeys(("endid", "dur", "tstamp2.ges", "tstamp2.real", "endho", "endvo", "endto"))


class Anchor(NamedTuple):
    """One end of a spanner in the result, and the attributes that put it there. None takes an attribute away."""

    note: Element | None
    beat: str  # counts only where there is no note
    attributes: dict[str, str | None]

    def timestamp(self, edits: Edits, bar: int) -> float:
        return number(self.beat if self.note is None else edits.beat(bar, self.note)) or 0


def note_named(edits: Edits, bar: int, spanner: Element, attribute: str) -> Element | None:
    """The note or chord of a bar at which `startid` or `endid` points."""
    name = target(spanner, attribute)
    return edits.named(bar).get(name) if name in edits.copies.bar_of else None


def last_beat(spanner: Element) -> str:
    return reach(spanner.get("tstamp2", ""))[1]


def voice_of(spanner: Element, note: Element | None) -> Voice:
    """The voice of one of a spanner's notes, or else the one that it names."""
    if note is None or (layer := enclosing(note, "layer")) is None:
        return _first_word(spanner.get("staff", "")), _first_word(spanner.get("layer", ""))
    return staff_of(note), layer.get("n", "1")


def outer_note(edits: Edits, visit: int, voice: Voice, *, last: bool) -> Element | None:
    """The first or last note of a voice, or of another layer of its staff if it has none in this bar."""
    return next(_notes_from_edge(edits, edits.order.bars[visit], voice, last=last), None)


def _notes_from_edge(edits: Edits, bar: int, voice: Voice, *, last: bool) -> Iterator[Element]:
    layers = edits.events(bar)
    on_staff = [each for each in layers if each[0] == voice[0]]
    for each in sorted(on_staff, key=lambda other: other != voice):
        yield from filter(is_sounding, reversed(layers[each]) if last else layers[each])


def _first_word(numbers: str) -> str:
    return (numbers.split() or ["1"])[0]
