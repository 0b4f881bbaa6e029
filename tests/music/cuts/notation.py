"""Small scores in a notation that belongs to no format: one voice in 2/4, with one, two or four equal notes a bar.

Barlines    `|`  `||`  `|]`  `|:`  `:|`  `:|:`; `[1` or `[1,2` opens an ending, and `]` or an end repeat closes it
Notes       `c`  `f#`  `bb`; `r` is a rest, and `%` the sign for "as the bar before"
On a note   `c~ ~c` a tie, `(c d)` a slur, `c^ ^g` a glissando, `c=la/li` two lines of lyrics (`_` for no syllable)
Before it   `"pizz."` words, `!mf` a dynamic, `q=90` a tempo, `{Am}` a chord symbol, `@A` a rehearsal mark,
            `K:-2` a key, `<` or `>` a hairpin, `Ped` the pedal
After it    `/` the end of a hairpin, `*` the pedal's release; words after the last note stand at the barline

A result may also hold `f#?`: a note that sounds sharp, but is neither tied in nor printed so.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_MARKS = {
    "key": "K:{}",
    "rehearsal": "@{}",
    "tempo": "q={}",
    "words": '"{}"',
    "chord": "{{{}}}",
    "dynamic": "!{}",
    "hairpin": "{}",
    "pedal": "{}",
}
_TOKEN = re.compile(
    r"""K:(?P<key>-?\d) | @(?P<rehearsal>\S+) | q=(?P<tempo>\d+) | "(?P<words>[^"]*)" | \{(?P<chord>\S+)\}
    | !(?P<dynamic>\S+) | (?P<hairpin>[<>]) | (?P<pedal>Ped) | (?P<stop>[/*])
    | (?P<barline>:\|:|:\||\|[:|\]]?) | \[(?P<ending>[\d,]+) | (?P<hook>\])
    | (?P<note>(?P<lead>[(~^]*)(?P<name>[a-g][#b]?\??|[r%])(?P<trail>[)~^]*)(?:=(?P<lyrics>\S+))?)
    | (?P<unknown>\S+)""",
    re.VERBOSE,
)
_ENDED_BY = {")": "slur", "/": "<", "*": "pedal"}  # for a stop with no start
CHORD_KINDS = {"": "major", "m": "minor", "7": "dominant"}


class Mark(NamedTuple):
    kind: str
    text: str


@dataclass(eq=False)
class Note:
    name: str
    lead: str = ""  # the signs before its name
    trail: str = ""
    lyrics: dict[int, str] = field(default_factory=dict)  # by line, from 1
    marks: list[Mark] = field(default_factory=list)
    stops: str = ""  # `/` and `*`

    @property
    def step(self):
        return self.name[0]

    @property
    def alter(self):
        return {"#": 1, "b": -1}.get(self.name[1:2], 0)

    @property
    def is_pitched(self):
        return self.name not in "r%"


@dataclass(eq=False)
class Bar:
    notes: list[Note] = field(default_factory=list)
    closing_marks: list[Mark] = field(default_factory=list)
    starts_repeat: bool = False
    opens_ending: str = ""
    closes_ending: str = ""
    barline: str = "|"


class Spanner(NamedTuple):
    """One end is None where the notation gives only the other."""

    kind: str
    start: Note | None
    stop: Note | None


def parse(text):
    bars, bar, marks, ending = [], Bar(), [], ""
    for token in _TOKEN.finditer(text + " |"):
        kind, value = token.lastgroup, token[token.lastgroup]
        assert kind != "unknown", f"{value} is no part of the notation"
        if kind == "note":
            verses = enumerate(token["lyrics"].split("/") if token["lyrics"] else [], 1)
            lyrics = {line: syllable for line, syllable in verses if syllable != "_"}
            bar.notes.append(Note(token["name"], token["lead"], token["trail"], lyrics, marks))
            marks = []
        elif kind == "stop":
            bar.notes[-1].stops += value
        elif kind == "ending":
            bar.opens_ending = ending = value
        elif kind == "hook":
            (bar if bar.notes else bars[-1]).closes_ending, ending = ending, ""
        elif kind == "barline":
            if bar.notes:
                bar.closing_marks, marks = marks, []
                bar.barline = {"|:": "|", ":|:": ":|"}.get(value, value)
                if bar.barline == ":|" and ending:
                    bar.closes_ending, ending = ending, ""
                bars.append(bar)
                bar = Bar()
            bar.starts_repeat |= value.endswith(":")
        else:
            marks.append(Mark(kind, value))
    return bars


def show(bars, *, barlines=True):
    """The notation of some bars, always in one order of signs. Without `barlines`, all of those are plain."""
    words = []
    for bar in bars:
        if bar.starts_repeat:
            words.append("|:")
        if bar.opens_ending:
            words.append(f"[{bar.opens_ending}")
        for note in bar.notes:
            words += [*_shown_marks(note.marks), _shown_note(note), *sorted(note.stops)]
        words += _shown_marks(bar.closing_marks)
        words.append(bar.barline if barlines or bar.barline == ":|" else "|")
    return " ".join(words).removesuffix(" |")


def _shown_marks(marks):
    return [shape.format(mark.text) for kind, shape in _MARKS.items() for mark in marks if mark.kind == kind]


def _shown_note(note):
    syllables = [note.lyrics.get(line, "_") for line in range(1, max(note.lyrics, default=0) + 1)]
    lyrics = "=" + "/".join(syllables) if syllables else ""
    return "".join([*sorted(note.lead), note.name, *sorted(note.trail, reverse=True), lyrics])


def notes_of(bars):
    return [note for bar in bars for note in bar.notes]


def pitch_name(step, alter, *, is_clear=True):
    """`is_clear` says that the accidental is printed, or follows from a tie or the key."""
    return step.lower() + {0: "", 1: "#", -1: "b"}[alter] + ("" if is_clear else "?")


def alter_in_key(step, sharps):
    return (sharps + 6 - "fcgdaeb".index(step.lower())) // 7


def printed_accidentals(bars):
    """The notes that need an accidental: those that neither the key, their bar nor a tie gives their pitch."""
    printed, sharps = set(), 0
    for bar in bars:
        altered = {}
        for note in bar.notes:
            sharps = next((int(mark.text) for mark in note.marks if mark.kind == "key"), sharps)
            if note.is_pitched and "~" not in note.lead:
                if note.alter != altered.get(note.step, alter_in_key(note.step, sharps)):
                    printed.add(note)
                altered[note.step] = note.alter
    return printed


def flag_unclear_pitches(bars, printed):
    """Add `?` to the notes that need an accidental and are not among those `printed` with one."""
    for note in printed_accidentals(bars) - printed:
        note.name += "?"


def split_chord(symbol):
    """The root of a chord symbol, and the usual name of its kind."""
    root, suffix = re.fullmatch(r"([A-G])(.*)", symbol).groups()
    return root, CHORD_KINDS[suffix]


def join_chord(root, kind):
    return root + next(suffix for suffix, name in CHORD_KINDS.items() if name == kind)


def spanners_of(bars):
    """The ties, glissandos, slurs, hairpins and pedals, for the formats that write one with both its ends."""
    notes, found = notes_of(bars), []
    for kind, sign in (("tie", "~"), ("glissando", "^")):
        for note, following in zip([None, *notes], [*notes, None], strict=True):
            start = note if note and sign in note.trail else None
            stop = following if following and sign in following.lead else None
            if start and stop and (kind != "tie" or start.name == stop.name):
                found.append(Spanner(kind, start, stop))
            else:
                found += [Spanner(kind, *ends) for ends in ((start, None), (None, stop)) if any(ends)]
    begun = {")": [], "/": [], "*": []}
    for note in notes:
        begun[")"] += [("slur", note)] * note.lead.count("(")
        begun["/"] += [(mark.text, note) for mark in note.marks if mark.kind == "hairpin"]
        begun["*"] += [("pedal", note) for mark in note.marks if mark.kind == "pedal"]
        for sign in note.trail + note.stops:
            if sign in begun:
                found.append(Spanner(*(begun[sign].pop() if begun[sign] else (_ENDED_BY[sign], None)), note))
    return found + [Spanner(kind, start, None) for waiting in begun.values() for kind, start in waiting]


def mark_start(kind, note):
    """Note the start of a spanner, for the readers."""
    if kind in ("<", ">"):
        note.marks.append(Mark("hairpin", kind))
    elif kind == "pedal":
        note.marks.append(Mark("pedal", "Ped"))
    elif kind == "slur":
        note.lead += "("
    else:
        note.trail += {"tie": "~", "glissando": "^"}[kind]


def mark_stop(kind, note):
    if kind in ("<", ">", "pedal"):
        note.stops += "*" if kind == "pedal" else "/"
    elif kind == "slur":
        note.trail += ")"
    else:
        note.lead += {"tie": "~", "glissando": "^"}[kind]
