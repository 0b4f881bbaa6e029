"""What holds in a voice until it is changed, and how to state it again."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.abc.structure import Kind, Tune, Voice

Key = tuple[str, str]  # a field's letter, and which of its properties
Setting = tuple[Key, str]

KEY, METRE, UNIT, TEMPO, CLEF = ("K", ""), ("M", ""), ("L", ""), ("Q", ""), ("K", "clef")
SWITCH = "%%"  # in place of a letter, for a directive whose name is its value
# Directives of which one undoes the other; the first holds unless it is changed.
_SWITCHES = (
    ("MIDI gchordon", "MIDI gchordoff"),
    ("MIDI drumoff", "MIDI drumon"),
    ("MIDI droneoff", "MIDI droneon"),
    ("MIDI beataccents", "MIDI nobeataccents"),
    ("MIDI barlines", "MIDI nobarlines"),
    ("MIDI fermataproportional", "MIDI fermatafixed"),
)
_USUAL_VALUES = {
    "MIDI program": "0",
    "MIDI transpose": "0",
    "MIDI chordprog": "0",
    "MIDI bassprog": "0",
    "propagate-accidentals": "pitch",
    "writeout-accidentals": "none",
    "transpose": "0",
}
DEFAULTS: Mapping[Key, str] = {
    KEY: "none",
    METRE: "none",
    CLEF: "treble",
    ("K", "transpose"): "0",
    ("K", "octave"): "0",
    ("K", "stafflines"): "5",
    **{("I", name): value for name, value in _USUAL_VALUES.items()},
    **{(SWITCH, usual): usual for usual, _ in _SWITCHES},
}
_SWITCH_OF = {directive: pair[0] for pair in _SWITCHES for directive in pair}
_PER_ARGUMENT = ("MIDI control", "MIDI drummap", "MIDI chordname")  # one setting for each first argument
_ADDING = ("MIDI rtranspose", "MIDI beatmod")  # these add to what holds, so saying them again would change it
_HEADER_DIRECTIVE = re.compile(r"\n(?:%%|I:)([^%\n]*)")
_PROPERTY = re.compile(r"\b(clef|middle|m|transpose|t|octave|stafflines)\s*=\s*(\S+)")
_SHORT = {"m": "middle", "t": "transpose"}
_CLEF = re.compile(r"(?<!\S)(?:treble|alto|tenor|baritone|bass|perc)\d?(?:[+-]8)?(?!\S)")
_METRE = re.compile(r"\(?(\d{1,4}(?:\s*\+\s*\d{1,4})*)\)?\s*/\s*(\d{1,4})")


@lru_cache(maxsize=256)
def metre_of(value: str) -> tuple[int, int] | None:
    if found := _METRE.match(value):
        beats, unit = sum(map(int, found[1].split("+"))), int(found[2])
        return (beats, unit) if beats and unit else None
    return {"C": (4, 4), "C|": (2, 2)}.get(value.upper())


@lru_cache(maxsize=1024)
def settings(name: str, value: str) -> tuple[Setting, ...]:
    """What a field sets."""
    if not name:
        return ()
    if name in "MLQ":
        return (((name, ""), value),) if value else ()
    if name in "KV":
        return tuple(_staff_settings(name, re.sub(r'"[^"]*"', "", value)))
    if name == "U":
        return ((("U", value[:1]), value),)
    return _directive_settings(value) if name == "I" else ()


def _directive_settings(directive: str) -> tuple[Setting, ...]:
    """Any MIDI directive holds until it is given again; of the others, those that change the notes."""
    words = re.sub(r"^MIDI\s*=", "MIDI ", directive).split()
    length = 2 if words[:1] == ["MIDI"] else 1
    name = " ".join(words[:length])
    if name in _SWITCH_OF:
        return (((SWITCH, _SWITCH_OF[name]), name),)
    if name in _ADDING or not (name.startswith("MIDI ") or name in _USUAL_VALUES):
        return ()
    if name in _PER_ARGUMENT:
        length += 1
    return ((("I", " ".join(words[:length])), " ".join(words[length:])),)


def _staff_settings(name: str, value: str) -> Iterator[Setting]:
    rest = _PROPERTY.sub("", value if name == "K" else value.partition(" ")[2])
    if name == "K" and (key := " ".join(_CLEF.sub("", rest).split())):
        yield KEY, key
    yield from ((CLEF, clef) for clef in _CLEF.findall(rest))
    yield from ((("K", _SHORT.get(each, each)), text) for each, text in _PROPERTY.findall(value))


def opening_state(tune: Tune, voice: Voice) -> dict[Key, str]:
    state = _set_by(_header_fields(tune, voice))
    metre = metre_of(state.get(METRE, ""))
    state.setdefault(UNIT, "1/16" if metre and metre[0] / metre[1] < 0.75 else "1/8")
    before_the_music = [(each.name, each.value) for each in tune.prelude]
    return state | _set_by([*before_the_music, ("V", voice.declaration)])


def _header_fields(tune: Tune, voice: Voice) -> list[tuple[str, str]]:
    """Those that bear on a voice, each with its value. A later one overrules an earlier."""
    for_all = [(name, value) for name, value in tune.fields if name in "KLMQU"]
    own = [(name, value) for name, value in tune.fields if name == "V" and value.split()[:1] == [voice.name]]
    of_the_book = [(name, value) for name, value in tune.entry.defaults if name == "I"]
    directives = [("I", each.strip()) for each in _HEADER_DIRECTIVE.findall("\n" + tune.entry.header)]
    return [*for_all, *own, *of_the_book, *directives]


def _set_by(fields: Iterable[tuple[str, str]]) -> dict[Key, str]:
    return dict(each for field in fields for each in settings(*field))


def changes(voice: Voice) -> Iterator[tuple[int, bool, Key, str]]:
    """Each change as its bar, whether it stands before the first note, its key and its value."""
    for index in sorted(voice.changed):
        opening = True
        for token in voice.bar(index).tokens:
            opening = opening and token.kind is not Kind.NOTES
            if token.value:
                yield from ((index, opening, key, value) for key, value in settings(token.name, token.value))


def state_logs(tune: Tune) -> list[StateLog[Key, str]]:
    """One log a voice. The tempo is the same for all, and has a rule of its own."""
    logs = []
    for voice in tune.voices:
        log: StateLog[Key, str] = StateLog()
        header = [(-1, False, key, value) for key, value in opening_state(tune, voice).items()]
        for bar, opening, key, value in (*header, *changes(voice)):
            if key != TEMPO:
                log.record(bar, key, value, opening=opening)
        logs.append(log)
    return logs
