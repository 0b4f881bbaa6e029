"""The notation as Humdrum kern, and back. The spines are notes, dynamics, chord symbols and one for each verse."""

import re

from tests.music.cuts import notation
from tests.music.cuts.notation import Bar, Mark, Note

SUFFIX = ".krn"
_BARLINES = {"|": "", "||": "||", "|]": "|!", ":|": ":|!"}
_SHARPS, _FLATS = "f#c#g#d#a#e#b#", "b-e-a-d-g-c-f-"
_HAIRPIN_ENDS = {"<": "[[", ">": "]]"}
_TEXTS = {"words": "!LO:TX:a:t=", "rehearsal": "!LO:REH:t="}


def spell(bars):
    verses = max((line for note in notation.notes_of(bars) for line in note.lyrics), default=0)
    hairpins = {stop: kind for kind, _, stop in notation.spanners_of(bars) if kind in _HAIRPIN_ENDS}
    rows = [["**kern", "**dynam", "**mxhm", *["**text"] * verses], ["*M2/4"]]
    section, previous = "A", Bar()
    for number, bar in enumerate(bars, 1):
        rows.append([f"={number}{_barline(previous, bar)}"])
        if bar.opens_ending:
            rows.append([f"*>{section}{bar.opens_ending}"])
        elif previous.closes_ending:
            section = chr(ord(section) + 1)
            rows.append([f"*>{section}"])
        for note in bar.notes:
            rows += [[line] for mark in note.marks if mark.kind not in _TEXTS and (line := _mark(mark))]
            rows += [[_mark(mark)] for mark in note.marks if mark.kind in _TEXTS]
            syllables = [note.lyrics.get(line, ".") for line in range(1, verses + 1)]
            rows.append([_note(note, len(bar.notes)), _dynamics(note, hairpins.get(note)), _chord(note), *syllables])
            rows += [["*Xped"]] * ("*" in note.stops)
        rows += [[_mark(mark)] for mark in bar.closing_marks]
        previous = bar
    rows += [["==" if previous.barline == "|]" else f"={_BARLINES[previous.barline]}"], ["*-"]]
    return "".join("\t".join(_filled(row, 3 + verses)) + "\n" for row in rows)


def _filled(row, width):
    """Barlines, labels and the end stand in every spine; other marks in the first alone."""
    filler = row[0] if row[0].startswith(("=", "*>", "*-")) else row[0][0]
    return row + [filler] * (width - len(row))


def _barline(left, right):
    if right.starts_repeat:
        return ":|!|:" if left.barline == ":|" else "!|:"
    return _BARLINES[left.barline]


def _mark(mark):
    kind, text = mark
    if kind == "key":
        return f"*k[{(_FLATS if text[0] == '-' else _SHARPS)[: 2 * abs(int(text))]}]"
    return {"tempo": f"*MM{text}", "pedal": "*ped"}.get(kind) or (
        kind in _TEXTS and _TEXTS[kind] + text.replace(":", "&colon;")
    )


def _note(note, count):
    assert note.name != "%", "kern has no bar-repeat sign"
    tie = {(True, True): "_", (True, False): "]", (False, True): "["}.get(("~" in note.lead, "~" in note.trail), "")
    pitch = note.step + ("", "#", "-")[note.alter]
    glissando = "h" * ("^" in note.lead) + "H" * ("^" in note.trail)
    return f"{'(' * note.lead.count('(')}{2 * count}{pitch}{tie}{glissando}{')' * note.trail.count(')')}"


def _dynamics(note, ending_hairpin):
    signs = [mark.text for mark in note.marks if mark.kind in ("dynamic", "hairpin")]
    return " ".join([*signs, _HAIRPIN_ENDS.get(ending_hairpin, "")]).strip() or "."


def _chord(note):
    return next((" ".join(notation.split_chord(mark.text)) for mark in note.marks if mark.kind == "chord"), ".")


def read(text):
    """Every kern note spells its own pitch, so none is ever unclear."""
    bars, notes, marks = [Bar()], [], []
    for first, *others in (line.split("\t") for line in text.splitlines()):
        if first.startswith("="):
            if bars[-1].notes:
                bars[-1].barline, bars[-1].closing_marks, marks = _read_barline(first), marks, []
                bars.append(Bar())
            bars[-1].starts_repeat = first.endswith(":")
        elif re.fullmatch(r"\*>[A-Z]+\d", first):
            bars[-1].opens_ending = first[-1]
        elif first == "*Xped":
            notes[-1].stops += "*"
        elif first[0] in "*!":
            marks += _read_marks(first)
        else:
            notes.append(_read_note(first, *others, marks=marks))
            bars[-1].notes.append(notes[-1])
            marks = []
    return [bar for bar in bars if bar.notes]


def _read_barline(token):
    if token.startswith("=="):
        return "|]"
    return next(sign for sign in (":|", "|]", "||", "|") if _BARLINES[sign] in token)


def _read_marks(token):
    if token.startswith("*k["):
        return [Mark("key", str(token.count("#") - token.count("-")))]
    if token == "*ped":
        return [Mark("pedal", "Ped")]
    prefixes = {"tempo": "*MM", **_TEXTS}
    return [Mark(kind, token[len(prefix) :].strip()) for kind, prefix in prefixes.items() if token.startswith(prefix)]


def _read_note(token, dynamics, chord, *syllables, marks):
    step, alter = re.search("[a-gr]", token)[0], token.count("#") - token.count("-")
    note = Note(notation.pitch_name(step, alter), marks=marks)
    note.lead = "(" * token.count("(") + "~" * ("]" in token or "_" in token) + "^" * token.count("h")
    note.trail = ")" * token.count(")") + "~" * ("[" in token or "_" in token) + "^" * token.count("H")
    note.lyrics = {line: syllable for line, syllable in enumerate(syllables, 1) if syllable != "."}
    marks += [Mark("dynamic", level) for level in re.findall("[a-z-]+", dynamics)]
    marks += [Mark("hairpin", sign) for sign in re.findall("[<>]", dynamics)]
    note.stops = "/" * len(re.findall(r"\[+|\]+", dynamics))
    if chord != ".":
        marks.append(Mark("chord", notation.join_chord(*chord.split())))
    return note
