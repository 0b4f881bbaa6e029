"""What printed words mean once all the signs around them are known. Faults go to `findings`."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from playthrough.music.builder.merging import Marks, bars_of, completed, contradiction, trio_bars
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Jump,
    MovementEnd,
    RepeatEnd,
    RepeatStart,
    ToCoda,
    mark,
    printed,
)
from playthrough.music.words.headings import heads_later_movement
from playthrough.music.words.navigation import read_words
from playthrough.music.words.reading import Reading, Span
from playthrough.music.words.terms import without_markup

_NO_READING = Reading()


class Directions:
    """The printed directions of a piece, each with its reading."""

    def __init__(self, findings: list[Finding]) -> None:
        self.movement_headings: set[int] = set()  # the bars under words such as "II. Andante"
        self._findings = findings
        self._readings: dict[tuple[int, str], Reading] = {}  # by bar and text
        self._with_playback: set[tuple[int, str]] = set()
        self._jump_words: defaultdict[int, list[str]] = defaultdict(list)
        self._kept: set[tuple[int, str]] = set()  # those that turn out to be no navigation
        self._has_jumps = False

    def note(self, bar: int, text: str, *, has_playback: bool) -> None:
        if heads_later_movement(text):
            self.movement_headings.add(bar)
        if (reading := read_words(text)) == _NO_READING:
            return
        self._readings[bar, text] = reading
        if has_playback:
            self._with_playback.add((bar, text))
        if any(isinstance(sign, Jump) for sign in reading.signs):
            self._jump_words[bar].append(text)

    def navigation_in(self, bar: int, text: str) -> Sequence[Span]:
        reading = read_words(text)
        is_heading = not self._has_jumps and not reading.drawn and any(isinstance(s, Coda) for s in reading.signs)
        return () if is_heading or (bar, text) in self._kept else reading.spans

    def keep_jump_words(self, bar: int) -> None:
        """Leave the words of this bar's jump in the result, since it is not taken."""
        fragments = [text for (own, text), reading in self._readings.items() if own == bar and reading.fragment]
        self._kept.update((bar, text) for text in (*self._jump_words[bar], *fragments))

    def complete_signs(self, marks: Marks) -> None:
        """Apply the words that are no sign by themselves, and report those that cannot be understood."""
        self._has_jumps = any(kind is Jump for _, kind, _ in marks)
        if not self._readings:
            return
        repeats = _Repeats(marks)
        self._drop_weak_fines(marks)
        for (bar, text), reading in self._readings.items():
            is_explained = (bar, text) in self._with_playback and not reading.signs
            if reading.times is not None:
                self._apply_count(marks, repeats, bar, text)
            if reading.fragment and (bar, Jump, None) in marks:
                self._apply_fragment(marks, bar, text)
            elif not is_explained:
                self._leave_unread(repeats, bar, text)
        self._join_al_coda(marks)

    def open_repeats(self, marks: Marks) -> set[int]:
        """The bars that close a repeat in which words leave the count open."""
        bars = [bar for (bar, _), reading in self._readings.items() if reading.leaves_count_open]
        if not bars:
            return set()
        return {end for end in map(_Repeats(marks).end_after, bars) if end is not None}

    def move_early_jumps(
        self, marks: Marks, roadmap: Roadmap, double_bars: Collection[int], fermatas: Collection[int]
    ) -> None:
        """Long words start a bar or two before their barline. Taken literally, those bars would never be played."""
        if not self._jump_words:
            return
        openings, codas = bars_of(marks, RepeatStart, Ending), set(bars_of(marks, Coda))
        closings = {*double_bars, *bars_of(marks, MovementEnd), *(bar - 1 for bar in openings), len(roadmap) - 1}
        first_stop = min([*bars_of(marks, Fine, ToCoda), *trio_bars(marks), *fermatas], default=len(roadmap))
        for bar in sorted(self._jump_words):
            jump = marks.get((bar, Jump, None))
            if not jump or jump.source != "words" or bar < first_stop or bar in closings:
                continue
            later = next((later for later in (bar + 1, bar + 2) if later in closings), None)
            if later is None or (later, Jump, None) in marks:
                continue
            if codas.isdisjoint(range(bar + 1, later + 1)):
                marks[later, Jump, None] = mark(marks.pop((bar, Jump, None)).sign, later, "words")
                taken = f"the {printed(jump.sign)} is taken at the end of bar {roadmap.name(later)}"
                message = f"{taken}, where the section ends; move its words there"
                self._findings.append(Finding("jump-moved", bar, message))

    def _drop_weak_fines(self, marks: Marks) -> None:
        """A word such as "Schluss" is a Fine only if a jump may ask for one, and no plainer one is there."""
        weak = [key for key, reading in self._readings.items() if reading.weak and key not in self._with_playback]
        if not weak:
            return
        weak_bars = {bar for bar, _ in weak} - self._plain_fines()
        if self._has_jumps and not _has_other_fine(marks, weak_bars):
            return
        for bar, text in weak:
            fine = marks.get((bar, Fine, None))
            if bar in weak_bars and (fine is None or fine.source == "words"):
                marks.pop((bar, Fine, None), None)
                self._kept.add((bar, text))

    def _plain_fines(self) -> set[int]:
        """The bars whose words can mean nothing but Fine."""
        return {bar for (bar, _), reading in self._readings.items() if reading.signs == (Fine(),) and not reading.weak}

    def _apply_count(self, marks: Marks, repeats: "_Repeats", bar: int, text: str) -> None:
        """A count such as "3x" belongs to the repeat in which it stands."""
        times = self._readings[bar, text].times
        end = repeats.end_after(bar)
        if end is None:
            self._kept.add((bar, text))
            message = f"{_quoted(text)} stands in no repeat, so it is ignored; add repeat signs"
            self._findings.append(Finding("unclear-words", bar, message))
        elif isinstance(sign := marks[end, RepeatEnd, None].sign, RepeatEnd):
            if sign.times not in (None, 2, times):
                self._findings.append(contradiction(bar, f"{times} times", sign.times))
            marks[end, RepeatEnd, None] = mark(replace(sign, times=times, counts_passes=True), end, "words")

    def _apply_fragment(self, marks: Marks, bar: int, text: str) -> None:
        """Words such as "al Fine" or "senza rep." complete the jump in their bar."""
        jump = marks[bar, Jump, None]
        jump_words = self._jump_words[bar][-1] if self._jump_words.get(bar) else printed(jump.sign)
        if signs := read_words(f"{jump_words} {text}").signs:
            marks[bar, Jump, None] = replace(jump, sign=completed(jump.sign, signs[-1]))

    def _leave_unread(self, repeats: "_Repeats", bar: int, text: str) -> None:
        reading = self._readings[bar, text]
        if reading.fragment:
            self._kept.add((bar, text))
        if not reading.unclear or (reading.about_repeat and repeats.is_near(bar)):
            return
        outcome = f"only '{printed(reading.signs[-1])}' is followed" if reading.signs else "it is ignored"
        advice = "write it as a plain sign, or state the route with the `order` option"
        message = f"{_quoted(text)} looks like navigation, but {outcome}; {advice}"
        self._findings.append(Finding("unclear-words", bar, message))

    def _join_al_coda(self, marks: Marks) -> None:
        """The words "al Coda", set apart from their jump, are no second place to leave."""
        first_exit = min(bars_of(marks, ToCoda, Coda), default=0)
        for bar in self._jump_words:
            jump, stop = marks.get((bar, Jump, None)), marks.get((bar, ToCoda, None))
            if not jump or not stop or stop.source == "playback" or bar <= first_exit:
                continue
            if isinstance(jump.sign, Jump) and jump.sign.until is None:
                marks[bar, Jump, None] = replace(jump, sign=replace(jump.sign, until="coda"))
                del marks[bar, ToCoda, None]


class _Repeats:
    """Where the repeat signs stand."""

    def __init__(self, marks: Marks) -> None:
        self._starts, self._ends = bars_of(marks, RepeatStart), bars_of(marks, RepeatEnd)

    def end_after(self, bar: int) -> int | None:
        """The bar that closes the repeat in which this one stands."""
        index = bisect_left(self._ends, bar)
        if index == len(self._ends):
            return None
        end = self._ends[index]
        starts_later = bisect_left(self._starts, bar + 1) < bisect_left(self._starts, end + 1)
        return None if starts_later else end

    def is_near(self, bar: int) -> bool:
        """Whether the bar lies in a repeat, or next to one."""
        return any(self.end_after(each) is not None for each in (bar - 1, bar, bar + 1))


def _has_other_fine(marks: Marks, weak_bars: set[int]) -> bool:
    fines = (each for each in marks.values() if isinstance(each.sign, Fine))
    return any(each.bar not in weak_bars or each.source != "words" for each in fines)


def _quoted(text: str) -> str:
    return f"'{' '.join(without_markup(text).split())}'"
