"""The fields and directives that state again what a bar takes for granted."""

from collections.abc import Mapping

from playthrough.music.formats.abc.state import KEY, METRE, SWITCH, UNIT, Key
from playthrough.music.formats.abc.structure import Kind, Token


def restated(state: Mapping[Key, str], key_in_force: str) -> list[Token]:
    """The tokens that set this state. A property of the staff can be given only with a key."""
    directives = [Token(Kind.LINE, f"%%{what} {value}") for (name, what), value in state.items() if name == "I"]
    directives += [Token(Kind.LINE, f"%%{value}") for (name, _), value in state.items() if name == SWITCH]
    staff = [f"{what}={value}" for (name, what), value in state.items() if name == "K" and what]
    fields = []
    if staff or KEY in state:
        fields.append(field("K", " ".join([state.get(KEY, key_in_force), *staff])))
    fields += [field(key[0], state[key]) for key in (METRE, UNIT) if key in state]
    fields += [field(name, value) for (name, _), value in state.items() if name == "U"]
    return directives + fields


def field(name: str, value: str) -> Token:
    return Token(Kind.LINE, f"{name}:{value}") if "]" in value else Token(Kind.INLINE, f"[{name}:{value}]")
