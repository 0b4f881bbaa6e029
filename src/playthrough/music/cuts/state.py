"""What holds until it is changed, and what must be restated at a cut."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.passes import counted_when_last_played
from playthrough.music.order import PlayOrder

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
_T = TypeVar("_T")

# The moments of a bar at which something may change.
_BARLINE, _OPENING, _LATER = _MOMENTS = range(3)
_MOMENT_OF = attrgetter("moment")


class Restatement(NamedTuple, Generic[Key, Value]):
    """How the state on leaving a bar differs from that of the bar entered."""

    needed: Mapping[Key, Value]  # the bar entered takes these for granted, but they do not hold
    redundant: Mapping[Key, Value]  # the bar states these, though they hold already


class _Change(NamedTuple, Generic[Value]):
    """A value from one moment on, on some passes or on all."""

    moment: int
    value: Value
    passes: Collection[int]

    @property
    def bar(self) -> int:
        return self.moment // len(_MOMENTS)


def _moment(bar: int, within: int) -> int:
    return len(_MOMENTS) * bar + within


class StateLog(Generic[Key, Value]):
    """Whatever holds until it is changed, such as a key, a clef or a tempo.

    Record each key's changes in written order, with those of a header in bar -1. The `order` is needed only to judge
    changes that belong to some passes, and for a log that `ends_with_ending`: what it notes under a first ending
    does not reach the bars after it, since no player comes to them that way.
    """

    def __init__(self, order: PlayOrder | None = None, *, ends_with_ending: bool = False) -> None:
        self._order = order
        self._endings = order.roadmap.endings_that_return if order and ends_with_ending else {}
        self._changes: defaultdict[Key, list[_Change[Value]]] = defaultdict(list)
        self._drifts: defaultdict[Key, list[_Change[bool]]] = defaultdict(list)
        self._has_passes = False
        self._moments: list[int] = []  # of all changes, in order
        self._known: dict[int, dict[Key, _Change[Value]]] = {}  # by how many changes have been made

    @property
    def keys(self) -> Collection[Key]:
        """All that is ever set."""
        return self._changes.keys()

    def record(self, bar: int, key: Key, value: Value, *, opening: bool, passes: Collection[int] = ()) -> None:
        """Note a change that a bar states. `opening` says that it acts from the bar's first note."""
        self._change(key, _moment(bar, _OPENING if opening else _LATER), value, passes)
        self._has_passes |= bool(passes) or bar in self._endings
        if key in self._drifts:
            self.settle(bar, key, opening=opening, passes=passes)

    def imply(self, bar: int, key: Key, value: Value) -> None:
        """Note a change that acts from a bar's barline, although the bar does not state it."""
        self._change(key, _moment(bar, _BARLINE), value, ())

    def drift(self, bar: int, key: Key, passes: Collection[int] = ()) -> None:
        """Note that a hairpin or a rit. leaves the marked value."""
        _append(self._drifts[key], _moment(bar, _LATER), True, passes)

    def settle(self, bar: int, key: Key, *, opening: bool, passes: Collection[int] = ()) -> None:
        """Note a return to the marked value, as at "a tempo"."""
        _append(self._drifts[key], _moment(bar, _OPENING if opening else _LATER), False, passes)

    def before(self, bar: int, visit: int = 0) -> dict[Key, Value]:
        """What is in force at the end of the bar written before, once play has come as far as `visit`."""
        return {key: change.value for key, change in self._in_force(_moment(bar, _BARLINE), visit).items()}

    def opening(self, bar: int) -> dict[Key, Value]:
        """What is in force at a bar's first note."""
        return {key: change.value for key, change in self._in_force(_moment(bar, _LATER), 0).items()}

    def held(self, cut: Cut) -> dict[Key, Value]:
        """What is in force on leaving the bar before a cut."""
        return self.before(_after(cut), cut.visit)

    def at_cut(self, cut: Cut, defaults: Mapping[Key, Value] = {}) -> Restatement[Key, Value]:
        """What the bar entered lacks, and what it need not say.

        `defaults` gives the value that undoes a change. Without one, a key that is not yet set there carries on.
        """
        if cut.entered is None or self._is_steady(_after(cut), cut.entered):
            return Restatement({}, {})
        held = self.held(cut)
        needed = _undoing(held, defaults)
        redundant = {}
        drifted = self._drifted(cut, cut.entered) if self._drifts else set()
        opening = _moment(cut.entered, _OPENING)
        for key, change in self._in_force(_moment(cut.entered, _LATER), cut.visit + 1).items():
            needed.pop(key, None)
            holds = key in held and held[key] == change.value and key not in drifted
            goes_without_saying = cut.left is not None and key not in held and defaults.get(key) == change.value
            if change.moment == opening:
                if holds:
                    redundant[key] = change.value
            elif not (holds or goes_without_saying):
                needed[key] = change.value
        return Restatement(needed, redundant)

    def _change(self, key: Key, moment: int, value: Value, passes: Collection[int]) -> None:
        _append(self._changes[key], moment, value, passes)
        insort(self._moments, self._changes[key][-1].moment)
        self._known.clear()

    def _is_steady(self, first: int, second: int) -> bool:
        """Whether nothing can change between the barlines before two bars, nor at the first note of the second."""
        if self._has_passes or self._drifts:
            return False
        start, stop = _moment(min(first, second), _BARLINE), max(_moment(first, _BARLINE), _moment(second, _LATER))
        return bisect_left(self._moments, start) == bisect_left(self._moments, stop)

    def _drifted(self, cut: Cut, entered: int) -> set[Key]:
        """The keys that have left their marked value before the cut, while the bar entered expects that value."""
        held = self._latest(self._drifts, _moment(_after(cut), _BARLINE), cut.visit)
        drifted = {key for key, change in held.items() if change.value}
        for key, change in self._latest(self._drifts, _moment(entered, _LATER), cut.visit + 1).items():
            if change.value or (change.bar == entered and not self._opens_with(entered, key, cut.visit)):
                drifted.discard(key)
        return drifted

    def _opens_with(self, bar: int, key: Key, visit: int) -> bool:
        change = self._last(self._changes.get(key, []), _moment(bar, _LATER), visit + 1)
        return change is not None and change.moment == _moment(bar, _OPENING)

    def _latest(self, changes: Mapping[Key, list[_Change[_T]]], moment: int, visit: int) -> dict[Key, _Change[_T]]:
        return {key: last for key, own in changes.items() if (last := self._last(own, moment, visit))}

    def _in_force(self, moment: int, visit: int) -> dict[Key, _Change[Value]]:
        """The latest change of each key. Unless some belong to certain passes, every visit finds the same."""
        if self._has_passes:
            return self._latest(self._changes, moment, visit)
        made = bisect_left(self._moments, moment)
        if made not in self._known:
            self._known[made] = self._latest(self._changes, moment, visit)
        return self._known[made]

    def _last(self, changes: list[_Change[_T]], moment: int, visit: int) -> _Change[_T] | None:
        """The last change before a moment that was obeyed when its bar was last played before a visit."""
        index = bisect_left(changes, moment, key=_MOMENT_OF)
        while index:
            index -= 1
            change = changes[index]
            if change.bar in self._endings and moment > _moment(self._endings[change.bar], _BARLINE):
                continue
            if not change.passes or self._was_obeyed(change, visit):
                return change
        return None

    def _was_obeyed(self, change: _Change[_T], visit: int) -> bool:
        if self._order is None:
            return 1 in change.passes
        return counted_when_last_played(self._order, change.passes, change.bar, visit)


def _append(changes: list[_Change[Value]], moment: int, value: Value, passes: Collection[int]) -> None:
    changes.append(_Change(max(moment, changes[-1].moment) if changes else moment, value, passes))


def _undoing(held: Mapping[Key, Value], defaults: Mapping[Key, Value]) -> dict[Key, Value]:
    """The default of each key that has been changed from it."""
    return {key: value for key, value in defaults.items() if key in held and held[key] != value}


def _after(cut: Cut) -> int:
    """The bar written after the one that is left."""
    return 0 if cut.left is None else cut.left + 1
