"""The notation as MusicXML, and back."""

from lxml import etree

from tests.music.cuts import notation
from tests.music.cuts.notation import Bar, Mark, Note

SUFFIX = ".musicxml"
_OPENING = "<divisions>2</divisions><time><beats>2</beats><beat-type>4</beat-type></time>"
_STYLES = {"|": "regular", "||": "light-light", "|]": "light-heavy"}
_TYPES = {1: "half", 2: "quarter", 4: "eighth"}
_WEDGES = {"<": "crescendo", ">": "diminuendo"}
_STOPS = {"/": '<wedge type="stop"/>', "*": '<pedal type="stop" line="yes"/>'}
_ON_NOTES = {"tied": "tie", "slur": "slur", "glissando": "glissando"}


def spell(bars):
    printed, measures, notes, was_sign = notation.printed_accidentals(bars), "", [], False
    for number, bar in enumerate(bars, 1):
        content = _left_barline(bar) + (f"<attributes>{_OPENING}</attributes>" if number == 1 else "")
        is_sign = bar.notes[0].name == "%"
        if is_sign != was_sign:
            sign = '<measure-repeat type="start">1</measure-repeat>' if is_sign else '<measure-repeat type="stop"/>'
            content += f"<attributes><measure-style>{sign}</measure-style></attributes>"
        notes, was_sign = [Note(note.name) for note in notes] if is_sign else bar.notes, is_sign
        for note in notes:
            content += "".join(map(_mark, note.marks)) + _note(note, len(notes), note in printed)
            content += "".join(_direction(_STOPS[sign]) for sign in note.stops)
        content += "".join(map(_mark, bar.closing_marks)) + _right_barline(bar)
        measures += f'<measure number="{number}">{content}</measure>\n'
    parts = '<part-list><score-part id="P1"><part-name/></score-part></part-list>'
    return f'<score-partwise version="4.0">{parts}<part id="P1">\n{measures}</part></score-partwise>'


def _left_barline(bar):
    signs = f'<ending number="{bar.opens_ending}" type="start"/>' if bar.opens_ending else ""
    signs += '<repeat direction="forward"/>' if bar.starts_repeat else ""
    return signs and f'<barline location="left">{signs}</barline>'


def _right_barline(bar):
    signs = "" if bar.barline == "|" else f"<bar-style>{_STYLES.get(bar.barline, 'light-heavy')}</bar-style>"
    signs += f'<ending number="{bar.closes_ending}" type="stop"/>' if bar.closes_ending else ""
    signs += '<repeat direction="backward"/>' if bar.barline == ":|" else ""
    return signs and f'<barline location="right">{signs}</barline>'


def _direction(content, sound=""):
    return f"<direction><direction-type>{content}</direction-type>{sound}</direction>"


def _mark(mark):
    kind, text = mark
    match kind:
        case "key":
            return f"<attributes><key><fifths>{text}</fifths></key></attributes>"
        case "chord":
            root, name = notation.split_chord(text)
            return f"<harmony><root><root-step>{root}</root-step></root><kind>{name}</kind></harmony>"
        case "tempo":
            metronome = f"<metronome><beat-unit>quarter</beat-unit><per-minute>{text}</per-minute></metronome>"
            return _direction(metronome, f'<sound tempo="{text}"/>')
        case "dynamic":
            sign = f"<{text}/>" if text.isalpha() else f"<other-dynamics>{text}</other-dynamics>"
            return _direction(f"<dynamics>{sign}</dynamics>")
        case "hairpin":
            return _direction(f'<wedge type="{_WEDGES[text]}"/>')
        case "pedal":
            return _direction('<pedal type="start" line="yes"/>')
    return _direction(f"<{kind}>{text}</{kind}>")


def _note(note, count, has_accidental):
    pitch = f"<pitch><step>{note.step.upper()}</step><alter>{note.alter}</alter><octave>4</octave></pitch>"
    ties = ["stop"] * ("~" in note.lead) + ["start"] * ("~" in note.trail)
    content = (pitch if note.is_pitched else "<rest/>") + f"<duration>{4 // count}</duration>"
    content += "".join(f'<tie type="{kind}"/>' for kind in ties) + f"<type>{_TYPES[count]}</type>"
    if has_accidental:
        content += f"<accidental>{('natural', 'sharp', 'flat')[note.alter]}</accidental>"
    signs = "".join(f'<tied type="{kind}"/>' for kind in ties)
    signs += '<slur type="start"/>' * note.lead.count("(") + '<slur type="stop"/>' * note.trail.count(")")
    signs += '<glissando type="stop"/>' * ("^" in note.lead) + '<glissando type="start"/>' * ("^" in note.trail)
    content += signs and f"<notations>{signs}</notations>"
    content += "".join(f'<lyric number="{line}"><text>{text}</text></lyric>' for line, text in note.lyrics.items())
    return f"<note>{content}</note>"


def read(text):
    bars, notes, printed, is_sign = [], [], set(), False
    for measure in etree.fromstring(text.encode()).iter("measure"):
        bar, marks = Bar(), []
        for element in measure.iter("*"):
            if element.tag == "note":
                notes.append(_read_note(element, marks))
                bar.notes.append(notes[-1])
                printed.update(notes[-1:] if element.find("accidental") is not None else [])
                marks = []
            elif element.tag in ("wedge", "pedal") and element.get("type") == "stop":
                notes[-1].stops += "/" if element.tag == "wedge" else "*"
            elif element.tag == "measure-repeat":
                is_sign = element.get("type") == "start"
            elif element.tag == "barline":
                _read_barline(element, bar)
            elif mark := _read_mark(element):
                marks.append(mark)
        bar.closing_marks = marks
        bar.notes = [Note("%", marks=bar.notes[0].marks)] if is_sign else bar.notes
        bars.append(bar)
    notation.flag_unclear_pitches(bars, printed)
    return bars


def _read_barline(barline, bar):
    bar.starts_repeat |= barline.find("repeat[@direction='forward']") is not None
    bar.opens_ending += "".join(barline.xpath("ending[@type='start']/@number"))
    if barline.find("repeat[@direction='backward']") is not None:
        bar.barline = ":|"
    elif barline.get("location", "right") == "right":
        bar.barline = {style: sign for sign, style in _STYLES.items()}[barline.findtext("bar-style", "regular")]


def _read_note(element, marks):
    step = element.findtext("pitch/step")
    note = Note(notation.pitch_name(step, int(element.findtext("pitch/alter", "0"))) if step else "r", marks=marks)
    assert sorted(element.xpath("tie/@type")) == sorted(element.xpath("notations/tied/@type"))
    for end in element.iter(*_ON_NOTES):
        (notation.mark_start if end.get("type") == "start" else notation.mark_stop)(_ON_NOTES[end.tag], note)
    note.lyrics = {int(lyric.get("number")): lyric.findtext("text") for lyric in element.iterfind("lyric[text]")}
    return note


def _read_mark(element):
    match element.tag:
        case "words" | "rehearsal":
            return Mark(element.tag, element.text.strip())
        case "fifths":
            return Mark("key", element.text)
        case "harmony":
            return Mark("chord", notation.join_chord(element.findtext("root/root-step"), element.findtext("kind")))
        case "sound" if element.get("tempo"):
            return Mark("tempo", f"{float(element.get('tempo')):g}")
        case "dynamics":
            return Mark("dynamic", element[0].text or element[0].tag)
        case "wedge":
            return Mark("hairpin", "<" if element.get("type") == "crescendo" else ">")
        case "pedal":
            return Mark("pedal", "Ped")
    return None
