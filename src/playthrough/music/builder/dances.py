"""Find the dance that a da capo names, as "Menuetto D.C." does."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.builder.merging import Marks, bars_of
from playthrough.music.limits import MAX_JUMPS
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Fine, Heading, Jump, Mark, MovementEnd, is_trio, mark
from playthrough.music.words.headings import sections_in_title


class _Section(NamedTuple):
    """A movement, or its part before a da capo."""

    bars: range
    marks: Sequence[Mark]
    opening: Sequence[Heading]  # the headings over its first bar
    has_middle: bool  # it has a Fine or a trio, as a dance does that is played again


def find_named_dances(marks: Marks, roadmap: Roadmap, findings: list[Finding]) -> list[int]:
    """See to it that the last heading of its name before each such jump stands where that dance begins.

    A jump whose dance is not in the piece is taken out. Returns the bars of those.
    """
    jumps = [(each.bar, each.sign) for each in marks.values() if isinstance(each.sign, Jump)]
    named = [(bar, jump.label) for bar, jump in jumps if jump.to == "start" and jump.label]
    if not named or len(named) > MAX_JUMPS:
        return []
    search = _Search(marks, roadmap)
    lost = []
    for bar, name in sorted(named):
        start = search.start_of(name, bar)
        if start is None:
            del marks[bar, Jump, None]
            lost.append(bar)
            message = "this da capo names a dance that is not here, so it is not taken, and its words stay"
            findings.append(Finding("unclear-words", bar, f"{message}; to repeat this piece, write a plain D.C."))
            continue
        marks.setdefault((start, Heading, name), mark(Heading(name), start, "words"))
        for later in range(start + 1, bar):
            marks.pop((later, Heading, name), None)
    return lost


class _Search:
    """Looks for the dances that da capos name."""

    def __init__(self, marks: Marks, roadmap: Roadmap) -> None:
        self._marks = sorted(marks.values(), key=lambda each: each.bar)
        self._starts = [0, *(bar + 1 for bar in bars_of(marks, MovementEnd))]
        self._labels = roadmap.labels
        self._in_title = sections_in_title(roadmap.title)

    def start_of(self, name: str, jump: int) -> int | None:
        """The first bar of the dance, looking back from the jump one movement at a time."""
        edges = [*self._starts[: bisect_right(self._starts, jump)], jump]
        for index in reversed(range(len(edges) - 1)):
            section = self._section(range(edges[index], edges[index + 1]))
            if (headed := _heading_of(name, section)) is not None:
                return headed
            before = self._section(range(edges[index - 1], edges[index])) if index else None
            if self._is_dance(name, section, before):
                return section.bars.start
        return None

    def _section(self, bars: range) -> _Section:
        low = bisect_left(self._marks, bars.start, key=lambda each: each.bar)
        high = bisect_right(self._marks, bars.stop, key=lambda each: each.bar)
        body = bars.start + (self._labels[bars.start] == "0")  # a heading may stand over the upbeat, or after it
        around = self._marks[low:high]
        inside = [each for each in around if each.bar < max(bars.stop, bars.start + 1)]
        opening = [each.sign for each in inside if isinstance(each.sign, Heading) and each.bar <= body]
        has_fine = any(isinstance(each.sign, Fine) for each in inside)
        has_trio = any(is_trio(each.sign) and each.bar > body for each in around)
        return _Section(bars, inside, opening, has_fine or has_trio)

    def _is_dance(self, name: str, section: _Section, before: _Section | None) -> bool:
        """Whether a section with no heading of this name is the dance all the same."""
        if any(map(is_trio, section.opening)):
            return False
        if section.opening:
            return section.has_middle
        if before:
            return section.has_middle or not _awaits_da_capo(name, before)
        if not self._in_title or name in self._in_title:
            return True
        return section.has_middle and f"{name} 2" not in self._in_title


def _heading_of(name: str, section: _Section) -> int | None:
    """The bar of the dance's heading. Its name again, after its Fine or trio, is rather a part of the jump's words."""
    bars = [each.bar for each in section.marks if each.sign == Heading(name) and each.bar in section.bars]
    last_stop = max((each.bar for each in section.marks if _may_end_dance(each)), default=section.bars.stop)
    last_jump = max((each.bar for each in section.marks if isinstance(each.sign, Jump)), default=-1)
    likely = [bar for bar in bars if bar <= last_stop or last_stop <= last_jump < bar]
    return max(likely or bars, default=None)


def _may_end_dance(each: Mark) -> bool:
    return isinstance(each.sign, Fine) or is_trio(each.sign)


def _awaits_da_capo(name: str, section: _Section) -> bool:
    """Whether the section after this one may be a trio of the dance."""
    jumps = [each.sign for each in section.marks if isinstance(each.sign, Jump)]
    if jumps:
        return jumps[-1].label == name and not section.has_middle  # it is a trio itself
    return section.has_middle or Heading(name) in section.opening
