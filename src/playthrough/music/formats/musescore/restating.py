"""Say again, after a cut, what the bar entered takes for granted."""

import re
from collections.abc import Mapping, Sequence
from html import escape

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.markings import Reminder
from playthrough.music.formats.musescore.barlines import opens_section
from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.markings import (
    add_at_start,
    restate_chord_symbols,
    restate_levels,
    staff_text,
    technique_reminders,
)
from playthrough.music.formats.musescore.state import SIGNATURES, Key, Setting, read_state
from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import text_of
from playthrough.music.formats.musescore.tempo import restate_tempos

_NORMAL_CHANNELS = "".join(f'<channelSwitch voice="{voice}" name="normal"/>' for voice in range(4))
# The gist and the markup of what undoes a change.
_DEFAULTS = {
    "TimeSig": ("4 4", "<TimeSig><sigN>4</sigN><sigD>4</sigD></TimeSig>"),
    "PlayTechAnnotation": (
        "natural",
        "<PlayTechAnnotation><playTechType>natural</playTechType><text>ord.</text></PlayTechAnnotation>",
    ),
    "Capo": ("0 0", "<Capo><active>0</active><fretPosition>0</fretPosition><text>No capo</text></Capo>"),
    "swing": ("", '<SystemText><text>Straight</text><swing unit="" ratio="60"/></SystemText>'),
    "channelSwitch": ("", f"<StaffText><text>ord.</text>{_NORMAL_CHANNELS}</StaffText>"),
    "capo": ("", '<StaffText><text>No capo</text><capo fretId="1"/></StaffText>'),  # frets count from 1 here
}


def restate(edits: Edits, route_cuts: Sequence[Cut]) -> None:
    log, courtesies = read_state(edits)
    opened = log.opening(0)  # a default is of use only if the score starts without
    defaults = {key: setting for key in log.keys if key not in opened and (setting := _default(edits.sheet, key))}
    techniques = technique_reminders(edits)
    for cut in route_cuts:
        for each in () if cut.left is None else courtesies.get(cut.left, ()):
            edits.once(each.staff, cut.visit - 1, Edit("drop", each.element))
        needed, redundant = log.at_cut(cut, defaults)
        words = techniques.get(cut.visit, [])
        held = log.held(cut) if needed and words else {}
        for key, setting in needed.items():
            _add(edits, cut, key.kind, setting.staff, _markup(setting, held.get(key), words))
        for reminder in words:
            add_at_start(edits, cut.visit, reminder, staff_text(reminder.text))
        if redundant and not opens_section(edits, cut.visit):
            _drop_signatures(edits, cut.visit, redundant)
    restate_levels(edits)
    restate_chord_symbols(edits)
    restate_tempos(edits)


def _markup(setting: Setting, held: Setting | None, words: list[Reminder[Found]]) -> str:
    """A setting to be written again. One that plays a technique back also says it, so that reminder is taken out."""
    source = setting.source
    model = held.source if held and isinstance(source, str) else source
    said = next((each for each in words if each.model.ref.element is model), None)
    if said:
        words.remove(said)
    if not isinstance(source, str):
        return anew(source, "offset", "pos", "isHeader", "track")
    return source.replace(">ord.<", f">{escape(said.text)}<") if said else source


def _add(edits: Edits, cut: Cut, kind: str, staff: int, markup: str) -> None:
    if kind == "Clef" and cut.left is not None:
        edits.at_end(staff, cut.visit - 1, markup)
    else:
        edits.once(staff, cut.visit, Edit("top" if kind == "StaffTypeChange" else "first", None, markup))


def _drop_signatures(edits: Edits, visit: int, redundant: Mapping[Key, Setting]) -> None:
    for key, setting in redundant.items():
        if key.kind in SIGNATURES and not isinstance(setting.source, str):
            edits.once(setting.staff, visit, Edit("drop", setting.source))


def _default(sheet: Sheet, key: Key) -> Setting | None:
    """What holds before the first change, if that can be written."""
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
        case kind if kind in _DEFAULTS:
            gist, markup = _DEFAULTS[kind]
        case _:
            return None
    return Setting(gist, key.staff, markup)
