"""What holds until it is changed, and what must be restated at a cut."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

from playthrough.music.cuts.cut import Cut

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class StateLog(Generic[Key, Value]):
    """Whatever holds until it is changed: key, metre, clefs, tempo, loudness. Record changes in written order."""

    def __init__(self) -> None:
        self._moments: defaultdict[Key, list[int]] = defaultdict(list)
        self._values: defaultdict[Key, list[Value]] = defaultdict(list)

    def record(self, bar: int, key: Key, value: Value, *, opening: bool) -> None:
        """`opening` says that the change stands before the bar's first note."""
        moments = self._moments[key]
        moments.append(max([2 * bar + (not opening), *moments[-1:]]))
        self._values[key].append(value)

    def before(self, bar: int) -> dict[Key, Value]:
        """What is in force at the barline before a bar."""
        return self._at(2 * bar)

    def opening(self, bar: int) -> dict[Key, Value]:
        """What is in force at a bar's first note."""
        return self._at(2 * bar + 1)

    def to_restate(self, cut: Cut, defaults: Mapping[Key, Value] = {}) -> dict[Key, Value]:
        """What the bar entered takes for granted, but is not in force on leaving the bar before.

        `defaults` gives the value that undoes a change, for a key that has none yet at the bar entered.
        """
        if cut.entered is None:
            return {}
        held = {} if cut.left is None else self.before(cut.left + 1)
        wanted = {key: value for key, value in defaults.items() if key in held} | self.before(cut.entered)
        return {k: v for k, v in wanted.items() if held.get(k) != v and not self.opens_with(cut.entered, k)}

    def opens_with(self, bar: int, key: Key) -> bool:
        """Whether the bar itself states this before its first note."""
        moments = self._moments.get(key, [])
        return moments[bisect_left(moments, 2 * bar) :][:1] == [2 * bar]

    def _at(self, moment: int) -> dict[Key, Value]:
        counts = ((key, bisect_left(moments, moment)) for key, moments in self._moments.items())
        return {key: self._values[key][count - 1] for key, count in counts if count}
