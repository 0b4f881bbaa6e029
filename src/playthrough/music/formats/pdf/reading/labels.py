"""Label the bars by the printed numbers, and check the count of bars against those."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from statistics import median
from string import ascii_lowercase
from typing import NamedTuple

from playthrough.music.formats.pdf.reading.bars import Bars
from playthrough.music.formats.pdf.reading.printed_numbers import Figures, Printed

# Shares of the usual width, under which a bar may be only part of one.
_UPBEAT, _PART = 0.9, 0.95


class Mismatch(NamedTuple):
    """A printed bar number that the count does not arrive at."""

    bar: int  # the first since the last number that was right
    printed: Printed
    counted: int


class Numbering(NamedTuple):
    """The label of each bar, as the printed numbers give it."""

    labels: Sequence[str]
    restarts: Sequence[int] = ()  # the bars at which the numbers start again
    mismatches: Sequence[Mismatch] = ()


def number_bars(bars: Bars, figures: Figures, second_endings: Mapping[int, int]) -> Numbering:
    """With no printed numbers the bars count from 1. A second ending comes with the length of the first."""
    tally = _Tally(bars, figures.rests, second_endings)
    best, most = tally.numbering([]), 0
    for series in figures.series:
        numbering = tally.numbering(series)
        right = len(series) - len(numbering.mismatches) - len(numbering.restarts)
        if right > most and 2 * right >= len(series) and (right > 1 or series[0].opens_system):
            best, most = numbering, right
    if most:
        return best
    # Figures that rise at the head of each system are bar numbers even if the count never agrees with them.
    heads = next((series for series in figures.series if _heads_systems(series, len(bars.on))), [])
    return tally.numbering(heads)


def _heads_systems(series: Sequence[Printed], systems: int) -> bool:
    rises = all(later.number > earlier.number + 1 for earlier, later in pairwise(series))
    return rises and len(series) >= max(2, systems - 2) and all(each.opens_system for each in series)


class _Tally:
    """Counts the bars from one printed number to the next."""

    def __init__(self, bars: Bars, rests: dict[int, int], second_endings: Mapping[int, int]) -> None:
        self._bars, self._rests, self._second_endings = bars, rests, second_endings
        self._widths = [sum(span.cell.right - span.start for span in bar.spans) for bar in bars]

    def numbering(self, series: Sequence[Printed]) -> Numbering:
        numbers: list[int] = []
        restarts, mismatches = list[int](), list[Mismatch]()
        last = Printed(0, 1, opens_system=True)
        for printed in series:
            fitted = self._fitted(last, printed, is_opening=last.bar in (0, *restarts[-1:]))
            if fitted is None and (start := self._restart(last, printed)):
                numbers += self._counted(last, start)[:-1]
                restarts.append(start)
                last = Printed(start, 1, opens_system=True)
                fitted = self._fitted(last, printed, is_opening=True)
            if fitted is None:
                fitted = self._counted(last, printed.bar)
                mismatches.append(Mismatch(last.bar, printed, fitted[-1]))
            numbers += fitted[:-1]
            last = printed
        numbers += self._counted(last, len(self._bars))[:-1]
        return Numbering(_labels(numbers, restarts), restarts, mismatches)

    def _restart(self, last: Printed, printed: Printed) -> int | None:
        """The bar from which the numbers count anew. It follows the end of a section."""
        starts = [bar for bar in range(printed.bar, last.bar, -1) if self._bars[bar - 1].ends_section]
        if printed.number > last.number:  # which may as well be a miscount
            starts = list(filter(self._opens_with_time, starts))
        starts.sort(key=lambda bar: not self._opens_with_time(bar))
        fitting = (bar for bar in starts if self._fitted(Printed(bar, 1, True), printed, is_opening=True))
        return next(fitting, None)

    def _opens_with_time(self, bar: int) -> bool:
        system = self._bars[bar].system
        return bool(system.time) and system is not self._bars[bar - 1].system

    def _counted(self, first: Printed, stop: int, steps: dict[int, int] | None = None) -> list[int]:
        """The numbers from a printed one up to a bar, and with it."""
        numbers = [first.number]
        for bar in range(first.bar, stop):
            numbers.append(numbers[-1] + (steps or {}).get(bar, self._rests.get(bar, 1)))
        return numbers

    def _fitted(self, first: Printed, second: Printed, is_opening: bool) -> list[int] | None:
        """The numbers from one printed number to the next, if the bars between can account for them."""
        between = range(first.bar, second.bar)
        if second.bar == first.bar:  # an extract may begin at any number
            return [second.number] if first.bar == 0 or second.number <= 1 else None
        extra = self._counted(first, second.bar)[-1] - second.number
        if extra < 0:  # the count over a rest may be drawn as outlines
            rests = [bar for bar in between if not self._bars[bar].spans[0].cell.has_notes and bar not in self._rests]
            return self._counted(first, second.bar, {rests[0]: 1 - extra}) if len(rests) == 1 else None
        if extra and is_opening and first.number == 1 and self._is_short(first.bar, _UPBEAT):  # an upbeat
            first, extra = first._replace(number=0), extra - 1
        halves = sorted(filter(self._may_share_number, between), key=lambda bar: sum(self._widths[bar : bar + 2]))
        if extra <= len(halves):
            return self._counted(first, second.bar, dict.fromkeys(halves[:extra], 0))
        return self._counted_otherwise(first, second, halves)

    def _counted_otherwise(self, first: Printed, second: Printed, halves: Sequence[int]) -> list[int] | None:
        """Endings may be numbered alike, and a figure over an empty bar may count no rest."""
        between = range(first.bar, second.bar)
        steps = {bar - 1: 1 - length for bar, length in self._second_endings.items() if bar - 1 in between}
        for other in (dict.fromkeys(halves, 0) | steps, steps, dict.fromkeys(between, 1)):
            if (numbers := self._counted(first, second.bar, other))[-1] == second.number:
                return numbers
        return None

    def _may_share_number(self, bar: int) -> bool:
        """Whether a bar and the next may be the halves of one, or stand in for each other as endings do."""
        here, after = self._bars[bar], self._bars[bar + 1]
        if self._second_endings.get(bar + 1) == 1:
            return True
        is_parted = here.ends_section or after.start_repeats or after.system is not here.system
        return bool(is_parted) and (self._is_short(bar, _PART) or self._is_short(bar + 1, _PART))

    def _is_short(self, bar: int, share: float) -> bool:
        return self._widths[bar] < share * median(self._widths[max(bar - 4, 0) : bar + 5])


def _labels(numbers: Sequence[int], restarts: Collection[int]) -> list[str]:
    """A number that is used again gets a letter: the second half of bar 8 is 8b."""
    labels, used = [], Counter[int]()
    for bar, number in enumerate(numbers):
        if bar in restarts:
            used.clear()
        labels.append(f"{number}{ascii_lowercase[min(used[number], 25)] if used[number] else ''}")
        used[number] += 1
    return labels
