"""How often a route plays each repeat, and takes each jump."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.order import PlayOrder
from playthrough.music.routed import RoutedPiece
from playthrough.music.signs import Jump, Mark, RepeatEnd, RepeatStart


class Turn(NamedTuple):
    """A place where the route goes back."""

    at: int
    is_jump: bool
    is_new: bool  # play has not yet been beyond it


def plays(routed: RoutedPiece) -> dict[Mark, int]:
    """For each sign at which there is a choice. Of the end signs of one repeat, the first stands for all."""
    turns = list(_turns(routed.order))
    counts = _repeat_plays(routed, turns) | _jump_plays(routed, turns)
    return {mark: counts[mark] for mark in routed.roadmap.marks if mark in counts}


def _repeat_plays(routed: RoutedPiece, turns: Sequence[Turn]) -> dict[Mark, int]:
    order, chart = routed.order, routed.chart
    decided = {mark.bar: times for kind, mark, times in reversed(order.decisions) if kind == "repeat"}
    later_ends = {chart.origins[end.bar] for loop in chart.loops for end in loop.ends[1:]}
    returns = Counter(turn.at for turn in turns if turn.is_new and not turn.is_jump)
    ends = [mark for mark in order.roadmap.marks if isinstance(mark.sign, RepeatEnd) and mark.bar not in later_ends]
    return {mark: decided.get(mark.bar, returns[mark.at] + 1) for mark in ends}


def _jump_plays(routed: RoutedPiece, turns: Sequence[Turn]) -> dict[Mark, int]:
    """A jump offers no choice if it has an error, or if the order of a tune's parts stands in for it."""
    roadmap, chart = routed.roadmap, routed.chart
    in_error = {problem.bar for problem in routed.problems if problem.severity == "error"}
    taken = Counter(turn.at for turn in turns if turn.is_jump)
    jumps = [mark for mark in roadmap.marks if isinstance(mark.sign, Jump)]
    if chart.plan and chart.plan.takes_repeats:
        walked = {chart.origins[jump.mark.bar] for jump in chart.jumps}
        jumps = [mark for mark in jumps if mark.bar in walked]
    return {mark: taken[mark.at] for mark in jumps if roadmap.positions[mark.bar] not in in_error}


def _turns(order: PlayOrder) -> Iterator[Turn]:
    """Those of the first round. A stated order gives no cause: there a turn is a repeat if it stays within one."""
    starts, furthest = _repeat_starts(order), 0
    for leg, following in pairwise(order.legs):
        if following.move == "round":
            return
        at, to = leg.bars.stop, following.bars.start
        furthest = max(furthest, at)
        if following.move in ("repeat", "jump"):
            yield Turn(at, following.move == "jump", at == furthest)
        elif to < at:
            yield Turn(at, to < starts.get(at, at), at == furthest)


def _repeat_starts(order: PlayOrder) -> dict[int, int]:
    """The last start sign before each end sign, by their boundaries."""
    starts, latest = {}, 0
    for mark in order.roadmap.marks:
        if isinstance(mark.sign, RepeatStart):
            latest = mark.at
        elif isinstance(mark.sign, RepeatEnd):
            starts[mark.at] = latest
    return starts
