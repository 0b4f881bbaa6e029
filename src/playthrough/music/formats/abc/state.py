"""What holds in a voice until it is changed, and how to state it again."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.abc.structure import Kind, Token, Tune, Voice

Key = tuple[str, str]  # a field's letter, and which of its properties
Setting = tuple[Key, str]

KEY, METRE, UNIT, TEMPO, CLEF, LOUDNESS = ("K", ""), ("M", ""), ("L", ""), ("Q", ""), ("K", "clef"), ("!", "")
DEFAULTS: Mapping[Key, str] = {
    KEY: "none",
    METRE: "none",
    TEMPO: "1/4=120",
    CLEF: "treble",
    LOUDNESS: "!mf!",
    ("K", "transpose"): "0",
    ("K", "octave"): "0",
    ("K", "stafflines"): "5",
    ("I", "MIDI program"): "0",
    ("I", "MIDI transpose"): "0",
}
_PROPERTY = re.compile(r"\b(clef|middle|m|transpose|t|octave|stafflines)\s*=\s*(\S+)")
_SHORT = {"m": "middle", "t": "transpose"}
_CLEF = re.compile(r"(?<!\S)(?:treble|alto|tenor|baritone|bass|perc)\d?(?:[+-]8)?(?!\S)")
_MIDI = re.compile(r"MIDI[ =]+(program|transpose|channel|gchord|chordprog|bassprog|chordvol|bassvol|drum)\s+(.+)")
_LOUDNESS = re.compile(r"[!+](p{1,4}|f{1,4}|m[pf])[!+]")
_METRE = re.compile(r"\(?(\d{1,4}(?:\s*\+\s*\d{1,4})*)\)?\s*/\s*(\d{1,4})")


@lru_cache(maxsize=256)
def metre_of(value: str) -> tuple[int, int] | None:
    if found := _METRE.match(value):
        beats, unit = sum(map(int, found[1].split("+"))), int(found[2])
        return (beats, unit) if beats and unit else None
    return {"C": (4, 4), "C|": (2, 2)}.get(value.upper())


@lru_cache(maxsize=1024)
def settings(name: str, value: str) -> tuple[Setting, ...]:
    """What a field sets; with no name, a decoration."""
    if not name:
        return ((LOUDNESS, value),) if _LOUDNESS.fullmatch(value) else ()
    if name in "MLQ":
        return (((name, ""), value),) if value else ()
    if name in "KV":
        return tuple(_staff_settings(name, re.sub(r'"[^"]*"', "", value)))
    if name == "U":
        return ((("U", value[:1]), value),)
    midi = _MIDI.fullmatch(value) if name == "I" else None
    return ((("I", f"MIDI {midi[1]}"), midi[2]),) if midi else ()


def _staff_settings(name: str, value: str) -> Iterator[Setting]:
    rest = _PROPERTY.sub("", value if name == "K" else value.partition(" ")[2])
    if name == "K" and (key := " ".join(_CLEF.sub("", rest).split())):
        yield KEY, key
    yield from ((CLEF, clef) for clef in _CLEF.findall(rest))
    yield from ((("K", _SHORT.get(each, each)), text) for each, text in _PROPERTY.findall(value))


def opening_state(tune: Tune, voice: Voice) -> dict[Key, str]:
    fields = [(n, v) for n, v in tune.fields if n in "KLMQU"]
    fields += [(n, v) for n, v in tune.fields if n == "V" and v.split()[:1] == [voice.name]]
    if "%%MIDI" in tune.entry.header:
        fields += [("I", each.strip()) for each in re.findall(r"(?m)^%%(MIDI[^%\n]*)", tune.entry.header)]
    state = dict(each for field in fields for each in settings(*field))
    metre = metre_of(state.get(METRE, ""))
    state.setdefault(UNIT, "1/16" if metre and metre[0] / metre[1] < 0.75 else "1/8")
    fields = [*((each.name, each.value) for each in tune.prelude), ("V", voice.declaration)]
    return state | dict(each for field in fields for each in settings(*field))


def changes(voice: Voice) -> Iterator[tuple[int, bool, Key, str]]:
    """Each change as its bar, whether it stands before the first note, its key and its value."""
    for index in sorted(voice.changed | voice.worded):
        opening = True
        for token in voice.bar(index).tokens:
            opening = opening and token.kind is not Kind.NOTES
            if token.value:
                yield from ((index, opening, key, value) for key, value in settings(token.name, token.value))


def state_logs(tune: Tune) -> list[StateLog[Key, str]]:
    """One log a voice. The tempo is the same for all, so the lead voice keeps it."""
    found = [list(changes(voice)) for voice in tune.voices]
    tempos = sorted((each for own in found for each in own if each[2] == TEMPO), key=lambda c: (c[0], not c[1]))
    logs, lead = [], tune.lead
    for voice, own in zip(tune.voices, found, strict=True):
        log: StateLog[Key, str] = StateLog()
        for key, value in opening_state(tune, voice).items():
            log.record(-1, key, value, opening=False)
        for bar, opening, key, value in [*(each for each in own if each[2] != TEMPO), *tempos * (voice is lead)]:
            log.record(bar, key, value, opening=opening)
        logs.append(log)
    return logs


def restated(state: Mapping[Key, str], key_in_force: str) -> list[Token]:
    """The fields that set this state. The unit comes before the tempo, which may count in it."""
    tokens = [Token(Kind.LINE, f"%%{what} {value}") for (name, what), value in state.items() if name == "I"]
    staff = [f"{what}={value}" for (name, what), value in state.items() if name == "K" and what]
    fields = [("K", " ".join([state.get(KEY, key_in_force), *staff]))] if staff or KEY in state else []
    fields += [(key[0], state[key]) for key in (METRE, UNIT, TEMPO) if key in state]
    fields += [(name, value) for (name, _), value in state.items() if name == "U"]
    tokens += [
        Token(Kind.LINE, f"{name}:{value}") if "]" in value else Token(Kind.INLINE, f"[{name}:{value}]")
        for name, value in fields
    ]
    return [*tokens, Token(Kind.WORDS, state[LOUDNESS])] if LOUDNESS in state else tokens
