"""The notes, levels and syllables of each bar."""

from collections.abc import Iterator
from fractions import Fraction

from playthrough.music.formats.musescore.anchors import look_of, spanners_of_kind
from playthrough.music.formats.musescore.bar_repeats import read_bar_repeats
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.durations import Clock, Event
from playthrough.music.formats.musescore.parts import part_of_staves
from playthrough.music.formats.musescore.pass_words import naming_text
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import child, text_of, whole
from playthrough.music.formats.notes import CRESCENDO, DIMINUENDO, HAIRPIN_END, Level, Note, Notes, Syllable
from playthrough.music.formats.xml import Element

# An octave line's subtype is a name, or in older files its index here.
_SHIFTS = {"8va": 12, "8vb": -12, "15ma": 24, "15mb": -24, "22ma": 36, "22mb": -36}
_SHIFTS |= {str(index): shift for index, shift in enumerate(_SHIFTS.values())}
_MOST_OCTAVE_LINES = 16  # in one bar of a staff: more cannot be drawn, and would only slow a damaged file down
_GRACES_AFTER = ("grace8after", "grace16after", "grace32after")

Shift = tuple[Fraction, Fraction, int]


def read_notes(clock: Clock) -> Notes:
    return _Reader(clock).read()


class _Reader:
    """Gathers the notes, dynamics and syllables of a score, staff by staff."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._sheet = clock, clock.sheet
        self._found = Notes(self._sheet.size)
        self._parts = part_of_staves(self._sheet)
        self._shifts = _octave_shifts(clock)
        ties = spanners_of_kind(self._sheet, "Tie")
        self._tied_out = {tie.start.element.getparent() for tie in ties if tie.start}
        self._tied_in = {tie.stop.element.getparent() for tie in ties if tie.stop}
        for _, _, half in self._sheet.find("PartialTie"):
            is_incoming = text_of(half, "partialSpannerDirection") == "incoming"
            (self._tied_in if is_incoming else self._tied_out).add(half.getparent())

    def read(self) -> Notes:
        bar_repeats = read_bar_repeats(self._sheet)
        for staff in filter(self._is_its_own, range(len(self._sheet.staves))):
            bars: list[list[Note]] = []
            for bar in range(self._sheet.size):
                repeat = bar_repeats.get((staff, bar))
                bars.append(bars[repeat.model] if repeat else list(self._notes(staff, bar)))
                self._found.add(bar, bars[bar])
        self._read_levels()
        self._read_syllables()
        return self._found

    def _is_its_own(self, staff: int) -> bool:
        """A linked staff, such as a tablature, shows the notes of another."""
        return child(self._sheet.definitions[staff][1], "linkedTo") is None

    def _notes(self, staff: int, bar: int) -> Iterator[Note]:
        trailing: list[Note] = []  # grace notes that are stored before their chord, but played at its end
        for element, event in self._clock.events(staff, bar).items():
            if element.tag != "Chord":
                continue
            notes = self._chord(staff, bar, element, event)
            if event.grace is None:
                yield from notes
                yield from (note._replace(offset=4 * float(event.end)) for note in trailing)
                trailing = []
            elif next(element.iterchildren(*_GRACES_AFTER), None) is None:
                yield from notes
            else:
                trailing += notes

    def _chord(self, staff: int, bar: int, chord: Element, event: Event) -> Iterator[Note]:
        lines = self._shifts.get((staff, bar), ())
        shift = sum(semitones for start, stop, semitones in lines if start <= event.offset < stop)
        offset, end = 4 * float(event.offset), 4 * float(event.end)
        for note in chord.iterchildren("Note"):
            if whole(child(note, "play"), 1) and (pitch := child(note, "pitch")) is not None:
                yield Note(
                    max(offset, 0.0),
                    max(end - offset, 0.0),
                    whole(pitch) + shift,
                    self._parts[staff],
                    (staff, event.voice),
                    note in self._tied_in,
                    note in self._tied_out,
                    grace=0 if event.grace is None else event.grace + 1,
                )

    def _read_levels(self) -> None:
        for found in self._sheet.find("Dynamic"):
            velocity = whole(child(found.element, "velocity"))
            mark = naming_text(found.element) or text_of(found.element, "subtype")
            self._add_level(found, mark, velocity if velocity > 0 else None)
        for found in self._sheet.find("StaffText", "SystemText", "Expression"):
            if named := naming_text(found.element):
                self._add_level(found, named)
        for line in spanners_of_kind(self._sheet, "HairPin"):
            if line.start and line.stop and (look := look_of(line)) is not None:
                self._add_level(line.start, DIMINUENDO if text_of(look, "subtype") in ("1", "3") else CRESCENDO)
                self._add_level(line.stop, HAIRPIN_END)

    def _add_level(self, found: Found, mark: str, velocity: int | None = None) -> None:
        offset = 4 * float(self._clock.event(found).offset)
        self._found.levels[found.bar].append(Level(offset, mark, self._parts[found.staff], velocity=velocity))

    def _read_syllables(self) -> None:
        for found in self._sheet.find("Lyrics"):
            staff, bar, lyric = found
            if self._is_its_own(staff) and (text := words_of(lyric).strip()):
                event, line = self._clock.event(found), whole(child(lyric, "no"))
                ends_word = text_of(lyric, "syllabic") not in ("begin", "middle")
                self._found.syllables[bar].append(
                    Syllable(4 * float(event.offset), text, self._parts[staff], event.voice, line, ends_word)
                )


def _octave_shifts(clock: Clock) -> dict[tuple[int, int], list[Shift]]:
    """By staff and bar. A note under an octave line is stored at the pitch where it is drawn."""
    shifts: dict[tuple[int, int], list[Shift]] = {}
    for line in spanners_of_kind(clock.sheet, "Ottava"):
        if line.start and line.stop and (look := look_of(line)) is not None:
            semitones = _SHIFTS.get(text_of(look, "subtype") or "8va", 0)
            for bar in range(line.start.bar, line.stop.bar + 1):
                start = clock.event(line.start).offset if bar == line.start.bar else Fraction(0)
                stop = clock.event(line.stop).offset if bar == line.stop.bar else clock.sheet.length(bar)
                here = shifts.setdefault((line.start.staff, bar), [])
                if len(here) < _MOST_OCTAVE_LINES:
                    here.append((start, stop, semitones))
    return shifts
