"""Gather the signs that an adapter finds, in any order and from any part, into one roadmap."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from playthrough.music.limits import MAX_ENDING_NUMBER
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Plan, Roadmap
from playthrough.music.signs import (
    Coda,
    Ending,
    Fine,
    Heading,
    Jump,
    Mark,
    MovementEnd,
    RepeatEnd,
    RepeatStart,
    Segno,
    Sign,
    Source,
    ToCoda,
    is_trio,
    mark,
    printed,
)
from playthrough.music.words import read_words

# Parts may leave these signs out, but where two parts both have them they must agree.
_COMPARED = (RepeatStart, RepeatEnd, Ending, Jump, Fine, ToCoda, Segno)
_Marks = dict[tuple[int, type[Sign], object], Mark]  # by bar, kind and label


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
        self._double_bars: set[int] = set()
        self._has_jumps = False

    def add(self, bar: int, sign: Sign, source: Source = "notation", *, part: str = "") -> None:
        self._parts[part].append(mark(sign, bar, source))

    def add_double_bar(self, bar: int) -> None:
        """A double or final barline closes this bar: a likely place for a jump whose words begin early."""
        self._double_bars.add(bar)

    def report(self, code: str, bar: int, message: str) -> None:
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
        for sign, source in self._reconciled(bar, reading.signs, playback, "notation" if reading.drawn else "words"):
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
        empty = Roadmap(labels, positions, (), tuple(plans), (), title, place, starts_optional)
        marks: _Marks = {}
        for each in self._agreed_marks(empty):
            # A coda or segno may stand after the last bar, where it points at nothing.
            if 0 <= each.bar < len(labels):
                key = (each.bar, type(each.sign), _identity(each.sign))
                marks[key] = self._joined(marks[key], each) if key in marks else each
        self._apply_fragments(marks)
        self._apply_counts(marks)
        self._move_early_jumps(marks, empty)
        self._has_jumps = any(isinstance(each.sign, Jump) for each in marks.values())
        labelled = {(bar, kind) for bar, kind, identity in marks if identity is not None}
        distinct = [m for (bar, kind, identity), m in marks.items() if identity or (bar, kind) not in labelled]
        ordered = sorted(distinct, key=lambda each: each.place)
        return replace(empty, marks=ordered, findings=tuple(dict.fromkeys(self.findings)))

    def _joined(self, first: Mark, second: Mark) -> Mark:
        match first.sign, second.sign:
            case RepeatEnd(int(times)), RepeatEnd(int(other)) if times != other:
                message = f"one part plays this repeat {times} times and another {other}; the first is followed"
                self.report("parts-disagree", first.bar, f"{message}, so make them agree")
            case Jump(to), Jump(elsewhere) if to != elsewhere and {first.source, second.source} == {
                "words",
                "playback",
            }:
                words, data = (first, second) if first.source == "words" else (second, first)
                self.report_contradiction(first.bar, printed(words.sign), printed(data.sign))
                return words
        return _merged(first, second)

    def report_contradiction(self, bar: int, words: object, data: object) -> None:
        message = (
            f"{words} is printed, but the playback data says {data}; the print is followed, so correct one of them"
        )
        self.report("playback-contradicts-words", bar, message)

    def _report_unclear(self, bar: int, text: str, signs: Sequence[Sign]) -> None:
        outcome = f"only '{printed(signs[-1])}' is followed" if signs else "it is ignored"
        shown = " ".join(text.split())
        advice = "write it as a plain sign, or state the route with --order"
        self.report("unclear-words", bar, f"'{shown}' looks like navigation, but {outcome}; {advice}")

    def _reconciled(
        self, bar: int, written: Sequence[Sign], playback: Sequence[Sign], source: Source
    ) -> list[tuple[Sign, Source]]:
        """The signs of one direction. Playback data gives the labels; where it says otherwise, the print holds."""
        headings = [sign for sign in written if isinstance(sign, Heading)]
        unmatched = [sign for sign in written if sign not in headings]
        signs: list[tuple[Sign, Source]] = [(sign, source) for sign in headings]
        unprinted = []
        for data in playback:
            if twin := next((sign for sign in unmatched if _may_print(sign, data)), None):
                unmatched.remove(twin)
                signs.append((_merged(mark(data, bar), mark(twin, bar)).sign, "playback"))
            else:
                unprinted.append(data)
        if unmatched and unprinted:
            self.report_contradiction(bar, printed(unmatched[0]), printed(unprinted[0]))
            unprinted = []
        return [*signs, *((sign, source) for sign in unmatched), *((sign, "playback") for sign in unprinted)]

    def _agreed_marks(self, roadmap: Roadmap) -> Iterable[Mark]:
        """All parts' marks, less those of a part that puts a sign elsewhere than the parts above it."""
        agreed: defaultdict[type[Sign], dict[tuple[int, object], str]] = defaultdict(dict)
        for part, marks in self._parts.items():
            overruled = set()
            for kind in _COMPARED:
                own = {(m.bar, _gist(m.sign)): m for m in marks if type(m.sign) is kind and m.bar < len(roadmap)}
                extra, lacking = own.keys() - agreed[kind].keys(), agreed[kind].keys() - own.keys()
                if extra and lacking:
                    here, there = (min(keys, key=lambda key: key[0]) for keys in (extra, lacking))
                    other = f"part {agreed[kind][there]} has it " + (
                        "otherwise" if here[0] == there[0] else f"in bar {roadmap.name(there[0])}"
                    )
                    message = f"part {part} has the {printed(own[here].sign)} here, but {other}, and is followed"
                    self.report("parts-disagree", here[0], f"{message}; make the parts agree")
                    overruled |= {(kind, *key) for key in extra}
                else:
                    agreed[kind] |= dict.fromkeys(extra, part)
            yield from (m for m in marks if (type(m.sign), m.bar, _gist(m.sign)) not in overruled)

    def _apply_fragments(self, marks: _Marks) -> None:
        for bar, text in self._fragments:
            if jump := marks.get((bar, Jump, None)):
                whole = read_words(f"{self._jump_words.get(bar, printed(jump.sign))} {text}").signs
                marks[bar, Jump, None] = _merged(jump, mark(whole[-1], bar)) if whole else jump
                continue
            self._kept.add((bar, text))
            if read_words(text).unclear:
                self._report_unclear(bar, text, ())

    def _move_early_jumps(self, marks: _Marks, roadmap: Roadmap) -> None:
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

    def _apply_counts(self, marks: _Marks) -> None:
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


def _identity(sign: Sign) -> object:
    """What tells two signs of one kind in one bar apart."""
    match sign:
        case Segno(label) | Coda(label) | ToCoda(label) | Fine(label):
            return label
        case Ending(passes):
            return passes or None
        case Heading(name):
            return name
    return None


def _gist(sign: Sign) -> object:
    """What two parts must both say about a sign."""
    match sign:
        case Ending(passes):
            return passes
        case Jump(to):
            return to
    return None


def _may_print(sign: Sign, data: Sign) -> bool:
    if isinstance(data, Jump):
        return sign.to == data.to if isinstance(sign, Jump) else isinstance(sign, Segno) and data.to == "segno"
    return type(sign) is type(data) or (isinstance(sign, Coda) and isinstance(data, ToCoda))


def _merged(first: Mark, second: Mark) -> Mark:
    """One sign from two that say the same: what the first leaves open, the second fills in."""
    if type(first.sign) is not type(second.sign) or _gist(first.sign) != _gist(second.sign):
        return first
    names: Sequence[str] = first.sign.__match_args__
    filled = {name: getattr(second.sign, name) for name in names if getattr(first.sign, name) is None}
    return replace(first, sign=replace(first.sign, **filled))
