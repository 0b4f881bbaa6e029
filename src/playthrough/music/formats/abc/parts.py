"""The voices' names and instruments."""

import re

from playthrough.music.formats.abc.state import CLEF, Key, changes, opening_state
from playthrough.music.formats.abc.structure import Tune, Voice
from playthrough.music.formats.parts import Part

_NAME = re.compile(r'\b(?:name|nm)\s*=\s*(?:"([^"]*)"|(\S+))')
_HEADER_LINE = re.compile(r"^(?:V:\s*(?P<voice>\S+)|(?:%%|I:\s*)MIDI[ =]+(?P<what>\w+)\s+(?P<value>[^%\n]*))", re.M)
_PROGRAM, _CHANNEL = ("I", "MIDI program"), ("I", "MIDI channel")
_DRUM_CHANNEL = "10"


def read_instruments(tune: Tune) -> list[Part]:
    return [_described(tune, voice) for voice in tune.voices]


def _described(tune: Tune, voice: Voice) -> Part:
    fields = [value for name, value in tune.fields if name == "V" and value.split()[:1] == [voice.name]]
    named = _NAME.search(" ".join([voice.declaration, *fields]))
    name = (named[1] or named[2] or "").replace("\\n", " ") if named else ""
    state = opening_state(tune, voice) | _header_settings(tune, voice)
    state |= {key: value for bar, opening, key, value in changes(voice) if bar == 0 and opening}
    numbers = re.findall(r"\d{1,4}", state.get(_PROGRAM, ""))  # a channel may stand before the program
    return Part(
        name or ("" if voice.name.isdecimal() else voice.name),
        program=int(numbers[-1]) if numbers else None,
        drums=state.get(_CHANNEL, "").strip() == _DRUM_CHANNEL or state.get(CLEF) == "perc",
    )


def _header_settings(tune: Tune, voice: Voice) -> dict[Key, str]:
    """In the header, a MIDI directive after a V: is that voice's alone."""
    own: dict[Key, str] = {}
    owner = None
    for found in _HEADER_LINE.finditer(tune.entry.header):
        owner = found["voice"] or owner
        if found["what"]:
            key = ("I", f"MIDI {found['what']}")
            own.setdefault(key, "")
            if owner in (None, voice.name):
                own[key] = found["value"]
    return own
