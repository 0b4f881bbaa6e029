"""The bars and signs of one piece, free of any format."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.problems import ERRORS, Finding, Problem
from playthrough.music.signs import Ending, Mark, RepeatEnd, Sign

if TYPE_CHECKING:
    from playthrough.music.bar_names import BarNames


class Passage(NamedTuple):
    """A labelled run of bars that a plan plays."""

    name: str
    bars: range
    by_signs: bool = False  # the plan says nothing about these bars, so all their signs hold


class Plan(NamedTuple):
    """An order that the file states outright, already flattened. The first plan of a roadmap is its default."""

    name: str
    passages: Sequence[Passage]
    takes_repeats: bool = False  # as in ABC; otherwise the plan replaces the repeat signs
    default: bool = True  # False for an alternative that applies only when it is asked for


@dataclass(frozen=True, eq=False, repr=False)
class Roadmap:
    """The bars of a piece, with its signs and the orders that its file states.

    A bar here is a stretch between two barlines: a sign on a barline inside a bar makes two at one position.
    """

    labels: Sequence[str]
    positions: Sequence[int]
    marks: Sequence[Mark]  # sorted by place
    plans: Sequence[Plan] = ()
    findings: Sequence[Finding] = ()
    title: str = ""
    place: str = ""  # where a piece stands in a book, such as "tune 3, line 40"
    starts_optional: bool = False  # the format's custom is to leave start repeats out
    double_bars: Collection[int] = ()  # the bars that a double or final barline closes
    fermatas: Sequence[int] = ()  # in order, the bars whose barline has one that may stand for a Fine
    sections: Sequence[tuple[int, str]] = ()  # rehearsal marks and names such as "Chorus", each with its bar
    open_repeats: Collection[int] = ()  # the bars that close a repeat with no fixed count, such as a vamp

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def bar_count(self) -> int:
        """How many bars are written. One that a sign splits counts once."""
        return self.positions[-1] if len(self) else 0

    @cached_property
    def names(self) -> "BarNames":
        from playthrough.music.bar_names import BarNames

        return BarNames(self.labels, self.positions)

    @cached_property
    def under_endings(self) -> Collection[int]:
        """The bars under an ending's bracket."""
        return {bar for bars in self._brackets() for bar in bars}

    @cached_property
    def endings_that_return(self) -> Mapping[int, int]:
        """For each bar of an ending that an end repeat closes, the bar written after that ending."""
        closings = self.bars_with(RepeatEnd)
        return {bar: bars.stop for bars in self._brackets() if bars[-1] in closings for bar in bars}

    def _brackets(self) -> Iterator[range]:
        """The bars of each ending. One with no length runs to the next end repeat."""
        closings = [*sorted(each.bar for each in self.marks if isinstance(each.sign, RepeatEnd)), len(self)]
        for mark in self.marks:
            if isinstance(mark.sign, Ending):
                next_closing = closings[bisect_left(closings, mark.bar)]
                yield range(mark.bar, mark.bar + mark.sign.length if mark.sign.length else next_closing + 1)

    def bars_at(self, position: int) -> range:
        return range(bisect_left(self.positions, position), bisect_right(self.positions, position))

    def bars_with(self, *kinds: type[Sign]) -> set[int]:
        """The bars in which a sign of these kinds is written."""
        return {each.bar for each in self.marks if isinstance(each.sign, kinds)}

    def boundaries_with(self, *kinds: type[Sign]) -> set[int]:
        """The boundaries at which a sign of these kinds acts."""
        return {each.at for each in self.marks if isinstance(each.sign, kinds)}

    def endings(self) -> dict[int, Ending]:
        """Each ending by its first bar."""
        return {each.bar: each.sign for each in self.marks if isinstance(each.sign, Ending)}

    def name(self, bar: int) -> str:
        """What people call a bar."""
        return self.names.name(bar)

    def ranges(self, bars: Iterable[int]) -> str:
        """Bars as people read them: `1-8, 1-7, 9-16`."""
        return self.names.ranges(bars)

    def problem(self, finding: Finding, piece: int) -> Problem:
        code, bar, message = finding
        bar = min(bar, len(self) - 1)
        position, label = (self.positions[bar], self.labels[bar]) if bar >= 0 else (1, "")
        return Problem(code, "error" if code in ERRORS else "warning", position, label, message, piece, self.where(bar))

    def where(self, bar: int) -> str:
        in_piece = f"bar {self.name(bar)}" if 0 <= bar < len(self) else ""
        return ", ".join(filter(None, (self.place, in_piece)))

    def error(self, bar: int, cause: str) -> PlaythroughError:
        return PlaythroughError(cause, place=self.where(bar))
