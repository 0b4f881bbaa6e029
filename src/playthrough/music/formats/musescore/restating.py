"""Say again, after a cut, what the bar entered takes for granted."""

import re
from collections.abc import Sequence

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musescore.barlines import opens_section
from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.state import SIGNATURES, Key, Setting, read_state
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import text_of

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


def restate(edits: Edits, route_cuts: Sequence[Cut]) -> None:
    log, warnings = read_state(edits)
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
            for stated in (*setting.beside, setting):
                _state(edits, cut, key.kind, stated)
        for setting in () if opens_section(edits, cut.visit) else needless:
            if not isinstance(setting.source, str):
                edits.once(setting.staff, cut.visit, Edit("drop", setting.source))


def _compare(
    log: StateLog[Key, Setting], defaults: dict[Key, Setting], cut: Cut, entered: int
) -> tuple[list[tuple[Key, Setting]], list[Setting]]:
    """What the bar entered lacks, and the signatures that it states although they hold already."""
    needed, needless = log.to_restate(cut, defaults), []
    held = {} if cut.left is None else log.before(cut.left + 1)
    for key, setting in log.opening(entered).items():
        if setting.bar == entered and key.kind in SIGNATURES:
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
