"""Find whatever holds until it is changed: clef, key, metre, tempo, loudness, instrument, technique."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import child, text_of, whole, words_of
from playthrough.music.formats.xml import Element

_GRADUAL = "GradualTempoChange"
# What tells two settings of one kind apart.
_GISTS = {
    "Clef": ("concertClefType", "transposingClefType"),
    "KeySig": ("concertKey", "actualKey", "accidental", "custom", "sym", "step", "def"),
    "TimeSig": ("subtype", "sigN", "sigD", "stretchN", "stretchD", "textN", "textD"),
    "Tempo": ("tempo",),
    _GRADUAL: (_GRADUAL,),
    "Dynamic": ("subtype", "velocity"),
    "InstrumentChange": ("instrumentId", "trackName", "transposeChromatic", "program"),
    "StaffTypeChange": ("name", "lines", "small", "mag", "stepOffset", "lineDistance", "noteheadScheme"),
    "PlayTechAnnotation": ("playTechType",),
    "swing": ("swing",),
    "channelSwitch": ("channelSwitch",),
}
SIGNATURES = ("Clef", "KeySig", "TimeSig")
_OF_THE_PART = ("Dynamic", "InstrumentChange", "PlayTechAnnotation")
_WRAPPED = ("swing", "channelSwitch", _GRADUAL)  # in a text or a <Spanner>
_LEVEL = re.compile(r"p+|f+|m[pf]")  # an accent such as sfz lasts for one note


class Key(NamedTuple):
    kind: str
    staff: int  # for what holds in a whole part, its top staff


@dataclass(frozen=True, slots=True)
class Setting:
    gist: str
    staff: int = field(compare=False)
    source: Element | str = field(compare=False)  # or, for a default, its markup
    bar: int = field(compare=False, default=-1)  # the first in which it holds
    early: bool = field(compare=False, default=False)  # written before the barline, as a new clef is
    beside: tuple["Setting", ...] = field(compare=False, default=())  # at the same moment on the part's other staves
    drifted: bool = False  # a tempo after a rit. or accel.


def read_state(edits: Edits) -> tuple[StateLog[Key, Setting], dict[int, list[Found]]]:
    """The changes, and by bar the signatures at its end, which belong to the bar written next."""
    log, warnings = StateLog[Key, Setting](), dict[int, list[Found]]()
    latest: dict[Key, tuple[Found, Setting]] = {}
    for key, found, gist in _in_time_order(edits.clock, list(_changes(edits))):
        if gist == _GRADUAL:
            # A rit. holds until the next tempo mark, so a return to the bars before it needs the last mark again.
            if key in latest:
                log.record(found.bar, key, replace(latest[key][1], drifted=True), opening=False)
            continue
        side = "start" if key.kind == "StaffTypeChange" else edits.clock.side(found)
        if early := side == "end" and key.kind in SIGNATURES:
            warnings.setdefault(found.bar, []).append(found)
        setting = Setting(gist, found.staff, found.element, found.bar + early, early)
        if side == "middle":
            setting = Setting(gist, found.staff, found.element)
        if key.kind == "Dynamic" and key in latest and _are_together(edits.clock, latest[key][0], found):
            setting = _joined(latest[key][1], setting)
        latest[key] = found, setting
        log.record(found.bar + early, key, setting, opening=early or side == "start")
    return log, warnings


def _are_together(clock: Clock, one: Found, other: Found) -> bool:
    return one.bar == other.bar and one.staff != other.staff and clock.event(one).offset == clock.event(other).offset


def _joined(earlier: Setting, setting: Setting) -> Setting:
    """A choir on two staves is one part, but each staff has its marks."""
    beside = tuple(each for each in (*earlier.beside, earlier) if each.staff != setting.staff)
    return replace(setting, gist=", ".join(sorted({*earlier.gist.split(", "), setting.gist})), beside=beside)


def _changes(edits: Edits) -> Iterator[tuple[Key, Found, str]]:
    tops: dict[Element, int] = {}
    top_of = [tops.setdefault(part, staff) for staff, (part, _) in enumerate(edits.sheet.definitions)]
    for found in edits.sheet.find(*_GISTS):
        staff, bar, element = found
        kind, parent = str(element.tag), element.getparent()
        if kind in _WRAPPED and parent is not None:
            found = Found(staff, bar, parent)
        if kind == _GRADUAL:
            if whole(child(element, "play"), 1):
                yield Key("Tempo", staff), found, _GRADUAL
            continue
        gist = " ".join([each.text or str(each.attrib) for each in found.element.iter(*_GISTS[kind])])
        if kind in SIGNATURES and whole(child(element, "isCourtesy")):
            edits.drop(found)  # MuseScore draws these anew
        elif found.element.tag != "Measure" and (kind != "Dynamic" or _LEVEL.fullmatch(text_of(element, "subtype"))):
            if kind == "InstrumentChange":
                gist += words_of(element)
            yield Key(kind, top_of[staff] if kind in _OF_THE_PART else staff), found, gist


def _in_time_order(clock: Clock, changes: list[tuple[Key, Found, str]]) -> list[tuple[Key, Found, str]]:
    """The file gives them voice by voice and staff by staff."""
    voices = {(key, found.bar, found.element.getparent()) for key, found, _ in changes}
    crowded = Counter((key, bar) for key, bar, _ in voices)

    def moment(change: tuple[Key, Found, str]) -> tuple[int, object]:
        key, found, _ = change
        return found.bar, clock.event(found).offset if crowded[key, found.bar] > 1 else 0

    return sorted(changes, key=moment)
