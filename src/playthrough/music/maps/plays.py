"""How often a route plays each repeat, and takes each jump."""

from collections import Counter
from itertools import pairwise

from playthrough.music.order import Leg, PlayOrder
from playthrough.music.routed import RoutedPiece
from playthrough.music.signs import Jump, Mark, RepeatEnd


def plays(routed: RoutedPiece) -> dict[Mark, int]:
    """For each sign at which there is a choice. Of the end signs of one repeat, the first stands for all."""
    order, chart = routed.order, routed.chart
    decided: dict[int, int] = {}
    for kind, mark, times in order.decisions:
        if kind == "repeat":
            decided.setdefault(mark.bar, times)
    later_ends = {chart.origins[end.bar] for loop in chart.loops for end in loop.ends[1:]}
    in_error = {problem.bar for problem in routed.problems if problem.severity == "error"}
    repeats, jumps = _first_repeats(order), _jumps(order)
    counts = {}
    for mark in order.roadmap.marks:
        if isinstance(mark.sign, RepeatEnd) and mark.bar not in later_ends:
            counts[mark] = decided.get(mark.bar, repeats[mark.at] + 1)
        elif isinstance(mark.sign, Jump) and order.roadmap.positions[mark.bar] not in in_error:
            counts[mark] = jumps[mark.at]
    return counts


def _first_repeats(order: PlayOrder) -> Counter[int]:
    """How often play turns back at each boundary, before it first gets beyond it."""
    turns: Counter[int] = Counter()
    furthest = 0
    for leg, following in pairwise(order.legs):
        furthest = max(furthest, leg.bars.stop)
        if leg.bars.stop == furthest and following.move != "jump" and _turns_back(leg, following):
            turns[furthest] += 1
    return turns


def _jumps(order: PlayOrder) -> Counter[int]:
    """How often a jump is taken at each boundary. Where an order is stated, that is a turn which no repeat explains."""
    return Counter(leg.bars.stop for leg, following in pairwise(order.legs) if _is_jump(leg, following))


def _is_jump(leg: Leg, following: Leg) -> bool:
    return following.move == "jump" or (following.move != "repeat" and _turns_back(leg, following))


def _turns_back(leg: Leg, following: Leg) -> bool:
    return following.bars.start < leg.bars.stop and following.move != "round"
