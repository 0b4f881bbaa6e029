"""Restate at a cut whatever holds until it is changed: clef, key, metre, tempo, loudness, instrument, technique."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playthrough.music.formats.cuts import Cut, StateLog
from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.events import Clock
from playthrough.music.formats.musescore.sheet import Found, Sheet
from playthrough.music.formats.musescore.values import child, text_of, whole, words_of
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
_SIGNATURES = ("Clef", "KeySig", "TimeSig")
_OF_THE_PART = ("Dynamic", "InstrumentChange", "PlayTechAnnotation")
_WRAPPED = ("swing", "channelSwitch", _GRADUAL)  # in a text or a <Spanner>
_LEVEL = re.compile(r"p+|f+|m[pf]")  # an accent such as sfz lasts for one note
_HIDDEN = "<visible>0</visible>"
_NORMAL_CHANNELS = "".join(f'<channelSwitch voice="{voice}" name="normal"/>' for voice in range(4))
_DEFAULTS = {
    "TimeSig": ("4 4", "<TimeSig><sigN>4</sigN><sigD>4</sigD></TimeSig>"),
    "Dynamic": ("mf 80", f"<Dynamic><subtype>mf</subtype><velocity>80</velocity>{_HIDDEN}</Dynamic>"),
    "PlayTechAnnotation": (
        "natural",
        "<PlayTechAnnotation><playTechType>natural</playTechType><text>ord.</text></PlayTechAnnotation>",
    ),
    "swing": ("", '<SystemText><text>Straight</text><swing unit="" ratio="60"/></SystemText>'),
    "channelSwitch": ("", f"<StaffText><text>ord.</text>{_NORMAL_CHANNELS}</StaffText>"),
}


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
    drifted: bool = False  # a tempo after a rit. or accel.


def restate(edits: Edits, route_cuts: Sequence[Cut]) -> None:
    log, warnings = _read(edits)
    sheet = edits.sheet
    # Where no tempo is marked yet, the current one carries on. A default is of use only if the score starts without.
    opened = log.opening(0)
    unstated = (key for key in log.before(sheet.size + 1) if key not in opened and key.kind != "Tempo")
    defaults = {key: _default(sheet, key) for key in unstated}
    plans: dict[tuple[int | None, int], tuple[list[tuple[Key, Setting]], list[Setting]]] = {}
    for cut in route_cuts:
        for each in () if cut.left is None else warnings.get(cut.left, ()):
            edits.once(each.staff, cut.visit - 1, Edit("drop", each.element))
        if cut.entered is None:
            continue
        if (cut.left, cut.entered) not in plans:
            plans[cut.left, cut.entered] = _compare(log, defaults, cut, cut.entered)
        needed, needless = plans[cut.left, cut.entered]
        for key, setting in needed:
            _state(edits, cut, key.kind, setting)
        opens_section = cut.entered in sheet.section_breaks and edits.visits[cut.entered][0] == cut.visit
        for setting in () if opens_section else needless:
            if not isinstance(setting.source, str):
                edits.once(setting.staff, cut.visit, Edit("drop", setting.source))


def _compare(
    log: StateLog[Key, Setting], defaults: dict[Key, Setting], cut: Cut, entered: int
) -> tuple[list[tuple[Key, Setting]], list[Setting]]:
    """What the bar entered lacks, and the signatures that it states although they hold already."""
    needed, needless = log.to_restate(cut, defaults), []
    held = {} if cut.left is None else log.before(cut.left + 1)
    for key, setting in log.opening(entered).items():
        if setting.bar == entered and key.kind in _SIGNATURES:
            if setting.early and setting != held.get(key):
                needed[key] = setting
            elif not setting.early and setting == held.get(key):
                needless.append(setting)
    return [(key, each) for key, each in needed.items() if _differs(each, held.get(key, defaults.get(key)))], needless


def _differs(wanted: Setting, held: Setting | None) -> bool:
    """No mark restates what a rit. has made of a tempo."""
    return held is None or (wanted.gist != held.gist if wanted.drifted else wanted != held)


def _state(edits: Edits, cut: Cut, kind: str, setting: Setting) -> None:
    source = setting.source
    markup = source if isinstance(source, str) else anew(source, "offset", "pos", "isHeader", "track")
    if kind == "Clef" and cut.left is not None:
        edits.at_end(setting.staff, cut.visit - 1, markup)
    else:
        edits.once(setting.staff, cut.visit, Edit("top" if kind == "StaffTypeChange" else "first", None, markup))


def _read(edits: Edits) -> tuple[StateLog[Key, Setting], dict[int, list[Found]]]:
    """The changes, and by bar the signatures at its end, which belong to the bar written next."""
    log, warnings = StateLog[Key, Setting](), dict[int, list[Found]]()
    tempos: dict[Key, Setting] = {}
    for key, found, gist in _in_time_order(edits.clock, list(_changes(edits))):
        if gist == _GRADUAL:
            # A rit. holds until the next tempo mark, so a return to the bars before it needs the last mark again.
            if key in tempos:
                log.record(found.bar, key, replace(tempos[key], drifted=True), opening=False)
            continue
        side = "start" if key.kind == "StaffTypeChange" else edits.clock.side(found)
        if early := side == "end" and key.kind in _SIGNATURES:
            warnings.setdefault(found.bar, []).append(found)
        setting = Setting(gist, found.staff, found.element, found.bar + early, early)
        if side == "middle":
            setting = Setting(gist, found.staff, found.element)
        if key.kind == "Tempo":
            tempos[key] = setting
        log.record(found.bar + early, key, setting, opening=early or side == "start")
    return log, warnings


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
        if kind in _SIGNATURES and whole(child(element, "isCourtesy")):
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


def _default(sheet: Sheet, key: Key) -> Setting:
    """What holds before the first change."""
    part, staff = sheet.definitions[key.staff]
    match key.kind:
        case "Clef":
            usual = text_of(staff, "defaultClef") or "G"
            concert, written = (text_of(staff, f"default{each}Clef") or usual for each in ("Concert", "Transposing"))
            concert, written = (re.sub(r"\W", "", each) for each in (concert, written))
            types = f"<concertClefType>{concert}</concertClefType><transposingClefType>{written}</transposingClefType>"
            gist, markup = f"{concert} {written}", f"<Clef>{types}</Clef>"
        case "KeySig":
            tag = "concertKey" if sheet.version >= 4.1 else "accidental"
            gist, markup = "0", f"<KeySig><{tag}>0</{tag}></KeySig>"
        case "InstrumentChange":
            instrument = "".join(map(anew, part.iterchildren("Instrument")))
            name = "".join(map(anew, part.iterchildren("trackName"))).replace("trackName", "text")
            gist, markup = "", f"<InstrumentChange>{instrument}{name}</InstrumentChange>"
        case "StaffTypeChange":
            gist, markup = (
                "",
                f"<StaffTypeChange>{''.join(map(anew, staff.iterchildren('StaffType')))}</StaffTypeChange>",
            )
        case _:
            gist, markup = _DEFAULTS[key.kind]
    return Setting(gist, key.staff, markup)
