"""The notes, levels and syllables of each bar. The file holds the notes even where it shows a bar-repeat sign."""

from collections.abc import Iterator

from playthrough.music.formats.musicxml.durations import passes_of
from playthrough.music.formats.musicxml.lyrics import line_name, line_names, listed_languages, read_syllable
from playthrough.music.formats.musicxml.parts import drum_keys, listings, read_instruments
from playthrough.music.formats.musicxml.pass_words import naming_text
from playthrough.music.formats.musicxml.structure import Part, Parts
from playthrough.music.formats.musicxml.syntax import Placed, number_in
from playthrough.music.formats.musicxml.timing import placed_bars
from playthrough.music.formats.notes import (
    CRESCENDO,
    DIMINUENDO,
    HAIRPIN_END,
    Level,
    Note,
    Notes,
    Syllable,
)
from playthrough.music.formats.pitch import SEMITONES, midi_pitch
from playthrough.music.formats.xml import Element

_WEDGES = {"crescendo": CRESCENDO, "diminuendo": DIMINUENDO, "stop": HAIRPIN_END}
_FORTE = 90  # the MIDI velocity of which a file states percentages
_SNARE_DRUM = 38


def read_notes(score: Parts) -> Notes:
    found = Notes(len(score.labels))
    described = zip(score.parts, listings(score), read_instruments(score), strict=True)
    for index, (part, listing, instrument) in enumerate(described):
        _PartReader(found, index, part, drum_keys(listing) if instrument.drums else None).read()
    return found


class _PartReader:
    """Gathers the notes, dynamics and syllables of one part."""

    def __init__(self, found: Notes, index: int, part: Part, drums: dict[str | None, int] | None) -> None:
        self._found, self._index, self._part, self._drums = found, index, part, drums
        self._shifts: dict[str | None, int] = {}  # by staff; None for all
        self._graces = 0
        self._lines = {name: line for line, name in enumerate(line_names(part))}
        self._languages = listed_languages(part)

    def read(self) -> None:
        for bar, (children, _) in enumerate(placed_bars(self._part)):
            for child in children:
                tag = child.element.tag
                if tag == "note":
                    self._note(bar, child)
                elif tag == "attributes":
                    self._transpose(child.element)
                elif tag in ("direction", "sound"):
                    self._found.levels[bar] += self._levels(child.element, child.onset)

    def _transpose(self, attributes: Element) -> None:
        for each in attributes.iterchildren("transpose"):
            steps, octaves = (number_in(each.findtext(tag), each) for tag in ("chromatic", "octave-change"))
            if each.get("number") is None:
                self._shifts.clear()
            self._shifts[each.get("number")] = round(steps + 12 * octaves)

    def _note(self, bar: int, child: Placed) -> None:
        element, onset, end = child
        fields: dict[object, Element] = {each.tag: each for each in element}
        if "notations" in fields:
            self._found.levels[bar] += self._levels(element, onset)
        voice = _text(fields.get("voice")) or "1"
        if "lyric" in fields:
            self._found.syllables[bar] += self._syllables(element, onset, voice)
        if "cue" in fields or (pitch := self._pitch(fields)) is None:
            return
        note = Note(onset, max(end - onset, 0.0), pitch, self._index, voice, passes=passes_of(element))
        if "grace" in fields:
            self._graces += "chord" not in fields
            note = note._replace(length=0.0, grace=max(self._graces, 1))
        self._found.add(bar, [_with_ties(note, element) if "tie" in fields or "notations" in fields else note])

    def _pitch(self, fields: dict[object, Element]) -> int | None:
        if self._drums is not None and "unpitched" in fields:
            name = fields["instrument"].get("id") if "instrument" in fields else next(iter(self._drums), None)
            return self._drums.get(name, _SNARE_DRUM)
        if (pitch := fields.get("pitch")) is None:
            return None
        spelled = {each.tag: each.text for each in pitch}
        if (step := (spelled.get("step") or "").strip().upper()) not in SEMITONES:
            return None
        octave, alteration = number_in(spelled.get("octave"), pitch, 4), number_in(spelled.get("alter"), pitch)
        shift = self._shifts.get(_text(fields.get("staff")) or "1", self._shifts.get(None, 0))
        return midi_pitch(step, int(octave), round(alteration)) + shift

    def _levels(self, holder: Element, onset: float) -> Iterator[Level]:
        marks = ["".join(map(_dynamic_text, each.iterchildren("*"))) for each in holder.iter("dynamics")]
        if named := naming_text(holder):
            marks = [named]
        sound = next((each for each in holder.iter("sound") if each.get("dynamics")), None)
        if sound is None:
            yield from (Level(onset, mark, self._index) for mark in marks)
        else:
            velocity = round(number_in(sound.get("dynamics"), sound) * _FORTE / 100)
            yield Level(onset, "".join(marks[:1]), self._index, passes_of(sound), velocity if velocity > 0 else None)
        for wedge in holder.iter("wedge"):
            if mark := _WEDGES.get(wedge.get("type", "")):
                yield Level(onset, mark, self._index)

    def _syllables(self, note: Element, onset: float, voice: str) -> Iterator[Syllable]:
        for lyric in note.iterchildren("lyric"):
            text, ends_word, language = read_syllable(lyric, self._languages)
            if text := " ".join(text.split()):
                line = self._lines[line_name(lyric)]
                yield Syllable(onset, text, self._index, voice, line, ends_word, passes_of(lyric), language)


def _with_ties(note: Note, element: Element) -> Note:
    """`<tie>` is the sound and `<tied>` the print. Some programs write only the second."""
    for tie in element.findall("tie") or element.findall("notations/tied"):
        if tie.get("type") == "stop":
            note = note._replace(tied_in=True, tied_in_passes=passes_of(tie))
        elif tie.get("type") == "start":
            note = note._replace(tied_out=True, tied_out_passes=passes_of(tie))
    return note


def _dynamic_text(mark: Element) -> str:
    return _text(mark) if mark.tag == "other-dynamics" else str(mark.tag)


def _text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
