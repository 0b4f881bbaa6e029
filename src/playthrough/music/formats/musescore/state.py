"""What holds until it is changed: clef, key, metre, instrument, capo, and the playback of techniques and swing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import child, whole
from playthrough.music.formats.xml import Element

# What tells two settings of one kind apart.
_GISTS = {
    "Clef": ("concertClefType", "transposingClefType"),
    "KeySig": ("concertKey", "actualKey", "accidental", "custom", "sym", "step", "def"),
    "TimeSig": ("subtype", "sigN", "sigD", "stretchN", "stretchD", "textN", "textD"),
    "InstrumentChange": ("instrumentId", "trackName", "transposeChromatic", "program"),
    "StaffTypeChange": ("name", "lines", "small", "mag", "stepOffset", "lineDistance", "noteheadScheme"),
    "PlayTechAnnotation": ("playTechType",),
    "Capo": ("active", "fretPosition", "apply"),
    "StringTunings": ("string",),
    "HarpPedalDiagram": ("string",),
    "swing": ("swing",),
    "channelSwitch": ("channelSwitch",),
    "capo": ("capo",),
}
SIGNATURES = ("Clef", "KeySig", "TimeSig")
_OF_THE_PART = ("InstrumentChange", "PlayTechAnnotation", "HarpPedalDiagram")
_IN_A_TEXT = ("swing", "channelSwitch", "capo")


class Key(NamedTuple):
    """A kind of setting on one staff."""

    kind: str
    staff: int  # for what holds in a whole part, its top staff


@dataclass(frozen=True, slots=True)
class Setting:
    """A clef, key or the like that is in force. Two are equal if their gist is."""

    gist: str
    staff: int = field(compare=False)
    source: Element | str = field(compare=False)  # or, for a default, its markup


def read_state(edits: Edits) -> tuple[StateLog[Key, Setting], dict[int, list[Found]]]:
    """The changes, and by bar the courtesy signatures at its end, which belong to the bar written next."""
    log: StateLog[Key, Setting] = StateLog()
    courtesies: dict[int, list[Found]] = {}
    for key, found, gist in _in_time_order(edits.clock, list(_changes(edits))):
        side = "start" if key.kind == "StaffTypeChange" else edits.clock.side(found)
        setting = Setting(gist, found.staff, found.element)
        if side == "end" and key.kind in SIGNATURES:
            courtesies.setdefault(found.bar, []).append(found)
            log.imply(found.bar + 1, key, setting)
        else:
            log.record(found.bar, key, setting, opening=side == "start")
    return log, courtesies


def top_staves(sheet: Sheet) -> list[int]:
    """For each staff, the first staff of its part."""
    tops: dict[Element, int] = {}
    return [tops.setdefault(part, staff) for staff, (part, _) in enumerate(sheet.definitions)]


def _changes(edits: Edits) -> Iterator[tuple[Key, Found, str]]:
    top_of = top_staves(edits.sheet)
    for found in edits.sheet.find(*_GISTS):
        staff, bar, element = found
        kind, parent = str(element.tag), element.getparent()
        if kind in _IN_A_TEXT and parent is not None:
            found = Found(staff, bar, parent)
        gist = " ".join([each.text or str(each.attrib) for each in found.element.iter(*_GISTS[kind])])
        if kind == "InstrumentChange":
            gist += words_of(element)
        if kind in SIGNATURES and whole(child(element, "isCourtesy")):
            edits.drop(found)  # MuseScore draws these anew
        elif found.element.tag != "Measure":
            yield Key(kind, top_of[staff] if kind in _OF_THE_PART else staff), found, gist


def _in_time_order(clock: Clock, changes: list[tuple[Key, Found, str]]) -> list[tuple[Key, Found, str]]:
    """The file gives them voice by voice and staff by staff."""
    if len({(key, found.bar) for key, found, _ in changes}) == len(changes):
        return sorted(changes, key=lambda change: change[1].bar)
    voices = {(key, found.bar, found.element.getparent()) for key, found, _ in changes}
    crowded = Counter((key, bar) for key, bar, _ in voices)

    def moment(change: tuple[Key, Found, str]) -> tuple[int, object]:
        key, found, _ = change
        return found.bar, clock.event(found).offset if crowded[key, found.bar] > 1 else 0

    return sorted(changes, key=moment)
