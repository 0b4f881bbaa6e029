"""Steps, keys and MIDI numbers."""

SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_ORDER_OF_SHARPS = "FCGDAEB"


def midi_pitch(step: str, octave: int, alteration: int = 0) -> int:
    """The MIDI number of a spelled pitch. Middle C is C in octave 4."""
    return 12 * (octave + 1) + SEMITONES[step.upper()] + alteration


def key_signature(sharps: int) -> dict[str, int]:
    """The alteration of each step, in a key of so many sharps, or below zero flats."""
    return {step: (sharps - place + 6) // 7 for place, step in enumerate(_ORDER_OF_SHARPS)}
