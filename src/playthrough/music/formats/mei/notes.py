"""The notes, levels and syllables of each bar."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from playthrough.music.builder.builder import parse_passes
from playthrough.music.formats.mei.durations import LAYER, Ruler
from playthrough.music.formats.mei.note_marks import Marks
from playthrough.music.formats.mei.parts import read_ensemble
from playthrough.music.formats.mei.pitches import Pitches, Place
from playthrough.music.formats.mei.state import Key, State, Value
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import enclosing, n_of, name_of, number, played
from playthrough.music.formats.notes import INSTANT, Note, Notes, Syllable
from playthrough.music.formats.xml import Element
from playthrough.music.limits import refuse_many_notes

_STAFF, _NOTE, _VERSE, _SYLLABLE = (frozenset({name}) for name in ("staff", "note", "verse", "syl"))
_BARS_REPEATED = {"mRpt": 1, "mRpt2": 2}


class _Event(NamedTuple):
    """A note, chord or sign in a layer."""

    start: float
    end: float
    element: Element
    layer: str
    number: int  # rises in written order


def read_notes(layout: Layout) -> Notes:
    return _Reader(layout).read()


class _Reader:
    """Gathers the notes and syllables of a piece, bar by bar."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._parts = layout, read_ensemble(layout)
        self._state = State(layout, range(len(layout.bars)))
        metres = self._state.metres
        self._rulers = [Ruler(layout, bar.measure, metre) for bar, metre in zip(layout.bars, metres, strict=True)]
        self._marks = Marks(layout, self._rulers, metres)
        self._found = Notes(len(layout.bars))
        self._layers: dict[tuple[int, str], dict[str, list[Note]]] = {}  # by bar and staff, then by layer
        self._owed: defaultdict[tuple[int, str], dict[str, int]] = defaultdict(dict)  # the bars that signs repeat
        self._tied: defaultdict[str, dict[Place, int]] = defaultdict(dict)  # by staff: the alterations tied onwards
        self._count = 0

    def read(self) -> Notes:
        for bar, written in enumerate(self._layout.bars):
            state, ruler = self._state.logs[written.movement].opening(bar), self._rulers[bar]
            for staff in played(ruler.original(written.measure), _STAFF):
                events = sorted(self._events(ruler, staff), key=lambda event: round(event.start, 6))
                self._read_staff(bar, n_of(staff), events, state)
        for bar, staves, level in self._marks.levels():
            parts = {self._parts.part_of.get(staff, 0) for staff in staves} or range(len(self._parts.parts))
            self._found.levels[bar] += [level._replace(part=part) for part in parts]
        return self._found

    def _events(self, ruler: Ruler, staff: Element) -> Iterator[_Event]:
        for layer in played(ruler.original(staff), LAYER):
            name = n_of(layer)
            for element, start, end in ruler.events(layer):
                self._count += 1
                refuse_many_notes(self._count)  # copies of copies multiply
                yield _Event(start, end, element, name, self._count)

    def _read_staff(self, bar: int, staff: str, events: list[_Event], state: Mapping[Key, Value]) -> None:
        """The events come in order of time, since an accidental holds for all layers."""
        layers = self._layers[bar, staff] = defaultdict[str, list[Note]](list)
        pitches, part = Pitches(state, staff, self._tied[staff]), self._parts.part_of.get(staff, 0)
        for event in events:
            if name_of(event.element) not in ("note", "chord"):
                self._repeat(bar, staff, event, layers[event.layer])
                continue
            self._found.syllables[bar] += _syllables(event, part)
            if not _is_cue(event):
                layers[event.layer] += self._chord(bar, staff, event, pitches)
        for layer, model in self._owed.pop((bar, staff), {}).items():
            layers[layer] = self._layer(model, staff, layer)
        self._found.add(bar, (note for notes in layers.values() for note in notes))

    def _chord(self, bar: int, staff: str, event: _Event, pitches: Pitches) -> Iterator[Note]:
        chord, length, part = event.element, event.end - event.start, self._parts.part_of.get(staff, 0)
        grace = 0 if length else event.number
        for element in played(chord, _NOTE) if name_of(chord) == "chord" else [chord]:
            tied_in, tied_out = self._marks.ties_of(element, chord)
            drawn_on = element.get("staff") or chord.get("staff") or staff
            written, octaves = self._rulers[bar].original(element), self._marks.octaves_at(drawn_on, bar, event.start)
            if (pitch := pitches.of(written, drawn_on, octaves, tied_in=tied_in, tied_out=tied_out)) is not None:
                yield Note(event.start, length, pitch, part, (staff, event.layer), tied_in, tied_out, grace=grace)

    def _repeat(self, bar: int, staff: str, sign: _Event, notes: list[Note]) -> None:
        """Play out a sign that repeats a beat, half a bar, or bars. Any other event is silent."""
        name, length = name_of(sign.element), sign.end - sign.start
        if name in ("beatRpt", "halfmRpt"):
            source, first = notes, sign.start - length
            if sign.start < INSTANT:
                source, first = self._layer(bar - 1, staff, sign.layer), self._rulers[bar - 1].length - length
            repeated = [note for note in source if first - INSTANT < note.offset < first + length - INSTANT]
            notes += [note._replace(offset=note.offset - first + sign.start) for note in repeated]
            refuse_many_notes(len(notes))
        elif name in _BARS_REPEATED or name == "multiRpt":
            count = _BARS_REPEATED.get(name) or int(number(sign.element.get("num")) or 1)
            for each in range(bar, min(bar + count, len(self._rulers))) if count <= bar else ():
                self._owed[each, staff].setdefault(sign.layer, each - count)

    def _layer(self, bar: int, staff: str, layer: str) -> list[Note]:
        layers = self._layers.get((bar, staff), {})
        return layers[layer] if layer in layers else next(iter(layers.values()), [])


def _is_cue(event: _Event) -> bool:
    """A cue shows what another part plays. Grace notes are drawn as small, but sound."""
    return event.element.get("cue") == "true" and event.end > event.start


def _syllables(event: _Event, part: int) -> Iterator[Syllable]:
    """A `<volta>` holds the words for some passes within a verse."""
    verses = list(played(event.element, _VERSE))
    for verse in verses or [event.element]:
        line = int(number(n_of(verse)) or 1) if verses else 1
        language = verse.get("{http://www.w3.org/XML/1998/namespace}lang", "")
        for syllable in played(verse, _SYLLABLE):
            if text := "".join(map(str, syllable.itertext())).strip():
                volta = enclosing(syllable, "volta")
                passes = () if volta is None else parse_passes(n_of(volta))
                ends_word = syllable.get("wordpos") not in ("i", "m") and syllable.get("con") != "d"
                yield Syllable(event.start, text, part, event.layer, line, ends_word, passes, language)
