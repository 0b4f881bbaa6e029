"""The signs of one repeat, while they are being paired."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.signs import Mark


class Bracket(NamedTuple):
    """An ending: its bars, and the passes that take it."""

    mark: Mark
    bars: range
    passes: frozenset[int]


class Group:
    """One repeat's start, end repeats and endings."""

    def __init__(self, start: Mark, jump_bars: Sequence[int]) -> None:
        self.start = start
        self.ends: list[Mark] = []  # in order
        self.brackets: list[Bracket] = []
        self._jump_bars = jump_bars
        self._last_stop = 0  # of the brackets
        self._checked = 0  # so many brackets from the first are known to lead back

    @property
    def extent(self) -> int:
        return max(self.ends[-1].at if self.ends else 0, self._last_stop)

    @property
    def highest(self) -> int:
        return max((max(each.passes) for each in self.brackets), default=0)

    def add(self, bracket: Bracket) -> None:
        """Add an ending, unless it is the same one written twice."""
        is_beyond = bracket.bars.start >= self._last_stop and bool(bracket.bars)
        if is_beyond or not any(
            bracket.bars == other.bars and bracket.passes == other.passes for other in self.brackets
        ):
            self.brackets.append(bracket)
            self._last_stop = max(self._last_stop, bracket.bars.stop)

    def lengthen_last(self, stop: int) -> None:
        last = self.brackets.pop()
        self.add(last._replace(bars=range(last.bars.start, stop)))

    def covers(self, bar: int) -> bool:
        return any(bar in each.bars for each in reversed(self.brackets))

    def repeats_in(self, bracket: Bracket) -> bool:
        index = bisect_left(self.ends, bracket.bars.start, key=lambda end: end.bar)
        return index < len(self.ends) and self.ends[index].bar in bracket.bars

    def jumps_in(self, bars: range) -> bool:
        return bisect_left(self._jump_bars, bars.start) < bisect_left(self._jump_bars, bars.stop)

    def leads_back(self, bracket: Bracket) -> bool:
        return self.repeats_in(bracket) or self.jumps_in(bracket.bars)

    def stranded(self) -> list[Bracket]:
        """Endings after which another pass is due, though nothing leads back: neither in them nor in a later one."""
        highest = self.highest
        stranded = []
        led_back: set[int] = set()  # passes
        for bracket in reversed(self.brackets):
            if self.leads_back(bracket):
                led_back |= bracket.passes
            elif highest not in bracket.passes and not bracket.passes <= led_back:
                stranded.append(bracket)
                led_back |= bracket.passes  # as it will be, once this one is mended
        return stranded[::-1]

    def is_complete(self) -> bool:
        """Whether some ending leads back, and none is stranded. It is asked again before each further ending."""
        while self._checked < len(self.brackets) and self.leads_back(self.brackets[self._checked]):
            self._checked += 1
        if self.brackets and self._checked == len(self.brackets):
            return True
        return any(map(self.leads_back, self.brackets)) and not self.stranded()
