"""From a note's letter to its pitch: keys, accidentals that carry through a bar, and transposition."""

import re
from collections.abc import Mapping
from functools import lru_cache

from playthrough.music.formats.abc.state import CLEF, KEY, Key
from playthrough.music.formats.pitch import key_signature, midi_pitch

Place = tuple[str, int]  # on the staff: a step and its octave

_KEY = re.compile(r"([A-Ga-g])([#b]?)\s*([A-Za-z]*)")
_KEY_ACCIDENTAL = re.compile(r"(\^+|_+|=)([A-Ga-g])")
_TONICS = {"F": -1, "C": 0, "G": 1, "D": 2, "A": 3, "E": 4, "B": 5}  # the sharps of their major keys
_MODES = {"lyd": 1, "mix": -1, "dor": -2, "m": -3, "min": -3, "aeo": -3, "phr": -4, "loc": -5}
_WHOLE = re.compile(r"[-+]?\d{1,3}")
_PROPAGATION = re.compile(r"propagate-accidentals\s+(not|octave|pitch)")


def place_of(letter: str, marks: str) -> Place:
    return letter.upper(), 4 + letter.islower() + marks.count("'") - marks.count(",")


def alteration_of(accidental: str) -> int:
    return accidental.count("^") - accidental.count("_")


@lru_cache(maxsize=256)
def signature(key: str) -> dict[str, int]:
    """The alteration of each step under a K: field, such as `Ador` or `D exp _b ^f`."""
    sharps = 0
    if key.startswith(("HP", "Hp")):  # the Highland pipes play F and C sharp, whether that is printed or not
        sharps = 2
    elif (found := _KEY.match(key)) and "exp" not in key:
        tonic, sign, mode = found.groups()
        sharps = _TONICS[tonic.upper()] + {"#": 7, "b": -7}.get(sign, 0) + _MODES.get(mode[:3].lower(), 0)
    return key_signature(sharps) | {step.upper(): alteration_of(sign) for sign, step in _KEY_ACCIDENTAL.findall(key)}


def transposition(state: Mapping[Key, str]) -> int:
    """The semitones from the written to the sounding pitch."""

    def number(key: Key) -> int:
        found = _WHOLE.match(state.get(key, ""))
        return int(found[0]) if found else 0

    octaves = number(("K", "octave")) + {"+8": 1, "-8": -1}.get(state.get(CLEF, "")[-2:], 0)
    return 12 * octaves + number(("K", "transpose")) + number(("I", "MIDI transpose"))


class Accidentals:
    """Those in force in one voice. By the standard, one holds to the barline in every octave."""

    def __init__(self) -> None:
        self._reach = "pitch"
        self._carried: dict[Place, int] = {}

    def obey(self, directives: str) -> None:
        """Take note of any `%%propagate-accidentals` in this text."""
        for reach in _PROPAGATION.findall(directives):
            self._reach = reach

    def clear(self) -> None:
        self._carried.clear()

    def written_pitch(self, accidental: str, place: Place, state: Mapping[Key, str]) -> int:
        step, octave = place
        reach = place if self._reach == "octave" else (step, 0)
        if not accidental:
            return midi_pitch(step, octave, self._carried.get(reach, signature(state.get(KEY, ""))[step]))
        if self._reach != "not":
            self._carried[reach] = alteration_of(accidental)
        return midi_pitch(step, octave, alteration_of(accidental))
