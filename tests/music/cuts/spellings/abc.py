"""The notation as ABC, and back."""

import re
from itertools import pairwise

from tests.music.cuts import notation
from tests.music.cuts.notation import Bar, Mark, Note

SUFFIX = ".abc"
_KEYS = {-3: "Eb", -2: "Bb", -1: "F", 0: "C", 1: "G", 2: "D", 3: "A"}
_ACCIDENTALS = ("=", "^", "_")  # by alteration
_DECORATIONS = {"<": "<", ">": ">", "pedal": "ped", "glissando": "~"}
_MARKS = {"rehearsal": "[P:{}]", "tempo": "[Q:1/4={}]", "words": '"^{}"', "chord": '"{}"', "dynamic": "!{}!"}
_TOKEN = re.compile(
    r"""\[K:(?P<key>\w+)\] | \[P:(?P<rehearsal>[^\]]+)\] | \[Q:1/4=(?P<tempo>\d+)\] | "[\^_](?P<words>[^"]*)"
    | "(?P<chord>[^"]*)" | !(?P<spanner>[^!]+[()])! | !(?P<dynamic>[\w-]+)! | (?P<barline>:*\|[|\]:]*|::)
    | (?P<note>[\^_=]?[A-Gz])\d* | (?P<sign>[-()]) | \[(?P<ending>[\d,]+) | (?P<unknown>\S)""",
    re.VERBOSE,
)


def spell(bars):
    decorations = dict.fromkeys(notation.notes_of(bars), "")
    for kind, start, stop in notation.spanners_of(bars):
        for note, bracket in ((start, "("), (stop, ")")):
            if note and kind in _DECORATIONS:
                decorations[note] += f"!{_DECORATIONS[kind]}{bracket}!"
        if kind == "tie" and not start:
            decorations[stop] = "-" + decorations[stop]
    printed, music = notation.printed_accidentals(bars), "|: " * bars[0].starts_repeat
    for bar, following in pairwise([*bars, Bar()]):
        music += f"[{bar.opens_ending} " if bar.opens_ending else ""
        for note in bar.notes:
            music += "".join(map(_mark, note.marks)) + decorations[note] + _note(note, len(bar.notes), note in printed)
        music += "".join(map(_mark, bar.closing_marks)) + _barline(bar, following) + " "
    verses = range(1, max((line for note in decorations for line in note.lyrics), default=0) + 1)
    rows = [" ".join(note.lyrics.get(line, "*") for note in decorations if note.is_pitched) for line in verses]
    return f"X:1\nM:2/4\nL:1/8\nK:C\n{music.strip()}\n" + "".join(f"w: {row}\n" for row in rows)


def _barline(bar, following):
    """Only a double bar or a repeat sign closes an ending."""
    if following.starts_repeat:
        return "::" if bar.barline == ":|" else "|:"
    return "||" if bar.closes_ending and bar.barline == "|" and not following.opens_ending else bar.barline


def _mark(mark):
    return f"[K:{_KEYS[int(mark.text)]}]" if mark.kind == "key" else _MARKS.get(mark.kind, "").format(mark.text)


def _note(note, count, has_accidental):
    assert note.name != "%", "ABC has no bar-repeat sign"
    pitch = _ACCIDENTALS[note.alter] * has_accidental + note.step.upper() if note.is_pitched else "z"
    return f"{'(' * note.lead.count('(')}{pitch}{4 // count}{'-' * ('~' in note.trail)}{')' * note.trail.count(')')} "


def read(text):
    reader = _Reader()
    for line in text.partition("K:C\n")[2].splitlines():
        if line.startswith("w:"):
            reader.read_verse(line[2:])
        else:
            reader.read_music(line)
    return [bar for bar in reader.bars if bar.notes]


class _Reader:
    """A note's pitch is what its accidental, its tie, its bar or the key makes it, so none is ever unclear."""

    def __init__(self):
        self.bars, self.notes = [Bar()], []
        self.coming = Note("r")  # gathers the signs that stand before the next note
        self.sharps, self.altered = 0, {}
        self.sung, self.verse = [], 0  # the notes since the last lyrics, and how many lines they have had

    def read_verse(self, row):
        self.verse += 1
        for note, syllable in zip(self.sung, row.split(), strict=False):
            if syllable not in "*_":
                note.lyrics[self.verse] = syllable

    def read_music(self, line):
        if self.verse:
            self.sung, self.verse = [], 0
        for token in _TOKEN.finditer(line):
            kind, value = token.lastgroup, token[token.lastgroup]
            assert kind != "unknown", f"{value} in {line}"
            if kind == "note":
                self._note(value)
            elif kind == "barline":
                self._barline(value)
            elif kind == "ending":
                self.bars[-1].opens_ending = value
            elif kind == "sign":
                self._sign(value)
            elif kind == "spanner":
                name = next(name for name, spelt in _DECORATIONS.items() if spelt == value[:-1])
                (notation.mark_start if value[-1] == "(" else notation.mark_stop)(name, self.coming)
            elif kind == "key":
                self.sharps = next(sharps for sharps, name in _KEYS.items() if name == value)
                self.coming.marks.append(Mark(kind, str(self.sharps)))
            else:
                self.coming.marks.append(Mark(kind, value.strip()))

    def _sign(self, sign):
        if sign == ")":
            self.notes[-1].trail += ")"
        elif sign == "(":
            self.coming.lead += "("
        elif "~" not in self.notes[-1].trail:  # after a barline it still leads from the note before
            self.notes[-1].trail += "~"

    def _note(self, text):
        note, self.coming, step = self.coming, Note("r"), text[-1].lower()
        if step != "z":
            held = [each for each in self.notes[-1:] if "~" in each.trail and each.step == step]
            if text[0] in _ACCIDENTALS:
                alter = self.altered[step] = {"=": 0, "^": 1, "_": -1}[text[0]]
            else:
                alter = held[0].alter if held else self.altered.get(step, notation.alter_in_key(step, self.sharps))
            note.name = notation.pitch_name(step, alter)
            note.lead += "~" * any(each.name == note.name for each in held)
            self.sung.append(note)
        self.notes.append(note)
        self.bars[-1].notes.append(note)

    def _barline(self, text):
        if self.bars[-1].notes:
            self.bars[-1].barline = ":|" if text[0] == ":" else text.rstrip(":")
            self.bars[-1].closing_marks, self.coming.marks = self.coming.marks, []
            self.notes[-1].stops, self.coming.stops = self.notes[-1].stops + self.coming.stops, ""
            self.bars.append(Bar())
        self.bars[-1].starts_repeat, self.altered = text.endswith(":"), {}
