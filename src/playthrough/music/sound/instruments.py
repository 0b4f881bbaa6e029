"""The instruments of General MIDI, and which of them a part's name suggests."""

import re

from playthrough.music.formats.parts import Part

# In the order of their programs, a family of eight to a line.
_FAMILIES = """
piano, bright piano, electric grand piano, honky-tonk piano, electric piano 1, electric piano 2, harpsichord, clavinet
celesta, glockenspiel, music box, vibraphone, marimba, xylophone, tubular bells, dulcimer
drawbar organ, percussive organ, rock organ, church organ, reed organ, accordion, harmonica, tango accordion
nylon guitar, steel guitar, jazz guitar, clean guitar, muted guitar, overdriven guitar, distortion guitar, harmonics
acoustic bass, finger bass, picked bass, fretless bass, slap bass 1, slap bass 2, synth bass 1, synth bass 2
violin, viola, cello, contrabass, tremolo strings, pizzicato strings, harp, timpani
strings, slow strings, synth strings 1, synth strings 2, choir aahs, voice oohs, synth voice, orchestra hit
trumpet, trombone, tuba, muted trumpet, French horn, brass section, synth brass 1, synth brass 2
soprano sax, alto sax, tenor sax, baritone sax, oboe, English horn, bassoon, clarinet
piccolo, flute, recorder, pan flute, blown bottle, shakuhachi, whistle, ocarina
square lead, sawtooth lead, calliope lead, chiff lead, charang lead, voice lead, fifths lead, bass and lead
new age pad, warm pad, polysynth pad, choir pad, bowed pad, metallic pad, halo pad, sweep pad
rain, soundtrack, crystal, atmosphere, brightness, goblins, echoes, sci-fi
sitar, banjo, shamisen, koto, kalimba, bagpipe, fiddle, shanai
tinkle bell, agogo, steel drums, woodblock, taiko drum, melodic tom, synth drum, reverse cymbal
fret noise, breath noise, seashore, bird tweet, telephone ring, helicopter, applause, gunshot
"""
INSTRUMENTS = [name for family in _FAMILIES.strip().splitlines() for name in family.split(", ")]

# How words begin in the names that scores give. The first that fits holds.
_SUGGESTIONS = {
    "English horn": "english horn|cor anglais",
    "soprano sax": "sopran\\w* sax",
    "tenor sax": "tenor sax",
    "baritone sax": "bari\\w* sax",
    "alto sax": "sax",
    "finger bass": "bass guitar|electric bass",
    "bassoon": "bassoon|contrabassoon|fag|basson",
    "contrabass": "contrab|kontrab|double bass|violone",
    "cello": "cello|violonc",
    "viola": "viola|bratsche",
    "violin": "violi|violon|geige",
    "harpsichord": "harpsi|cemba|clavecin",
    "piano": "pian|fortepian|klavier|keyboard",
    "church organ": "org",
    "harp": "harp|harfe|arpa",
    "nylon guitar": "guitar|gitarre|chitarra|lute|liuto",
    "clarinet": "clar|klar",
    "recorder": "recorder|blockfl",
    "flute": "flut|flûte|flöte|flaut",
    "oboe": "oboe|hautbois",
    "trombone": "trombon|posaune",
    "trumpet": "trumpet|tromp|tromb|cornet|flugel",
    "French horn": "horn|corn|cor\\b",
    "tuba": "tuba|euphonium",
    "timpani": "timp|pauke",
    "choir aahs": "sopr|mezzo|alt|contralt|tenor|barit|bass|voice|voce|voix|vocal|vox|cant|choir|chor|sing",
}


def program_of(part: Part) -> int:
    """The part's General MIDI program: that which the file states, or its name suggests, or else a piano."""
    if part.program is not None and 0 <= part.program < len(INSTRUMENTS):
        return part.program
    if part.drums:
        return 0
    for words in (part.instrument.casefold().strip(), part.name.casefold()):
        if words in INSTRUMENTS:
            return INSTRUMENTS.index(words)
        for instrument, pattern in _SUGGESTIONS.items():
            if re.search(rf"\b(?:{pattern})", words):
                return INSTRUMENTS.index(instrument)
    return 0
