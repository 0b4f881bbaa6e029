"""How loud each part is along a route, as MIDI velocities."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from playthrough.music.cuts.pass_words import Wordings, names_several
from playthrough.music.cuts.passes import counted_when_last_played, counts_on
from playthrough.music.formats.notes import CRESCENDO, DIMINUENDO, HAIRPIN_END, INSTANT, Level, Notes, Passes
from playthrough.music.limits import refuse_many_notes
from playthrough.music.order import PlayOrder
from playthrough.music.words.expression import level_of

_VELOCITIES = {"ppp": 20, "pp": 33, "p": 49, "mp": 64, "mf": 80, "pf": 88, "f": 96, "ff": 112, "fff": 126}
_UNMARKED = _VELOCITIES["mf"]
_STEP = 16  # from one level to the next
_SOFTEST, _LOUDEST = 10, 127
_ACCENT = re.compile(r"[sr]f+z?p*|f+zp*|f+p+")
_DIRECTIONS = {CRESCENDO: 1, DIMINUENDO: -1}
_AIM = 2.0  # a hairpin leads to a level that is marked within so many quarter notes of its end
_CUT = "cut"  # ends a hairpin, and leads nowhere

_Written = tuple[int, Level]  # with its bar


class _Mark(NamedTuple):
    """A dynamic, an end of a hairpin or a cut, where it falls along the route."""

    at: float  # in quarter notes from the start of the route
    text: str
    level: int | None = None  # the velocity that holds from here


class Loudness:
    """One part's velocity at each moment."""

    def __init__(self, marks: Sequence[_Mark]) -> None:
        self._times: list[float] = [0.0]
        self._velocities: list[int] = [_UNMARKED]  # a straight line leads from each to the next
        self._accents = {round(mark.at, 3) for mark in marks if _ACCENT.fullmatch(mark.text)}
        levels = [mark for mark in marks if mark.level is not None and mark.text != _CUT]
        hairpin: _Mark | None = None
        for mark in marks:
            if hairpin and mark.at > hairpin.at + INSTANT and _ends_hairpin(mark):
                self._follow_hairpin(hairpin, mark.at, _level_soon_after(levels, mark.at))
                hairpin = None
            if mark.level is not None:
                self._move(mark.at, mark.at, mark.level)
            elif mark.text in _DIRECTIONS:
                hairpin = mark

    def at(self, quarters: float) -> int:
        index = bisect_right(self._times, max(quarters, 0.0) + INSTANT) - 1
        velocity = float(self._velocities[index])
        if index + 1 < len(self._times):
            share = (quarters - self._times[index]) / (self._times[index + 1] - self._times[index])
            velocity += share * (self._velocities[index + 1] - velocity)
        if round(quarters, 3) in self._accents:
            velocity = max(velocity + _STEP, _VELOCITIES["f"])
        return _audible(round(velocity))

    def _follow_hairpin(self, hairpin: _Mark, end: float, aim: int | None) -> None:
        """It leads to the level at its end, or else one level on."""
        direction, velocity = _DIRECTIONS[hairpin.text], self._velocities[-1]
        if aim is None or (aim - velocity) * direction <= 0:
            aim = _audible(velocity + direction * _STEP)
        self._move(hairpin.at, end, aim)

    def _move(self, start: float, end: float, velocity: int) -> None:
        self._times += [max(start, self._times[-1]), max(end, self._times[-1])]
        self._velocities += [self._velocities[-1], velocity]


def loudness_of_parts(order: PlayOrder, notes: Notes, starts: Sequence[float], parts: int) -> list[Loudness]:
    """`starts` is when each visit begins, in quarter notes."""
    refuse_many_notes(sum(len(notes.levels[bar]) for bar in order.bars))
    written: list[defaultdict[int, list[Level]]] = [defaultdict(list) for _ in range(parts)]
    wordings = Wordings(order)
    for bar, levels in enumerate(notes.levels):
        for level in sorted(levels, key=_written_order):
            written[level.part][bar] += _by_pass(level, wordings.by_time(bar, level.mark))
    return [Loudness(list(_played_marks(order, bars, starts)) if bars else []) for bars in written]


def _by_pass(level: Level, wordings: Mapping[str, Passes]) -> Iterator[Level]:
    """A mark that names passes, as "f-p" does, is a level for each. One velocity cannot be that of several."""
    for mark, passes in wordings.items():
        velocity = None if names_several(level.mark) else level.velocity
        yield level._replace(mark=mark, passes=passes, velocity=velocity) if passes else level


def _played_marks(order: PlayOrder, bars: dict[int, list[Level]], starts: Sequence[float]) -> Iterator[_Mark]:
    """After a cut, a bar has the level written before it, and takes up a hairpin that is under way there.

    Where no level is written, the current one carries on.
    """
    written = [(bar, each) for bar, levels in bars.items() for each in levels]
    standing = [(bar, each) for bar, each in written if _velocity(each) is not None]
    hairpins = [(bar, each) for bar, each in written if each.mark in (HAIRPIN_END, *_DIRECTIONS)]
    for visit, bar in enumerate(order.bars):
        if bar != (order.bars[visit - 1] + 1 if visit else 0):
            yield _Mark(starts[visit], _CUT, _level_at_cut(order, standing, hairpins, visit))
            if hairpin := _under_way(hairpins, bar):
                yield _Mark(starts[visit], hairpin)
        for level in bars.get(bar, ()):
            if counts_on(order, level.passes, visit):
                yield _Mark(starts[visit] + max(level.offset, 0.0), level.mark, _velocity(level))


def _level_at_cut(order: PlayOrder, levels: Sequence[_Written], hairpins: Sequence[_Written], visit: int) -> int | None:
    """The velocity that the bar entered expects. None if that is the level in force, as its hairpins have left it."""
    entered = order.bars[visit]
    if not (expected := _last_before(order, levels, entered, visit)):
        return None
    held = _last_before(order, levels, order.bars[visit - 1] + 1, visit, leaving=True) if visit else None
    swell = _last_before(order, hairpins, entered, visit)
    has_swelled = swell is not None and _place(swell) > _place(expected)
    velocity = _velocity(expected[1])
    return None if has_swelled and held and _velocity(held[1]) == velocity else velocity


def _place(written: _Written) -> tuple[int, tuple[float, bool, bool]]:
    return written[0], _written_order(written[1])


def _last_before(
    order: PlayOrder, marks: Sequence[_Written], bar: int, visit: int, *, leaving: bool = False
) -> _Written | None:
    """The last mark written before a bar that, up to a visit, was obeyed when its own bar was last played.

    One under a first ending holds only within it, and for one who is `leaving` it.
    """
    endings, reached = order.roadmap.endings_that_return, bar - 1 if leaving else bar
    for index in reversed(range(bisect_left(marks, bar, key=lambda each: each[0]))):
        own_bar, level = marks[index]
        if own_bar in endings and endings[own_bar] <= reached:
            continue
        if counted_when_last_played(order, level.passes, own_bar, visit):
            return marks[index]
    return None


def _under_way(hairpins: Sequence[_Written], bar: int) -> str:
    """The hairpin that begins before a bar and ends after its first note, or an empty text."""
    index = bisect_left(hairpins, bar, key=lambda each: each[0])
    if not 0 < index < len(hairpins):
        return ""
    (_, start), (last_bar, stop) = hairpins[index - 1 : index + 1]
    runs_on = stop.mark == HAIRPIN_END and (last_bar > bar or stop.offset > INSTANT)
    return start.mark if start.mark in _DIRECTIONS and runs_on else ""


def _written_order(level: Level) -> tuple[float, bool, bool]:
    """At one moment a hairpin ends, a level is set, and the next hairpin begins."""
    return round(level.offset, 4), level.mark != HAIRPIN_END, level.mark in _DIRECTIONS


def _ends_hairpin(mark: _Mark) -> bool:
    return mark.level is not None or mark.text in (HAIRPIN_END, _CUT, *_DIRECTIONS)


def _level_soon_after(levels: Sequence[_Mark], end: float) -> int | None:
    """The level to which a hairpin leads, if one is marked near its end."""
    following = bisect_left(levels, end - INSTANT, key=lambda each: each.at)
    if following < len(levels) and levels[following].at < end + _AIM:
        return levels[following].level
    return None


def _velocity(level: Level) -> int | None:
    """The velocity that a mark leaves in force. What a file states for an accent is that of the one note."""
    if level.velocity is not None and not _ACCENT.fullmatch(level.mark):
        return _audible(level.velocity)
    name = level_of(level.mark) if level.mark else None
    return None if name is None else _VELOCITIES.get(name[:3])


def _audible(velocity: int) -> int:
    return min(max(velocity, _SOFTEST), _LOUDEST)
