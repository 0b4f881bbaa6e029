"""The notation as MEI, and back."""

from lxml import etree

from tests.music.cuts import notation
from tests.music.cuts.notation import Bar, Mark, Note
from tests.music.formats.mei import scores
from tests.music.formats.mei.scores import ID

SUFFIX = ".mei"
_BARLINES = {"|": "single", "||": "dbl", "|]": "end", ":|": "rptend"}
_ACCIDENTALS = ("n", "s", "f")  # by alteration
_TEXTS = {"words": "dir", "rehearsal": "reh", "dynamic": "dynam", "chord": "harm"}
_ON_NOTES = {"tie": "tie", "slur": "slur", "glissando": "gliss"}
_FORMS = {"<": "cres", ">": "dim"}
_CLOSING_BEAT = 3


def spell(bars):
    """A whole tie is an element, and half of one an attribute."""
    places = {
        note: (index, 1 + 2 * at / len(bar.notes))
        for index, bar in enumerate(bars)
        for at, note in enumerate(bar.notes)
    }
    ids = {note: f"n{number}" for number, note in enumerate(places, 1)}
    events, halves = [""] * len(bars), {}
    for kind, start, stop in notation.spanners_of(bars):
        if kind == "tie" and not (start and stop):
            halves[start or stop] = "m" if (start or stop) in halves else "i" if start else "t"
        else:
            for index, event in _spanner(kind, start, stop, places, ids):
                events[index] += event
    printed, content = notation.printed_accidentals(bars), ""
    for index, bar in enumerate(bars):
        marks = [(mark, places[note][1]) for note in bar.notes for mark in note.marks]
        marks += [(mark, _CLOSING_BEAT) for mark in bar.closing_marks]
        notes = "".join(_note(each, ids[each], len(bar.notes), each in printed, halves.get(each)) for each in bar.notes)
        attributes = f'n="{index + 1}" right="{_BARLINES[bar.barline]}" {scores.START * bar.starts_repeat}'
        content += f'<ending n="{bar.opens_ending}">' if bar.opens_ending else ""
        content += "".join(_key(mark.text) for mark, _ in marks if mark.kind == "key")
        content += scores.bar(
            f"m{index + 1}", attributes, "".join(_mark(*each) for each in marks) + events[index], notes
        )
        content += "</ending>\n" if bar.closes_ending else "\n"
    return scores.document(scores.movement(content))


def _spanner(kind, start, stop, places, ids):
    """Its elements, each with its bar. A slur with one note reaches to the barline."""
    first, first_beat = places[start] if start else (places[stop][0], 0)
    last, last_beat = places[stop] if stop else (first, _CLOSING_BEAT)
    if kind in _ON_NOTES:
        opening = f'startid="#{ids[start]}"' if start else 'tstamp="0"'
        closing = f'endid="#{ids[stop]}"' if stop else f'tstamp2="0m+{last_beat}"'
        return [(first, f'<{_ON_NOTES[kind]} staff="1" {opening} {closing}/>')]
    last_beat += 0.25
    if kind == "pedal":
        marks = [(first, "down", first_beat)] * bool(start) + [(last, "up", last_beat)] * bool(stop)
        return [(bar, f'<pedal staff="1" dir="{way}" tstamp="{beat:g}"/>') for bar, way, beat in marks]
    reach = f'tstamp="{first_beat:g}" tstamp2="{last - first}m+{last_beat:g}"'
    return [(first, f'<hairpin staff="1" form="{_FORMS[kind]}" {reach}/>')]


def _key(sharps):
    signature = "0" if sharps == "0" else sharps.lstrip("-") + ("f" if sharps[0] == "-" else "s")
    return f'<scoreDef><keySig sig="{signature}"/></scoreDef>'


def _mark(mark, beat):
    if mark.kind == "tempo":
        return f'<tempo staff="1" tstamp="{beat:g}" midi.bpm="{mark.text}" mm="{mark.text}" mm.unit="4"/>'
    tag = _TEXTS.get(mark.kind)
    return f'<{tag} staff="1" tstamp="{beat:g}">{mark.text}</{tag}>' if tag else ""


def _note(note, name, count, has_accidental, tie):
    if not note.is_pitched:
        return "<mRpt/>" if note.name == "%" else f'<rest dur="{2 * count}"/>'
    attributes = f'tie="{tie}" ' if tie else ""
    if has_accidental or note.alter:
        attributes += f'{"accid" if has_accidental else "accid.ges"}="{_ACCIDENTALS[note.alter]}"'
    verses = "".join(f'<verse n="{line}"><syl>{text}</syl></verse>' for line, text in note.lyrics.items())
    return scores.note(name, note.step, attributes, verses, 2 * count)


def read(text):
    root = etree.fromstring(text.replace(' xmlns="http://www.music-encoding.org/ns/mei"', "").encode())
    bars, named, printed, keys = [], {}, set(), []
    for element in root.find(".//section").iter("measure", "keySig"):
        if element.tag == "keySig":
            signature = element.get("sig")
            keys = [Mark("key", "-" * signature.endswith("f") + signature[0])]
            continue
        barline = {name: sign for sign, name in _BARLINES.items()}[element.get("right", "single")]
        bars.append(Bar(starts_repeat=element.get("left") == "rptstart", barline=barline))
        if element.getparent().tag == "ending" and element.getprevious() is None:
            bars[-1].opens_ending = element.getparent().get("n").replace(" ", ",")
        for event in element.iter("note", "rest", "mRpt"):
            note = named[event.get(ID)] = _read_note(event)
            bars[-1].notes.append(note)
            printed.update([note] if event.get("accid") else [])
        bars[-1].notes[0].marks, keys = keys, []
    for index, measure in enumerate(root.iter("measure")):
        for event in measure.iterchildren("*"):
            _read_event(event, bars, index, named)
    notation.flag_unclear_pitches(bars, printed)
    return bars


def _read_note(event):
    if event.tag != "note":
        return Note("r" if event.tag == "rest" else "%")
    alter = {"n": 0, "s": 1, "f": -1}[event.get("accid") or event.get("accid.ges", "n")]
    note = Note(notation.pitch_name(event.get("pname"), alter))
    note.lead, note.trail = "~" * (event.get("tie") in ("m", "t")), "~" * (event.get("tie") in ("i", "m"))
    note.lyrics = {int(verse.get("n")): verse.findtext("syl") for verse in event.iter("verse")}
    return note


def _note_at(bar, beat):
    at = int((float(beat) - 1) * len(bar.notes) / 2)
    return bar.notes[min(max(at, 0), len(bar.notes) - 1)]


def _read_event(event, bars, index, named):
    beat = event.get("tstamp", "1")
    start = named[event.get("startid")[1:]] if event.get("startid") else _note_at(bars[index], beat)
    marks = bars[index].closing_marks if float(beat) >= _CLOSING_BEAT else start.marks
    if event.tag == "tempo" and event.get("midi.bpm"):
        marks.append(Mark("tempo", f"{float(event.get('midi.bpm')):g}"))
    elif event.tag in ("tempo", *_TEXTS.values()):
        kind = {tag: kind for kind, tag in _TEXTS.items()}.get(event.tag, "words")
        marks.append(Mark(kind, "".join(event.itertext()).strip()))
    elif event.tag == "pedal":
        (notation.mark_start if event.get("dir") == "down" else notation.mark_stop)("pedal", start)
    elif event.tag != "staff":
        kinds = {name: kind for kind, name in (_ON_NOTES | _FORMS).items()}
        kind = kinds[event.get("form", event.tag)]
        ahead, _, last_beat = event.get("tstamp2", "").partition("m+")
        stop = named[event.get("endid")[1:]] if event.get("endid") else _note_at(bars[index + int(ahead)], last_beat)
        notation.mark_start(kind, start)
        notation.mark_stop(kind, stop)
