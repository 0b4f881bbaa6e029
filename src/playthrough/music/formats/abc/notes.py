"""The notes, levels and syllables of each bar."""

import re

from playthrough.errors import located
from playthrough.music.formats.abc.directions import text_in
from playthrough.music.formats.abc.lyrics import align
from playthrough.music.formats.abc.pitches import Accidentals, Place, place_of, transposition
from playthrough.music.formats.abc.state import opening_state, settings
from playthrough.music.formats.abc.structure import Bar, Kind, Token, Tune, Voice
from playthrough.music.formats.abc.timing import Clock
from playthrough.music.formats.notes import CRESCENDO, DIMINUENDO, HAIRPIN_END, Level, Note, Notes, Syllable
from playthrough.music.words.expression import is_dynamic_sign
from playthrough.music.words.passes import read_passes

_NOTE = re.compile(r"(?:([\^_=]{1,2})[\d/]{0,6})?([A-Ga-g])([,']*)[\d/]*(\)*-)?")
_ITEM = re.compile(
    r"(?P<graces>\{[^{}]*\})"
    r"|(?P<chord>\[[^\[\]]*\][\d/]*|\+[\^_=]*+[A-Ga-g][^+]*\+|(?:[\^_=]{1,2}[\d/]{0,6})?[A-Ga-g][,']*[\d/]*)"
    r"|(?P<rest>[xzXZ][\d/]*)|(?P<tie>-)|(?P<broken><+|>+)|(?P<overlay>&)|\(\d+(?::\d*){0,2}"
)
_UNCLOSED = re.compile(r"\[[^\[\]]{0,100}$|\{[^{}]{0,100}$")
_TIE_FIRST = re.compile(r"[^A-Ga-gxzXZ]*-")

_HAIRPINS = {"<(": CRESCENDO, "crescendo(": CRESCENDO, ">(": DIMINUENDO, "diminuendo(": DIMINUENDO}
_HAIRPINS |= dict.fromkeys(("<)", "crescendo)", ">)", "diminuendo)"), HAIRPIN_END)

Ties = dict[int, dict[Place, int]]  # for each overlay of a voice, the pitches that are tied onwards


def read_notes(tune: Tune) -> Notes:
    found, positions = Notes(len(tune.lead.bars), marks_one_end=True), tune.positions()
    for part, voice in enumerate(tune.voices):
        reader = _VoiceReader(tune, voice, part)
        words = align(voice, "w", strict=tune.entry.strict).bars
        for index, bar in enumerate(voice.bars):
            with located(place=f"{tune.entry.place}, bar {positions[index]}"):
                reader.read(bar, voice.bar(index + 1))
            found.add(index, reader.notes)
            found.levels[index] += reader.levels
            for line, row in enumerate(words.get(index, ())):
                sung = (_syllable(item, offset, part, line) for item, offset in zip(row, reader.offsets, strict=False))
                found.syllables[index] += [each for each in sung if each.text]
    return found


def _syllable(item: str, offset: float, part: int, line: int) -> Syllable:
    goes_on = item.endswith("-") and not item.endswith("\\-")
    text = (item[:-1] if goes_on else item).replace("\\-", "-").replace("~", " ").strip("*_ ")
    return Syllable(offset, text, part, 0, line, not goes_on)


def _may_sound(words: Token) -> bool:
    """A decoration may, and a text that names a pass, such as "2nd time p"."""
    return not words.text.startswith('"') or read_passes(text_in(words)) is not None


class _VoiceReader:
    """Reads the bars of one voice in written order. The public lists are those of the bar read last."""

    def __init__(self, tune: Tune, voice: Voice, part: int) -> None:
        self._part, self._clock, self._accidentals = part, Clock(opening_state(tune, voice)), Accidentals()
        self._accidentals.obey("\n".join([tune.entry.header, *(token.text for token in tune.prelude)]))
        self._ties: Ties = {}
        self._ties_into_endings: Ties = {}
        self._overlay = self._graces = 0
        self._opens_tied = False  # some write a tie after the barline that it crosses
        self._latest: dict[int, Place] = {}  # the notes of the latest chord, by index
        self.notes: list[Note] = []
        self.levels: list[Level] = []
        self.offsets: list[float] = []  # of each note or chord that can take a syllable

    def read(self, bar: Bar, following: Bar) -> None:
        self.notes, self.levels, self.offsets, self._latest, self._overlay = [], [], [], {}, 0
        self._clock.begin_bar()
        self._opens_tied = bool(_TIE_FIRST.match(bar.notes))
        if 1 in bar.ending:
            self._ties_into_endings = dict(self._ties)
        elif bar.ending:  # the notes that are tied into the first ending are tied into this one too
            self._ties = dict(self._ties_into_endings)
        run = ""
        for token in bar.tokens:
            if token.kind in (Kind.NOTES, Kind.PLAIN):
                run += token.text
            elif token.name or (token.kind is Kind.WORDS and _may_sound(token)):
                # A decoration may stand inside a chord or among grace notes, which must be read whole.
                unclosed = _UNCLOSED.search(run)
                self._play(run[: unclosed.start()] if unclosed else run)
                run = unclosed[0] if unclosed else ""
                self._obey(token)
        self._play(run)
        if _TIE_FIRST.match(following.notes) and not (following.ending or following.starts or bar.barline.ends):
            self._take("tie", "-", self._clock.now)
        if bar.barline.text:
            self._accidentals.clear()

    def _obey(self, token: Token) -> None:
        if token.name:
            self._clock.state.update(settings(token.name, token.value))
            self._accidentals.obey(token.value)
            if token.name == "K":
                self._accidentals.clear()
        elif (name := token.value[1:-1]) in _HAIRPINS or is_dynamic_sign(name):
            self.levels.append(Level(self._clock.now, _HAIRPINS.get(name, name), self._part))
        elif read_passes(text := text_in(token)):
            self.levels.append(Level(self._clock.now, text, self._part))

    def _play(self, run: str) -> None:
        for item in _ITEM.finditer(run):
            start = self._clock.now
            self._clock.play(item[0])
            self._take(item.lastgroup, item[0], start)

    def _take(self, kind: str | None, text: str, start: float) -> None:
        match kind:
            case "chord":
                self._chord(text, start)
            case "graces":
                self._grace_notes(text, start)
            case "rest":
                self._ties[self._overlay], self._latest = {}, {}
            case "tie":
                for index in self._latest:
                    self._tie(index)
            case "broken":
                for index in self._latest:
                    self.notes[index] = self.notes[index]._replace(length=self._clock.now - self.notes[index].offset)
            case "overlay":
                self._overlay, self._latest = self._overlay + 1, {}

    def _chord(self, text: str, start: float) -> None:
        if not (written := _NOTE.findall(text)):
            return
        held, self._ties[self._overlay], self._latest = self._ties.get(self._overlay, {}), {}, {}
        self.offsets.append(start)
        for accidental, letter, marks, tie in written:
            place = place_of(letter, marks)
            pitch = self._pitch(accidental, place)
            if place in held and not accidental:  # a tie carries an accidental over the barline
                pitch = held[place]
            self._latest[len(self.notes)] = place
            length, tied_in = self._clock.now - start, self._opens_tied and not start
            self.notes.append(Note(start, length, pitch, self._part, self._overlay, tied_in))
            if tie:
                self._tie(len(self.notes) - 1)

    def _grace_notes(self, text: str, start: float) -> None:
        for accidental, letter, marks, _ in _NOTE.findall(text):
            self._graces += 1
            pitch = self._pitch(accidental, place_of(letter, marks))
            self.notes.append(Note(start, 0.0, pitch, self._part, self._overlay, grace=self._graces))

    def _pitch(self, accidental: str, place: Place) -> int:
        state = self._clock.state
        return self._accidentals.written_pitch(accidental, place, state) + transposition(state)

    def _tie(self, index: int) -> None:
        self.notes[index] = self.notes[index]._replace(tied_out=True)
        self._ties[self._overlay][self._latest[index]] = self.notes[index].pitch
