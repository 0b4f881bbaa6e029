"""The repeats that a sequence of played bars takes, and the visits that each can spare."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending, Jump, RepeatEnd, RepeatStart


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
    """The visits at which a stated order goes back for a repeat, and not for a jump.

    The sign in the bar that is left decides. Where it has both or none, what is played next does.
    """
    closings, jumps = roadmap.bars_with(RepeatEnd), roadmap.bars_with(Jump)
    endings = roadmap.bars_with(Ending)
    after_repeats = (bar + 1 for bar in closings if bar not in roadmap.under_endings)
    starts = sorted({0, *roadmap.bars_with(RepeatStart), *after_repeats})
    latest: dict[int, int] = {}
    returns = set()
    for visit, (left, entered) in enumerate(pairwise(bars), 1):
        latest[left] = visit - 1
        leads_to_start = left in closings and entered >= starts[bisect_right(starts, left) - 1]
        if entered > left or (left in jumps and not leads_to_start):
            continue
        is_signed = leads_to_start and left not in jumps
        if is_signed or (entered in latest and _is_played_again(bars, latest[entered], visit, endings)):
            returns.add(visit)
    return returns


def _is_played_again(bars: Sequence[int], start: int, back: int, endings: Container[int]) -> bool:
    """Whether the visits from `start` come again from `back` on: all of them, or all but a first ending."""
    length, same = back - start, 0
    while same < length and back + same < len(bars) and bars[start + same] == bars[back + same]:
        same += 1
    if same == length or bars[start + same] in endings:
        return True
    goes_on = back + same < len(bars) and bars[back + same] == bars[back - 1] + 1
    return goes_on and 2 * same >= length
