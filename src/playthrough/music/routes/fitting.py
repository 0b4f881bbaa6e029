"""The walk whose length is nearest to a time, found from the set of lengths that each node can still reach."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from playthrough.music.routes.graph import Edge, Graph

_FINEST_TICK = 0.001  # seconds
_ROUNDING = 3  # ticks by which two walks of one length may differ
_MOST_BITS = 2**30  # in all sets together; past this, ticks grow coarser


class _Lengths(NamedTuple):
    """A set of whole numbers: bit n stands for `least + n`."""

    least: int
    bits: int

    def holds(self, length: int) -> bool:
        return length >= self.least and bool(self.bits >> (length - self.least) & 1)

    def nearest(self, length: float) -> int:
        index = int(min(max(length - self.least, 0), self.bits.bit_length()))
        below = self.least + (self.bits & ((2 << index) - 1)).bit_length() - 1
        higher = self.bits >> (index + 1)
        above = self.least + index + (higher & -higher).bit_length()
        return above if higher and above - length < length - below else below


def edge_lengths(bar_lengths: Sequence[float]) -> Callable[[Edge], float]:
    starts = list(accumulate(bar_lengths, initial=0.0))
    return lambda edge: starts[edge.choice.bars.stop] - starts[edge.choice.bars.start]


def extreme(graph: Graph, bar_lengths: Sequence[float], pick: Callable[[list[float]], float]) -> float:
    """The length of the shortest walk if `pick` is `min`, and of the longest if it is `max`."""
    length, rest = edge_lengths(bar_lengths), [0.0] * (graph.end + 1)
    for node in reversed(range(graph.end)):
        rest[node] = pick([length(edge) + rest[edge.target] for edge in graph.leaving[node]])
    return rest[0]


def nearest_walk(graph: Graph, bar_seconds: Sequence[float], seconds: float) -> list[Edge]:
    """The walk whose length is nearest; of two lengths equally near, the shorter.

    Of walks equally long it is one that takes its jumps, and then the one that keeps to the signs longest.
    """
    spread = extreme(graph, bar_seconds, max) - extreme(graph, bar_seconds, min)
    forks = sum(len(edges) > 1 for edges in graph.leaving)
    tick = max(_FINEST_TICK, 2 * spread * max(forks, 64) / _MOST_BITS)
    # Rounding the barlines, not the bars, keeps the error of a whole leg below one tick.
    barlines = [round(each / tick) for each in accumulate(bar_seconds, initial=0.0)]

    def ticks(edge: Edge) -> int:
        return barlines[edge.choice.bars.stop] - barlines[edge.choice.bars.start]

    with_jumps = [list(filter(_takes_its_jump, edges)) for edges in graph.leaving]
    rests = _rests(graph.leaving, ticks)
    rests_with_jumps = rests if with_jumps == graph.leaving else _rests(with_jumps, ticks)
    left = rests[0].nearest(round(seconds / tick, 3))
    if abs((jumping := rests_with_jumps[0].nearest(left)) - left) <= _ROUNDING:
        left = jumping

    walk: list[Edge] = []
    node = 0
    while node != graph.end:
        takes_all = rests_with_jumps[node].holds(left)
        (*earlier, last), ahead = (with_jumps[node], rests_with_jumps) if takes_all else (graph.leaving[node], rests)
        walk.append(next((edge for edge in earlier if ahead[edge.target].holds(left - ticks(edge))), last))
        node, left = walk[-1].target, left - ticks(walk[-1])
    return walk


def _takes_its_jump(edge: Edge) -> bool:
    return edge.as_written or all(decision.times for decision in edge.choice.decisions)


def _rests(leaving: Sequence[Sequence[Edge]], ticks: Callable[[Edge], int]) -> list[_Lengths]:
    """For each node, the lengths of all walks from there to the end along these edges."""
    rests = [_Lengths(0, 1)] * len(leaving)
    for node in reversed(range(len(leaving) - 1)):
        ways = [(rests[edge.target].least + ticks(edge), rests[edge.target].bits) for edge in leaving[node]]
        (least, bits), *longer = sorted(ways)
        for start, more in longer:
            bits |= more << (start - least)
        rests[node] = _Lengths(least, bits)
    return rests
