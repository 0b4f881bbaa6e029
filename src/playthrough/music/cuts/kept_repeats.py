"""Fold an order, so that some of its repeats are written once, between repeat signs."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from playthrough.music.cuts.passes import time_through
from playthrough.music.cuts.repeats import Repeat, repeats_taken
from playthrough.music.order import Frame, Leg, PlayOrder, Presentation
from playthrough.music.reordering import add_bar


class _Shown(NamedTuple):
    """One bar of the result, and the visits that it stands for."""

    bar: int
    visits: Sequence[int]
    frame: Frame = Frame()


Pass = Sequence[_Shown]
_PAST_AN_ENDING = Leg(range(0), "ending", None)


def fold(order: PlayOrder, kept: Collection[int], *, shares_endings: bool = True) -> PlayOrder:
    """The order in which each repeat that closes in one of these bars is passed once, with its endings side by side.

    A repeat is folded wherever it is played from its start. Without `shares_endings`, no ending may serve two passes.
    """
    repeats = repeats_taken(order)
    folder = _Folder(order, repeats, shares_endings)
    shown = [_Shown(bar, (visit,)) for visit, bar in enumerate(order.bars)]
    for side_by_side in _inner_first([each for each in repeats if not each.closings.isdisjoint(kept)]):
        shown = folder.folded(shown, side_by_side)
    folder.bracket_last_endings(shown)
    return order if len(shown) == len(order.bars) else _as_order(order, shown)


def _inner_first(repeats: Sequence[Repeat]) -> list[list[Repeat]]:
    """The repeats in groups that share no bar. Each comes after all that it holds."""
    depths: defaultdict[int, int] = defaultdict(int)
    groups: defaultdict[int, list[Repeat]] = defaultdict(list)
    for repeat in sorted(repeats, key=lambda each: len(each.bars)):
        depth = 1 + max(depths[bar] for bar in repeat.bars)
        depths.update(dict.fromkeys(repeat.bars, depth))
        groups[depth].append(repeat)
    return [groups[depth] for depth in sorted(groups)]


class _Folder:
    """Folds the passes of an order's repeats into one, the inner repeats first."""

    def __init__(self, order: PlayOrder, repeats: Sequence[Repeat], shares_endings: bool) -> None:
        self._shares_endings = shares_endings
        self._last_endings: dict[int, int] = {}  # the pass of each, by its first visit
        self._repeat_of = {visit: repeat for repeat in repeats for visit in repeat.returns}
        self._endings = order.roadmap.endings()
        self._jumps = {visit for visit, leg in order.entries.items() if leg.move in ("jump", "coda")}

    def folded(self, shown: Sequence[_Shown], repeats: Sequence[Repeat]) -> list[_Shown]:
        by_start = {repeat.bars.start: repeat for repeat in repeats}
        result: list[_Shown] = []
        at = 0
        while at < len(shown):
            repeat = by_start.get(shown[at].bar)
            starts = self._pass_starts(shown, at, repeat) if repeat else [at]
            bars, stop = self._fold(shown, starts) if len(starts) > 1 else ([], at)
            if not bars:
                stop = max(starts[-1], at + 1)
            result += bars or shown[at:stop]
            at = stop
        return result

    def _pass_starts(self, shown: Sequence[_Shown], first: int, repeat: Repeat) -> list[int]:
        """Where each pass begins, until play leaves the repeat."""
        starts = [first]
        for at in range(first + 1, len(shown)):
            bar, visit = shown[at].bar, shown[at].visits[0]
            cause = self._repeat_of.get(visit)
            is_inner = cause is not None and len(cause.bars) < len(repeat.bars)
            goes_back = bar <= shown[at - 1].bar
            if cause is repeat:
                starts.append(at)
            elif bar not in repeat.bars or visit in self._jumps or (goes_back and not is_inner):
                break
        return starts

    def _fold(self, shown: Sequence[_Shown], starts: Sequence[int]) -> tuple[list[_Shown], int]:
        """The bars that stand for these passes, and where the rest goes on. No bars if repeat signs cannot say it."""
        earlier = [shown[start:stop] for start, stop in pairwise(starts)]
        final = shown[starts[-1] : starts[-1] + len(earlier[0])]
        length = _common_length([*earlier, final])
        stop = starts[-1] + length
        bodies = [each[:length] for each in (*earlier, final)]
        if all(len(each) == length for each in earlier):
            return _between_signs(bodies), stop
        has_endings = all(len(each) > length > 0 and each[length].bar in self._endings for each in earlier)
        if has_endings and stop < len(shown):
            return self._with_endings(bodies, [each[length:] for each in earlier], shown[stop]), stop
        # A Fine or To Coda cuts the last pass short, so that one is written out.
        are_alike = len(earlier) > 1 and _common_length(earlier) == max(map(len, earlier))
        return _between_signs(earlier) if are_alike else [], starts[-1]

    def _with_endings(self, bodies: Sequence[Pass], endings: Sequence[Pass], following: _Shown) -> list[_Shown]:
        """All but the last ending, which `following` begins."""
        passes: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for number, ending in enumerate(endings, 1):
            passes[tuple(each.bar for each in ending)].append(number)
        has_last = following.bar in self._endings
        if bodies[0][0].frame.opens_repeat or any(any(each.frame) for ending in endings for each in ending):
            return []
        if (len(passes) < len(endings) and not self._shares_endings) or (len(passes) > 1 and not has_last):
            return []
        result = _merged(bodies)
        result[0] = _framed(result[0], opens_repeat=True)
        for numbers in passes.values():
            result += _bracketed(_merged([endings[number - 1] for number in numbers]), numbers)
            result[-1] = _framed(result[-1], times=len(numbers) + 1)
        if has_last:
            self._last_endings[following.visits[0]] = len(bodies)
        return result

    def bracket_last_endings(self, shown: list[_Shown]) -> None:
        """This waits until all is folded, since another repeat may begin under a last ending."""
        for first, (start, visits, _) in enumerate(shown):
            if number := self._last_endings.get(visits[0]):
                bars = enumerate(shown[first : first + (self._endings[start].length or 1)], start)
                under = takewhile(lambda pair: pair[1].bar == pair[0] and not pair[1].frame.ending, bars)
                ending = _bracketed([each for _, each in under], [number])
                shown[first : first + len(ending)] = ending


def _common_length(passes: Sequence[Pass]) -> int:
    columns = zip(*passes, strict=False)
    return sum(1 for _ in takewhile(lambda column: len({(each.bar, each.frame) for each in column}) == 1, columns))


def _merged(passes: Sequence[Pass]) -> list[_Shown]:
    columns = zip(*passes, strict=True)
    return [column[0]._replace(visits=[visit for each in column for visit in each.visits]) for column in columns]


def _between_signs(passes: Sequence[Pass]) -> list[_Shown]:
    """None if an inner repeat has taken one of the two barlines."""
    bars = _merged(passes)
    if bars[0].frame.opens_repeat or bars[-1].frame.times:
        return []
    bars[0] = _framed(bars[0], opens_repeat=True)
    bars[-1] = _framed(bars[-1], times=len(passes))
    return bars


def _bracketed(ending: Pass, passes: Sequence[int]) -> list[_Shown]:
    return [
        _framed(each, ending=tuple(passes), opens_ending=index == 0, closes_ending=index == len(ending) - 1)
        for index, each in enumerate(ending)
    ]


def _framed(shown: _Shown, **changes: Any) -> _Shown:
    return shown._replace(frame=shown.frame._replace(**changes))


def _as_order(whole: PlayOrder, shown: Sequence[_Shown]) -> PlayOrder:
    legs: list[Leg] = []
    for bar, visits, _ in shown:
        add_bar(legs, bar, whole.entries.get(visits[0], _PAST_AN_ENDING))
    firsts = [each.visits[0] for each in shown]
    singing = whole.singing._replace(turns=[whole.singing.turns[visit] for visit in firsts if whole.singing.turns])
    order = PlayOrder(whole.roadmap, legs, [time_through(whole, visit) for visit in firsts], singing)
    frames = {visit: each.frame for visit, each in enumerate(shown) if any(each.frame)}
    order.presentation = Presentation(frames, whole, [each.visits for each in shown])
    return order
