"""Gather the signs that an adapter finds, in any order and from any part, and give its printed words their place."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from playthrough.music.builder.merging import Marks, completed, contradiction, merged_parts, reconciled
from playthrough.music.limits import MAX_ENDING_NUMBER
from playthrough.music.problems import Code, Finding
from playthrough.music.roadmap import Plan, Roadmap
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Jump,
    Mark,
    MovementEnd,
    RepeatEnd,
    RepeatStart,
    Sign,
    Source,
    ToCoda,
    is_trio,
    mark,
    printed,
)
from playthrough.music.words.navigation import is_weak_fine, read_words


def parse_passes(text: str) -> tuple[int, ...]:
    """The passes of an ending as it is printed: `1.`, `1, 3`, `1-3`, `1.-3.`."""
    passes: set[int] = set()
    for first, last in re.findall(r"(\d{1,9})(?:\.?\s*[-–]\s*(\d{1,9}))?", text[:1000]):
        passes.update([int(first)], range(int(first), min(int(last or first), MAX_ENDING_NUMBER + 1) + 1))
    return tuple(sorted(passes - {0}))


class RoadmapBuilder:
    """Bars count from 0. Give each sign the bar that it belongs to; the builder knows at which edge it acts."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self._parts: defaultdict[str, list[Mark]] = defaultdict(list)
        self._counts: dict[tuple[int, str], int] = {}
        self._fragments: dict[tuple[int, str], None] = {}
        self._jump_words: dict[int, str] = {}
        self._kept: set[tuple[int, str]] = set()
        self._weak_fines: set[tuple[int, str]] = set()
        self._double_bars: set[int] = set()
        self._has_jumps = False

    def add(self, bar: int, sign: Sign, source: Source = "notation", *, part: str = "") -> None:
        self._parts[part].append(mark(sign, bar, source))

    def add_double_bar(self, bar: int) -> None:
        """A double or final barline closes this bar: a likely place for a jump whose words begin early."""
        self._double_bars.add(bar)

    def report(self, code: Code, bar: int, message: str) -> None:
        self.findings.append(Finding(code, bar, message))

    def add_words(
        self, bar: int, text: str, playback: Sequence[Sign] = (), *, late: bool = False, part: str = ""
    ) -> bool:
        """Read one direction: its text, with symbols as characters, and the playback data that goes with it.

        `late` says that it stands in the later half of its bar. Returns whether it may be navigation.
        """
        reading = read_words(text)
        if reading.times is not None:
            self._counts[bar, text] = reading.times
        if reading.fragment:
            self._fragments[bar, text] = None
        elif reading.unclear:
            self._report_unclear(bar, text, reading.signs)
        if any(isinstance(sign, Jump) for sign in reading.signs):
            self._jump_words[bar] = text
        if not playback and is_weak_fine(text):
            self._weak_fines.add((bar, text))
        in_print: Source = "notation" if reading.drawn else "words"
        for sign, source in reconciled(bar, reading.signs, playback, in_print, self.findings):
            self.add(bar, replace(sign, late=late) if isinstance(sign, Coda) else sign, source, part=part)
        return bool(reading.spans or playback)

    def navigation_in(self, bar: int, text: str) -> Sequence[tuple[int, int]]:
        """After `build`: the characters of a direction that unfolding removes (see `words.without`)."""
        reading = read_words(text)
        is_heading = not self._has_jumps and not reading.drawn and any(isinstance(s, Coda) for s in reading.signs)
        return () if is_heading or (bar, text) in self._kept else reading.spans

    def build(
        self,
        labels: Sequence[str],
        *,
        positions: Sequence[int] | None = None,
        plans: Iterable[Plan] = (),
        title: str = "",
        place: str = "",
        starts_optional: bool = False,
    ) -> Roadmap:
        positions = range(1, len(labels) + 1) if positions is None else positions
        unsigned = Roadmap(labels, positions, ())
        marks = merged_parts(self._parts, unsigned, self.findings)
        self._has_jumps = any(kind is Jump for _, kind, _ in marks)
        if not self._has_jumps:
            self._drop_weak_fines(marks)
        self._apply_fragments(marks)
        if self._counts:
            self._apply_counts(marks)
        if self._jump_words:
            self._join_al_coda(marks)
            self._move_early_jumps(marks, unsigned)
        labelled = {(bar, kind) for bar, kind, identity in marks if identity is not None}
        distinct = [m for (bar, kind, identity), m in marks.items() if identity or (bar, kind) not in labelled]
        distinct.sort(key=lambda each: each.place)
        findings = tuple(dict.fromkeys(self.findings))
        return Roadmap(labels, positions, distinct, tuple(plans), findings, title, place, starts_optional)

    def report_contradiction(self, bar: int, words: object, data: object) -> None:
        self.findings.append(contradiction(bar, words, data))

    def _report_unclear(self, bar: int, text: str, signs: Sequence[Sign]) -> None:
        outcome = f"only '{printed(signs[-1])}' is followed" if signs else "it is ignored"
        shown = " ".join(text.split())
        advice = "write it as a plain sign, or state the route with the `order` option"
        self.report("unclear-words", bar, f"'{shown}' looks like navigation, but {outcome}; {advice}")

    def _drop_weak_fines(self, marks: Marks) -> None:
        """With no jump to ask for it, such a Fine is only a word."""
        for bar, _ in self._weak_fines:
            if (fine := marks.get((bar, Fine, None))) and fine.source == "words":
                del marks[bar, Fine, None]
        self._kept |= self._weak_fines

    def _apply_fragments(self, marks: Marks) -> None:
        for bar, text in self._fragments:
            if jump := marks.get((bar, Jump, None)):
                whole = read_words(f"{self._jump_words.get(bar, printed(jump.sign))} {text}").signs
                marks[bar, Jump, None] = replace(jump, sign=completed(jump.sign, whole[-1])) if whole else jump
                continue
            self._kept.add((bar, text))
            if read_words(text).unclear:
                self._report_unclear(bar, text, ())

    def _join_al_coda(self, marks: Marks) -> None:
        """The words "al Coda", set apart from their jump, are no second place to leave."""
        first_exit = min((bar for bar, kind, _ in marks if kind in (ToCoda, Coda)), default=0)
        for bar in self._jump_words:
            jump, stop = marks.get((bar, Jump, None)), marks.get((bar, ToCoda, None))
            if not (jump and stop and stop.source != "playback" and first_exit < bar):
                continue
            if isinstance(jump.sign, Jump) and jump.sign.until is None:
                marks[bar, Jump, None] = replace(jump, sign=replace(jump.sign, until="coda"))
                del marks[bar, ToCoda, None]

    def _move_early_jumps(self, marks: Marks, roadmap: Roadmap) -> None:
        """Long words start a bar or two before their barline. Taken literally, those bars would never be played."""
        closings = {bar for bar, kind, _ in marks if kind in (RepeatEnd, MovementEnd)} | {len(roadmap) - 1}
        closings |= self._double_bars | {bar - 1 for bar, kind, _ in marks if kind in (RepeatStart, Ending)}
        codas = {bar for bar, kind, _ in marks if kind is Coda}
        stops = [each.bar for each in marks.values() if isinstance(each.sign, Fine) or is_trio(each.sign)]
        first_stop = min(stops, default=len(roadmap))
        for key, each in list(marks.items()):
            bar = each.bar
            if key[1] is not Jump or each.source != "words" or bar < first_stop or bar in closings or bar + 1 in codas:
                continue
            later = next((later for later in (bar + 1, bar + 2) if later in closings), None)
            if later is not None and (later, Jump, None) not in marks:
                marks[later, Jump, None] = mark(marks.pop(key).sign, later, "words")
                message = (
                    f"the {printed(each.sign)} is taken at the end of bar {roadmap.name(later)}, where the section ends"
                )
                self.report("jump-moved", bar, f"{message}; move its words there")

    def _apply_counts(self, marks: Marks) -> None:
        """A count such as "3x" belongs to the repeat in which it stands."""
        ends = sorted(bar for bar, kind, _ in marks if kind is RepeatEnd)
        starts = sorted(bar for bar, kind, _ in marks if kind is RepeatStart)
        for (bar, text), times in self._counts.items():
            end = next(iter(ends[bisect_left(ends, bar) :][:1]), None)
            if end is None or bisect_left(starts, bar + 1) < bisect_left(starts, end + 1):
                self._kept.add((bar, text))
                message = f"'{' '.join(text.split())}' stands in no repeat, so it is ignored; add repeat signs"
                self.report("unclear-words", bar, message)
            elif isinstance(sign := marks[end, RepeatEnd, None].sign, RepeatEnd):
                if sign.times not in (None, 2, times):
                    self.report_contradiction(bar, f"{times} times", sign.times)
                marks[end, RepeatEnd, None] = mark(replace(sign, times=times), end, "words")
