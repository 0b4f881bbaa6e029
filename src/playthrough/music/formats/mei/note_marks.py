"""The marks that stand beside the staves and bear on the sound: dynamics, hairpins, octave lines and ties."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from playthrough.music.formats.mei.directions import printed_text
from playthrough.music.formats.mei.durations import Metre, Ruler
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import ID, enclosing, is_played, name_of, number, reach, target
from playthrough.music.formats.notes import CRESCENDO, DIMINUENDO, HAIRPIN_END, INSTANT, Level
from playthrough.music.formats.xml import Element
from playthrough.music.words.passes import read_passes

Moment = tuple[int, float]  # a bar, and an offset in it

_OCTAVES = {"8": 1, "15": 2, "22": 3}
_MOST_OCTAVE_LINES = 16  # in one bar of a staff: more cannot be drawn, and would only slow a damaged file down


class Marks:
    """The ties, octave lines and dynamics of a piece, as its notes need them."""

    def __init__(self, layout: Layout, rulers: Sequence[Ruler], metres: Sequence[Metre | None]) -> None:
        self._layout, self._rulers, self._metres = layout, rulers, metres
        self._bar_of: dict[Element | None, int] = {each.measure: bar for bar, each in enumerate(layout.bars)}
        ties = [tie for _, tie in layout.inside["ties"] if is_played(tie)]
        self._tied_out = {target(tie, "startid") for tie in ties} - {""}  # the ids of notes and chords
        self._tied_in = {target(tie, "endid") for tie in ties} - {""}
        self._octave_lines: defaultdict[tuple[str, int], list[tuple[Moment, Moment, int]]] = defaultdict(list)
        for bar, line in self._named("octave"):
            self._add_octave_line(bar, line)

    def ties_of(self, note: Element, chord: Element) -> tuple[bool, bool]:
        """Whether a note is tied in, and tied out: by a `<tie>` or by `@tie`, its own or its chord's."""
        halves, names = note.get("tie", "") + chord.get("tie", ""), (note.get(ID), chord.get(ID))
        return (
            "t" in halves or "m" in halves or not self._tied_in.isdisjoint(names),
            "i" in halves or "m" in halves or not self._tied_out.isdisjoint(names),
        )

    def octaves_at(self, staff: str, bar: int, offset: float) -> int:
        """By how many octaves the lines over a staff move a note."""
        lines = self._octave_lines.get((staff, bar), ())
        before, after = (bar, offset - INSTANT), (bar, offset + INSTANT)
        return sum(count for start, end, count in lines if start <= after and before <= end)

    def levels(self) -> Iterator[tuple[int, list[str], Level]]:
        """Each level with its bar and its staves, of which there are none if it is for all."""
        for bar, mark in self._named("dynam"):
            start, offset = self._start(bar, mark)
            text, velocity = "".join(map(str, mark.itertext())).strip(), int(number(mark.get("val")) or 0)
            yield start, self._staves(mark), Level(offset, text, velocity=velocity or None)
        for bar, mark in self._named("dir"):
            if read_passes(text := printed_text(mark)):
                start, offset = self._start(bar, mark)
                yield start, self._staves(mark), Level(offset, text)
        for bar, mark in self._named("hairpin"):
            (start, offset), (end, end_offset) = self._start(bar, mark), self._end(bar, mark)
            yield start, self._staves(mark), Level(offset, DIMINUENDO if mark.get("form") == "dim" else CRESCENDO)
            yield end, self._staves(mark), Level(end_offset, HAIRPIN_END)

    def _named(self, name: str) -> Iterator[tuple[int, Element]]:
        return (
            (bar, each) for bar, each in self._layout.inside["spanners"] if name_of(each) == name and is_played(each)
        )

    def _staves(self, mark: Element) -> list[str]:
        return self._layout.staff_marked(mark).split()

    def _add_octave_line(self, bar: int, line: Element) -> None:
        start, end = self._start(bar, line), self._end(bar, line)
        count = _OCTAVES.get(line.get("dis", "8"), 0) * (-1 if line.get("dis.place") == "below" else 1)
        for staff in self._staves(line):
            for covered in range(start[0], end[0] + 1):
                if len(self._octave_lines[staff, covered]) < _MOST_OCTAVE_LINES:
                    self._octave_lines[staff, covered].append((start, end, count))

    def _start(self, bar: int, mark: Element) -> Moment:
        return self._at_note(target(mark, "startid")) or self._at_beat(bar, mark.get("tstamp"))

    def _end(self, bar: int, mark: Element) -> Moment:
        crossed, beat = reach(mark.get("tstamp2", ""))
        last = min(bar + crossed, len(self._rulers) - 1)
        at_beat = self._at_beat(last, beat) if beat else (last, self._rulers[last].length)
        return self._at_note(target(mark, "endid")) or at_beat

    def _at_note(self, name: str) -> Moment | None:
        note = self._layout.by_id.get(name) if name else None
        if note is None or (bar := self._bar_of.get(enclosing(note, "measure"))) is None:
            return None
        return bar, self._rulers[bar].offset_of(note)

    def _at_beat(self, bar: int, beat: str | None) -> Moment:
        _, unit = self._metres[bar] or (4, 4)
        return bar, min(max((number(beat) or 1) - 1, 0) * 4 / unit, self._rulers[bar].length)
