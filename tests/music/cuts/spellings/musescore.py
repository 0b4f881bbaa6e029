"""The notation as a MuseScore 4 file, and back."""

from collections import defaultdict
from fractions import Fraction

from lxml import etree

from tests.music.cuts import notation
from tests.music.cuts.notation import Bar, Mark, Note
from tests.music.formats.musescore import scores

SUFFIX = ".mscx"
_BARLINES = {"||": "double", "|]": "end"}
_TYPES = {1: "half", 2: "quarter", 4: "eighth"}
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_FIFTHS = "fcgdaeb"  # as tonal pitch classes, from 13
_KINDS = {"tie": "Tie", "glissando": "Glissando", "slur": "Slur", "<": "HairPin", ">": "HairPin", "pedal": "Pedal"}
_LOOKS = {"<": "<subtype>0</subtype>", ">": "<subtype>1</subtype>"}
_TEXTS = {"words": "StaffText", "rehearsal": "RehearsalMark"}
_VELOCITIES = {"pp": 33, "p": 49, "mp": 64, "mf": 80, "f": 96, "ff": 112}
_BAR = Fraction(1, 2)


def spell(bars):
    ends = _Ends(bars)
    measures = []
    for index, bar in enumerate(bars):
        events = [scores.metre(2)] if index == 0 else []
        for note in bar.notes:
            events += [ends.in_voice[ends.times[note]], *map(_mark, note.marks), _note(note, len(bar.notes), ends)]
        events += map(_mark, bar.closing_marks)
        if bar is bars[-1]:
            events.append(ends.in_voice[index, _BAR])
        if bar.barline in _BARLINES:
            events.append(f"<BarLine><subtype>{_BARLINES[bar.barline]}</subtype></BarLine>")
        measures.append(
            scores.bar(*events, signs=scores.START * bar.starts_repeat + scores.END * (bar.barline == ":|"))
        )
    return scores.file(measures, version="4.50").decode()


class _Ends:
    """The markup of each end of a spanner, by the note or the time at which it stands."""

    def __init__(self, bars):
        self.on_note, self.on_chord, self.in_voice = defaultdict(str), defaultdict(str), defaultdict(str)
        self.times = {
            note: (index, _BAR * at / len(bar.notes))
            for index, bar in enumerate(bars)
            for at, note in enumerate(bar.notes)
        }
        self._after = dict(zip(self.times, [*list(self.times.values())[1:], (len(bars) - 1, _BAR)], strict=True))
        for spanner in notation.spanners_of(bars):
            self._add(*spanner)
        for index, bar in enumerate(bars):
            if bar.opens_ending:
                last = next(each for each in bars[index:] if each.closes_ending)
                look = f"<endHookType>1</endHookType><endings>{bar.opens_ending}</endings>"
                self._between("Volta", look, bar.notes[0], last.notes[-1])

    def _add(self, kind, start, stop):
        if kind == "tie" and not (start and stop):
            direction = f"<partialSpannerDirection>{'outgoing' if start else 'incoming'}</partialSpannerDirection>"
            self.on_note[start or stop] += f"<PartialTie>{direction}</PartialTie>"
        elif kind == "slur" and not (start and stop):
            self._half_slur(start, stop)
        elif kind in ("tie", "glissando", "slur"):
            self._on_notes(kind, "", start, stop)
        else:
            self._between(_KINDS[kind], _LOOKS.get(kind, ""), start, stop)

    def _half_slur(self, start, stop):
        """It reaches from its note to the outer note of that bar, and says that it goes on from there."""
        own_bar = [note for note, (bar, _) in self.times.items() if bar == self.times[start or stop][0]]
        look = f"<partialSpannerDirection>{'outgoing' if start else 'incoming'}</partialSpannerDirection>"
        self._on_notes("slur", look, start or own_bar[0], stop or own_bar[-1])

    def _on_notes(self, kind, look, start, stop):
        holders = self.on_chord if kind == "slur" else self.on_note
        opening, closing = _spanner(_KINDS[kind], look, self.times[start], self.times[stop])
        holders[start] += opening
        holders[stop] += closing

    def _between(self, tag, look, start, stop):
        opening, closing = _spanner(tag, look, self.times[start], self._after[stop])
        self.in_voice[self.times[start]] += opening
        self.in_voice[self._after[stop]] = closing + self.in_voice[self._after[stop]]


def _spanner(tag, look, start, stop):
    return scores.line(tag, stop[0] - start[0], stop[1] - start[1], look)


def _mark(mark):
    kind, text = mark
    match kind:
        case "key":
            return f"<KeySig><concertKey>{text}</concertKey></KeySig>"
        case "tempo":
            return scores.tempo(int(text))
        case "dynamic":
            return scores.dynamic(text, _VELOCITIES.get(text, 96))
        case "chord":
            return f"<Harmony><root>{13 + _FIFTHS.index(text[0].lower())}</root><name>{text[1:]}</name></Harmony>"
        case "words" | "rehearsal":
            return f"<{_TEXTS[kind]}><text>{text}</text></{_TEXTS[kind]}>"
    return ""


def _note(note, count, ends):
    if note.name == "%":
        return "<MeasureRepeat><subtype>1</subtype><durationType>measure</durationType></MeasureRepeat>"
    length = f"<durationType>{_TYPES[count]}</durationType>"
    if note.name == "r":
        return f"<Rest>{length}</Rest>"
    pitch, spelling = 60 + _SEMITONES[note.step] + note.alter, 13 + _FIFTHS.index(note.step) + 7 * note.alter
    lyrics = "".join(scores.lyric(text, line - 1) for line, text in note.lyrics.items())
    head = f"<Note>{ends.on_note[note]}<pitch>{pitch}</pitch><tpc>{spelling}</tpc></Note>"
    return f"<Chord>{length}{lyrics}{ends.on_chord[note]}{head}</Chord>"


def read(text):
    """MuseScore works out the accidentals itself, so no pitch is ever unclear."""
    bars, notes, ends = [], {}, []
    for index, measure in enumerate(etree.fromstring(text.encode()).iterfind("Score/Staff/Measure")):
        bar, marks, now = Bar(starts_repeat=measure.find("startRepeat") is not None), [], Fraction(0)
        for element in measure.find("voice"):
            ends += [(end, index * _BAR + now) for end in element.iter("Spanner", "PartialTie")]
            if element.tag in ("Chord", "Rest", "MeasureRepeat"):
                bar.notes.append(_read_note(element, marks))
                notes[index * _BAR + now], marks = bar.notes[-1], []
                now += _BAR / {name: count for count, name in _TYPES.items()}.get(element.findtext("durationType"), 1)
            elif mark := _read_mark(element):
                marks.append(mark)
        drawn = {name: sign for sign, name in _BARLINES.items()}.get(measure.findtext("voice/BarLine/subtype"), "|")
        bar.barline, bar.closing_marks = ":|" if measure.find("endRepeat") is not None else drawn, marks
        bar.opens_ending = measure.findtext("voice/Spanner/Volta/endings", "").replace(" ", "")
        bars.append(bar)
    if measure.find("voice/BarLine") is None and bar.barline == "|":
        bar.barline = "|]"  # MuseScore draws it unasked
    _read_spanners(ends, notes)
    return bars


def _read_spanners(ends, notes):
    """Every end must point exactly at its other end."""
    pointed = {"next": [], "prev": []}
    for end, time in ends:
        assert end.find(".//partialSpannerDirection") is None, "half a tie or slur is left"
        way, tag = end[-1], end.get("type")
        other = time + int(way.findtext("*/measures", "0")) * _BAR + Fraction(way.findtext("*/fractions", "0"))
        pointed[way.tag].append((tag, *sorted([time, other])))
        if way.tag == "next" and tag != "Volta":
            kind = "<>"[int(end.findtext("HairPin/subtype"))] if tag == "HairPin" else tag.lower()
            last = max(each for each in notes if each < other) if tag in ("HairPin", "Pedal") else other
            notation.mark_start(kind, notes[time])
            notation.mark_stop(kind, notes[last])
    assert sorted(pointed["next"]) == sorted(pointed["prev"])


def _read_note(element, marks):
    if element.tag != "Chord":
        return Note("r" if element.tag == "Rest" else "%", marks=marks)
    alter, step = divmod(int(element.findtext("Note/tpc")) - 13, 7)
    lyrics = {int(each.findtext("no", "0")) + 1: each.findtext("text") for each in element.iter("Lyrics")}
    return Note(notation.pitch_name(_FIFTHS[step], alter), lyrics=lyrics, marks=marks)


def _read_mark(element):
    match element.tag:
        case "KeySig":
            return Mark("key", element.findtext("concertKey") or element.findtext("accidental"))
        case "Tempo":
            return Mark("tempo", f"{float(element.findtext('tempo')) * 60:.4g}")
        case "Dynamic":
            return Mark("dynamic", element.findtext("subtype"))
        case "Harmony":
            return Mark("chord", _FIFTHS[int(element.findtext("root")) - 13].upper() + element.findtext("name"))
        case "StaffText" | "RehearsalMark":
            return Mark("words" if element.tag == "StaffText" else "rehearsal", element.findtext("text").strip())
    return None
