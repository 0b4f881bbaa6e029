"""How a musician shortens a movement: which repeats go, and in which order."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.cuts.repeats import returns_for_repeats
from playthrough.music.decisions import Decision, repeat_decision
from playthrough.music.engine.repeats import TakenRepeat, taken_repeats
from playthrough.music.order import PlayOrder
from playthrough.music.reordering import without_visits
from playthrough.music.routed import RoutedPiece


class Saving(NamedTuple):
    """One pass that is left out, after all those before it in its movement."""

    repeat: TakenRepeat
    visits: Sequence[int]
    seconds: float


def movements(order: PlayOrder) -> list[range]:
    """The visits of each movement. A trio whose da capo leads back is none of its own."""
    bars = order.bars
    highest, lowest = list(accumulate(bars, max)), list(accumulate(reversed(bars), min))[::-1]
    ends = [visit + 1 for visit in movement_ends(order) if 0 <= visit < len(bars) - 1]
    edges = [0, *sorted(end for end in ends if highest[end - 1] < lowest[end]), len(bars)]
    return [range(start, stop) for start, stop in pairwise(edges)]


def savings(routed: RoutedPiece, seconds: Sequence[float]) -> list[list[Saving]]:
    """For each movement its passes in the order in which they go. `seconds` is the length of each visit.

    Repeats after a jump go first, and then a later one before an earlier. No jump and no verse asked for goes.
    """
    order = routed.order
    movement_of = [number for number, visits in enumerate(movements(order)) for _ in visits]
    chains: list[list[Saving]] = [[] for _ in range(movement_of[-1] + 1)]
    gone: set[int] = set()
    repeats = taken_repeats(order.bars, _returns(routed), {visits.start for visits in order.rounds})
    for repeat in sorted(repeats, key=lambda each: (each.heard_before, each.visits.stop), reverse=True):
        if order.verse(repeat.visits.start) != order.verse(repeat.visits.stop):
            continue
        for spare in repeat.spare:
            if visits := [visit for visit in spare if visit not in gone]:
                gone.update(visits)
                saving = Saving(repeat, visits, sum(seconds[visit] for visit in visits))
                chains[movement_of[repeat.visits.start]].append(saving)
    return chains


def shortened(routed: RoutedPiece, made: Sequence[Saving]) -> RoutedPiece:
    return routed._replace(order=without_visits(routed.order, {visit for each in made for visit in each.visits}))


def decisions(routed: RoutedPiece, made: Sequence[Saving]) -> Iterator[Decision]:
    """What these savings change, in the order of play."""
    times: dict[range, tuple[TakenRepeat, int]] = {}
    for repeat, _, _ in made:
        times[repeat.visits] = repeat, times.get(repeat.visits, (repeat, repeat.times))[1] - 1
    for repeat, count in sorted(times.values(), key=lambda pair: pair[0].visits.start):
        yield repeat_decision(routed.roadmap, repeat.closings[0], count, after_jump=repeat.heard_before)


def _returns(routed: RoutedPiece) -> set[int]:
    """Those that may be left out. What the user states stays, and so do the parts that a tune's own order lists."""
    order, plan = routed.order, routed.chart.plan
    moves = ("repeat", "plan") if plan and not plan.takes_repeats else ("repeat",)
    return {visit for visit in returns_for_repeats(order) if order.entries[visit].move in moves}
