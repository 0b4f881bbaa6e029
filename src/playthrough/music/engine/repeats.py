"""The repeats that a sequence of played bars takes, and the visits that each can spare."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending, Jump, RepeatEnd


class TakenRepeat(NamedTuple):
    """One repeat, from its first pass to its last."""

    visits: range  # up to its last return
    closings: list[int]  # the bars from which it leads back
    spare: list[range]  # the visits of each pass but one, in the order of leaving them out
    heard_before: bool  # a jump has led back to it

    @property
    def times(self) -> int:
        return len(self.spare) + 1


def taken_repeats(bars: Sequence[int], returns: Collection[int], rounds: Collection[int] = ()) -> list[TakenRepeat]:
    """The repeats in order. `returns` are the visits that a repeat leads to; any other way back is a jump.

    `rounds` are the visits at which the whole piece begins again.
    """
    visits: defaultdict[int, list[int]] = defaultdict(list)
    for visit, bar in enumerate(bars):
        visits[bar].append(visit)
    repeats: list[TakenRepeat] = []
    by_last_return: dict[int, TakenRepeat] = {}
    landing = opening = 0
    for visit in range(1, len(bars)):
        opening = visit if visit in rounds else opening
        if visit not in returns:
            landing = visit if bars[visit] <= bars[visit - 1] else landing
            continue
        heard = visits[bars[visit]]
        earlier = bisect_left(heard, visit)
        start = max(heard[earlier - 1] if earlier else 0, landing)
        before = by_last_return.get(start)
        while before and _lies_inside(before, bars[start:visit]):
            start = before.visits.start
            before = by_last_return.get(start)
        hearings = visits[bars[start]]
        if not (spare := _spare_pass(bars, start, visit, hearings)):
            continue
        heard_before = hearings[bisect_left(hearings, opening)] < landing
        repeat = before or TakenRepeat(range(start, visit), [], [], heard_before)
        # Like passes go from the last, and passes with endings from the first, so that the last ending stays.
        repeat.spare.insert(0 if spare.start == visit else len(repeat.spare), spare)
        repeat.closings.append(bars[visit - 1])
        by_last_return[visit] = repeat._replace(visits=range(repeat.visits.start, visit))
        if not before:
            repeats.append(repeat)
    return repeats


def _lies_inside(inner: TakenRepeat, played: Sequence[int]) -> bool:
    """Whether a repeat that starts with this pass is one inside it, and no earlier pass of the same."""
    return inner.closings[-1] != played[-1] and inner.closings[-1] in played


def _spare_pass(bars: Sequence[int], start: int, back: int, hearings: Sequence[int]) -> range | None:
    """The visits that go if this return is left out. A pass that a jump began midway reaches to the same bar again."""
    index = bisect_left(hearings, back)
    if index == len(hearings):
        return None
    again = hearings[index]
    if again == back and bars[start:back] == bars[back : 2 * back - start]:
        return range(back, 2 * back - start)
    return range(start, again)


def stated_returns(roadmap: Roadmap, bars: Sequence[int]) -> set[int]:
    """The visits at which an order that a file states goes back for a repeat, and not for a jump."""
    signs = {(each.bar, type(each.sign)) for each in roadmap.marks}
    latest: dict[int, int] = {}
    returns = set()
    for visit, bar in enumerate(bars):
        if bar in latest and bar <= (left := bars[visit - 1]):
            played, again = bars[latest[bar] : visit], bars[visit : 2 * visit - latest[bar]]
            same = next((at for at, (a, b) in enumerate(zip(played, again, strict=False)) if a != b), len(again))
            may_repeat = (left, Jump) not in signs or (left, RepeatEnd) in signs
            if same == len(played):
                is_repeat = may_repeat
            else:
                goes_on = same < len(again) and again[same] == left + 1 and (left, Jump) not in signs
                is_repeat = (played[same], Ending) in signs or (goes_on and 2 * same >= len(played))
            if is_repeat:
                returns.add(visit)
        latest[bar] = visit
    return returns
