"""Clefs, keys and metres as MEI."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from playthrough.music.formats.abc.pitches import place_of, signature
from playthrough.music.formats.abc.state import CLEF, KEY, METRE, Key, metre_of

Attributes = dict[str, str]

_CLEFS = {"treble": ("G", 2), "alto": ("C", 3), "tenor": ("C", 4), "baritone": ("F", 3), "bass": ("F", 4)}
_CLEFS |= {
    "soprano": ("C", 1),
    "mezzosoprano": ("C", 2),
    "perc": ("perc", 3),
    "G": ("G", 2),
    "C": ("C", 3),
    "F": ("F", 4),
}
_CLEF = re.compile(r"([A-Za-z]*)([1-5]?)([+-]8)?")
_MIDDLE_LINES = {"G": ("B", 4), "C": ("C", 4), "F": ("D", 3), "perc": ("B", 4)}
_METRE_SIGNS = {"C": "common", "C|": "cut"}


class Signatures(NamedTuple):
    """The attributes of a staff's clef, key and metre, each field named as its element is."""

    clef: Attributes
    keySig: Attributes
    meterSig: Attributes


def signatures(state: Mapping[Key, str]) -> Signatures:
    count = sharps(state)
    key = {"sig": f"{abs(count)}{'s' if count > 0 else 'f'}" if count else "0"}
    return Signatures(_clef(state), key, _metre(state.get(METRE, "")))


def sharps(state: Mapping[Key, str]) -> int:
    """Those of the printed signature. What a key adds to its mode is printed at the notes."""
    mode = re.split(r"[\^_=]", state.get(KEY, ""))[0]
    return max(-7, min(7, sum(signature(mode).values())))


def octave_shift(state: Mapping[Key, str]) -> int:
    """The octaves from a note as it is typed to the one that stands at its place under this clef."""
    clef, typed = _clef(state), state.get(("K", "octave"), "")
    shift = int(typed) if re.fullmatch(r"[-+]?\d", typed) else 0
    shift += {"above": 1, "below": -1}.get(clef.get("dis.place", ""), 0)
    if middle := re.fullmatch(r"([A-Ga-g])([,']*)", state.get(("K", "middle"), "")):
        step, octave = place_of(*middle.groups())
        usual_step, usual_octave = _MIDDLE_LINES[clef["shape"]]
        shift += usual_octave - octave if step == usual_step else 0
    return shift


def _clef(state: Mapping[Key, str]) -> Attributes:
    found = _CLEF.match(state.get(CLEF, ""))
    name, line, octave = found.groups() if found else ("", "", "")
    shape, usual_line = _CLEFS.get(name, _CLEFS["treble"])
    clef = {"shape": shape, "line": line or str(usual_line)}
    return clef | {"dis": "8", "dis.place": "above" if octave == "+8" else "below"} if octave else clef


def _metre(text: str) -> Attributes:
    if not (metre := metre_of(text)):
        return {}
    numbers = {"count": str(metre[0]), "unit": str(metre[1])}
    return numbers | {"sym": _METRE_SIGNS[text.upper()]} if text.upper() in _METRE_SIGNS else numbers
