"""What people call the bars of a piece, and which bars such a name means. Bars count from 0."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

_UNPRINTED = re.compile(r"(X\d+)?")  # how notation programs label a bar that shows no number
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


class BarNames:
    """The names of a piece's bars.

    A bar goes by its label, a part of a split bar by label and letter (`8a`, `8b`), and any other by `@POSITION`.
    """

    def __init__(self, labels: Sequence[str], positions: Sequence[int]) -> None:
        self._labels, self._positions = labels, positions
        self._printed: list[range] = []  # for each bar, all the bars that share its printed number
        self._by_label: defaultdict[str, list[range]] = defaultdict(list)
        start = 0
        for bar in range(1, len(labels) + 1):
            if bar == len(labels) or not self._goes_on(start, bar):
                self._printed += [range(start, bar)] * (bar - start)
                self._by_label[labels[start]].append(range(start, bar))
                start = bar
        self._positions_by_label: defaultdict[str, list[int]] = defaultdict(list)
        for position, label in dict.fromkeys(zip(positions, labels, strict=True)):
            self._positions_by_label[label].append(position)

    def name(self, bar: int) -> str:
        return self._plain(bar) if self._meaning_of_label(bar) == range(bar, bar + 1) else self._lettered(bar)

    def ranges(self, bars: Iterable[int]) -> str:
        """Bars as people read them: `1-8a, 1-7, 8b-16`."""
        return ", ".join(self._range(first, last) for first, last in _runs(bars))

    def exact_ranges(self, bars: Iterable[int]) -> str:
        """Bars with `@POSITION` for every one whose label is not its own alone: `1-@8, 1-7, @9-16`."""
        ends = ((self._exact(first), self._exact(last)) for first, last in _runs(bars))
        return ", ".join(first if first == last else f"{first}-{last}" for first, last in ends)

    def meanings(self, name: str) -> list[range]:
        """The bars that a name may mean: none, one run, or several where a label is used again."""
        if name.startswith("@"):
            position, _, stretch = name[1:].partition(".")
            found = self.bars_at(_whole(position))
            if stretch:
                found = found[max(_whole(stretch) - 1, 0) : _whole(stretch)]
            return [found] if found else []
        positions = self._positions_by_label.get(name, ())
        if len(positions) == 1:
            return [self.bars_at(positions[0])]
        if positions:
            return self._by_label.get(name) or [self.bars_at(position) for position in positions]
        index = _LETTERS.find(name[-1:] or "?")
        return [bars[index : index + 1] for bars in self._by_label.get(name[:-1], ()) if 0 <= index < len(bars) > 1]

    def printed_with(self, bar: int) -> range:
        """The bar with the other parts of its printed bar."""
        return self._printed[bar]

    def bars_at(self, position: int) -> range:
        return range(bisect_left(self._positions, position), bisect_right(self._positions, position))

    def _goes_on(self, start: int, bar: int) -> bool:
        label = self._labels[bar]
        if self._positions[bar] == self._positions[bar - 1]:
            return True
        return self._labels[start].isdecimal() and (label == self._labels[start] or bool(_UNPRINTED.fullmatch(label)))

    def _range(self, first: int, last: int) -> str:
        opening, closing = self._meaning_of_label(first), self._meaning_of_label(last)
        if first == last or opening == range(first, last + 1):
            return self.name(first) if first == last else self._plain(first)
        start = self._plain(first) if opening and opening.start == first else self._lettered(first)
        stop = self._plain(last) if closing and closing.stop == last + 1 else self._lettered(last)
        return f"{start}-{stop}"

    def _plain(self, bar: int) -> str:
        return self._labels[self._printed[bar].start]

    def _meaning_of_label(self, bar: int) -> range | None:
        """The bars that this bar's printed number means, if it can be typed and is clear."""
        label = self._plain(bar)
        meanings = self.meanings(label) if label.isalnum() else []
        return meanings[0] if len(meanings) == 1 else None

    def _lettered(self, bar: int) -> str:
        index = bar - self._printed[bar].start
        name = self._plain(bar) + _LETTERS[index : index + 1]
        return name if name.isalnum() and self.meanings(name) == [range(bar, bar + 1)] else self._exact(bar)

    def _exact(self, bar: int) -> str:
        position, label = self._positions[bar], self._labels[bar]
        stretches = self.bars_at(position)
        if len(stretches) > 1:
            return f"@{position}.{stretches.index(bar) + 1}"
        return label if len(self._positions_by_label[label]) == 1 and label.isalnum() else f"@{position}"


def _runs(bars: Iterable[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for bar in bars:
        if runs and bar == runs[-1][1] + 1:
            runs[-1] = runs[-1][0], bar
        else:
            runs.append((bar, bar))
    return runs


def _whole(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0
