"""From a written note to its pitch. A file need not say what the key signature or an earlier accidental implies."""

import re
from collections.abc import Mapping

from playthrough.music.formats.mei.state import Key, Value
from playthrough.music.formats.mei.syntax import number
from playthrough.music.formats.pitch import SEMITONES, key_signature, midi_pitch
from playthrough.music.formats.xml import Element

Place = tuple[str, int]  # on the staff: a step and its octave

_ALTERATIONS = {"n": 0, "s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2, "xs": 3, "sx": 3, "ts": 3, "tf": -3}
_ALTERATIONS |= {"ns": 1, "nf": -1, "su": 1, "sd": 1, "fu": -1, "fd": -1, "nu": 0, "nd": 0}
_SIGNATURE = re.compile(r"(\d{1,2})([sf])")
_WHOLE = re.compile(r"[-+]?\d{1,3}")


class Pitches:
    """Those of one staff in one bar, asked for in order of time. `tied` lasts from bar to bar."""

    def __init__(self, state: Mapping[Key, Value], staff: str, tied: dict[Place, int]) -> None:
        self._signature = signature_of(state.get((staff, "keySig")))
        self._shift = _setting(state, staff, "trans.semi", 0)
        self._default_octave = _setting(state, staff, "oct.default", 4)
        self._carried: dict[tuple[str, Place], int] = {}
        self._tied = tied

    def of(self, note: Element, drawn_on: str, octaves: int, *, tied_in: bool, tied_out: bool) -> int | None:
        """The pitch as it sounds. What a note says of its own sound comes before all that is implied."""
        if (place := _place_of(note, self._default_octave)) is None:
            return None
        step, octave = place
        if (printed := stated_alteration(note, "accid")) is not None:
            alteration = self._carried[drawn_on, place] = printed
        elif tied_in and place in self._tied:
            alteration = self._tied[place]
        else:
            alteration = self._carried.get((drawn_on, place), self._signature.get(step, 0))
        if (sounded := stated_alteration(note, "accid.ges")) is not None:
            alteration = sounded
        if tied_out:
            self._tied[place] = alteration
        sounding = number(note.get("oct.ges"))
        return midi_pitch(step, octave + octaves if sounding is None else int(sounding), alteration) + self._shift


def _place_of(note: Element, default_octave: int) -> Place | None:
    """Where a note is written; None for one with no pitch."""
    step, octave = note.get("pname", note.get("pname.ges", "")).upper(), number(note.get("oct", note.get("oct.ges")))
    return (step, default_octave if octave is None else int(octave)) if step in SEMITONES else None


def stated_alteration(note: Element, attribute: str) -> int | None:
    """What `@accid` or `@accid.ges` says, on the note or on its `<accid>`."""
    for holder in note.iter(str(note.tag), "{*}accid") if len(note) else (note,):
        if (name := holder.get(attribute)) in _ALTERATIONS:
            return _ALTERATIONS[name]
    return None


def signature_of(key: Value | None) -> dict[str, int]:
    """The alteration of each step under a key signature."""
    if key is None:
        return {}
    found = _SIGNATURE.fullmatch(dict(key.attributes).get("sig", ""))
    steps = key_signature(int(found[1]) * (1 if found[2] == "s" else -1)) if found else {}
    for accidental in (dict(each.attributes) for each in key.children):
        steps[accidental.get("pname", "").upper()] = _ALTERATIONS.get(accidental.get("accid", ""), 0)
    return steps


def _setting(state: Mapping[Key, Value], staff: str, name: str, default: int) -> int:
    """A whole number that a staff's definition sets, such as `trans.semi`."""
    found = _WHOLE.match(state[staff, name].text) if (staff, name) in state else None
    return int(found[0]) if found else default
