"""Gather the signs that an adapter finds, in any order and from any part, and make a roadmap of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from playthrough.music.builder.directions import Directions
from playthrough.music.builder.endings import settle_endings
from playthrough.music.builder.merging import Marks, merged_parts, reconciled
from playthrough.music.builder.movements import Barlines, add_movement_ends
from playthrough.music.limits import MAX_ENDING_NUMBER
from playthrough.music.problems import Code, Finding
from playthrough.music.roadmap import Plan, Roadmap
from playthrough.music.signs import Coda, Jump, Mark, RepeatEnd, Segno, Sign, Source, is_trio, mark
from playthrough.music.words.navigation import read_words
from playthrough.music.words.reading import Span
from playthrough.music.words.sections import section_name
from playthrough.music.words.terms import without_markup


def parse_passes(text: str) -> tuple[int, ...]:
    """The passes of an ending as it is printed: `1.`, `1, 3`, `1-3`, `1.-3.`."""
    passes: set[int] = set()
    for first, last in re.findall(r"(\d{1,9})(?:\.?\s*[-–—]\s*(\d{1,9}))?", without_markup(text[:1000])):
        highest = min(int(last or first), MAX_ENDING_NUMBER + 1)
        passes.update([int(first)], range(int(first), highest + 1))
    return tuple(sorted(passes - {0}))


class RoadmapBuilder:
    """Gathers the signs of one piece.

    Bars count from 0. Give each sign the bar that it belongs to; the builder knows at which edge it acts.
    """

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self._parts: defaultdict[str, list[Mark]] = defaultdict(list)
        self._directions = Directions(self.findings)
        self._sections: dict[tuple[int, str], None] = {}
        self._stored_jumps: dict[int, Jump] = {}

    @property
    def has_jumps(self) -> bool:
        """Whether a jump was given. Without one, an adapter need not look for fermatas."""
        return any(isinstance(each.sign, Jump) for marks in self._parts.values() for each in marks)

    def add(self, bar: int, sign: Sign, source: Source = "notation", *, part: str = "") -> None:
        self._parts[part].append(mark(sign, bar, source))

    def add_section(self, bar: int, name: str) -> None:
        """A rehearsal mark or a label, by which a stated order may name the bars from here to the next."""
        if name := " ".join(name.split()):
            self._sections[bar, name] = None

    def report(self, code: Code, bar: int, message: str) -> None:
        self.findings.append(Finding(code, bar, message))

    def add_words(
        self, bar: int, text: str, playback: Sequence[Sign] = (), *, late: bool = False, part: str = ""
    ) -> bool:
        """Read one direction: its text, with symbols as characters, and the playback data that goes with it.

        `late` says that it stands in the later half of its bar. Returns whether it may be navigation.
        """
        reading = read_words(text)
        if name := section_name(text):
            self.add_section(bar, name)
        self._directions.note(bar, text, has_playback=bool(playback))
        if not reading.signs and not playback:
            return bool(reading.spans)
        for stored in playback:
            if isinstance(stored, Jump):
                self._stored_jumps[bar] = stored
        in_print: Source = "notation" if reading.drawn else "words"
        for sign, source in reconciled(bar, reading.signs, playback, in_print, self.findings):
            self.add(bar, replace(sign, late=late) if isinstance(sign, Coda) else sign, source, part=part)
        return bool(reading.spans or playback)

    def navigation_in(self, bar: int, text: str) -> Sequence[Span]:
        """After `build`: the characters of a direction that unfolding removes (see `words.without`)."""
        return self._directions.navigation_in(bar, text)

    def build(
        self,
        labels: Sequence[str],
        *,
        double_bars: Collection[int],
        final_bars: Collection[int] = (),
        fermatas: Collection[int] = (),
        opens_movement: Callable[[int], bool] = lambda bar: False,
        positions: Sequence[int] | None = None,
        plans: Iterable[Plan] = (),
        title: str = "",
        place: str = "",
        starts_optional: bool = False,
    ) -> Roadmap:
        """The roadmap of the signs given so far.

        `double_bars` are the bars that a double or final barline closes, `final_bars` those with a final one, and
        `fermatas` those with a fermata over that barline. `opens_movement` says whether a bar states a metre together
        with a tempo or other words; it is asked about few bars, so it may be slow.
        """
        positions = range(1, len(labels) + 1) if positions is None else positions
        unsigned = Roadmap(labels, positions, (), title=title, place=place, starts_optional=starts_optional)
        marks = merged_parts(self._parts, unsigned, self.findings)
        repeat_ends = {bar for bar, kind, _ in marks if kind is RepeatEnd}
        barlines = Barlines({*double_bars, *final_bars, *repeat_ends}, {*final_bars, *repeat_ends})

        self._restore_stored_da_capos(marks)
        self._directions.complete_signs(marks)
        add_movement_ends(marks, labels, barlines, opens_movement, self._directions.movement_headings, self.findings)
        if any(kind is Jump for _, kind, _ in marks):
            from playthrough.music.builder.dances import find_named_dances

            for bar in find_named_dances(marks, unsigned, self.findings):
                self._directions.keep_jump_words(bar)
        fermatas = _likeliest_fines(fermatas, barlines, marks)
        self._directions.move_early_jumps(marks, unsigned, barlines.double, fermatas)
        settle_endings(marks, self.findings)

        return Roadmap(
            labels=labels,
            positions=positions,
            title=title,
            place=place,
            starts_optional=starts_optional,
            marks=_distinct(marks),
            plans=tuple(plans),
            findings=tuple(dict.fromkeys(self.findings)),
            double_bars=barlines.double,
            fermatas=fermatas,
            open_repeats=self._directions.open_repeats(marks),
            sections=[each for each in self._sections if each[0] < len(labels)],
        )

    def _restore_stored_da_capos(self, marks: Marks) -> None:
        """A printed D.S. cannot overrule the playback data of a da capo in a piece that has no segno."""
        if not self._stored_jumps or any(kind is Segno for _, kind, _ in marks):
            return
        for bar, stored in self._stored_jumps.items():
            printed = marks.get((bar, Jump, None))
            if stored.to != "start" or not printed or not isinstance(printed.sign, Jump) or printed.sign.to == "start":
                continue
            marks[bar, Jump, None] = mark(replace(printed.sign, to="start", label=None), bar, "playback")
            self.findings[:] = [each for each in self.findings if each[:2] != ("playback-contradicts-words", bar)]
            message = "D.S. is printed, but there is no segno, so the D.C. of the playback data is followed"
            self.report("playback-contradicts-words", bar, f"{message}; add a segno, or print D.C.")


def _likeliest_fines(fermatas: Collection[int], barlines: Barlines, marks: Marks) -> list[int]:
    """The fermatas that may stand for a Fine. One on a single barline is only a pause, if anything else may be it."""
    if not fermatas:
        return []
    on_double_bars = [bar for bar in fermatas if bar in barlines.double and (bar, Jump, None) not in marks]
    if on_double_bars or any(is_trio(each.sign) for each in marks.values()):
        return sorted(on_double_bars)
    return sorted(fermatas)


def _distinct(marks: Marks) -> list[Mark]:
    """The marks by place. A sign with no label is the same as a labelled one of its kind in its bar."""
    labelled = {(bar, kind) for bar, kind, identity in marks if identity is not None}
    distinct = [each for (bar, kind, identity), each in marks.items() if identity or (bar, kind) not in labelled]
    return sorted(distinct, key=lambda each: each.place)
