"""Every walk that the engine allows, as one graph without cycles."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.engine.chart import Chart
from playthrough.music.engine.step import START, Choice, State, choices
from playthrough.music.order import PlayOrder, follow

MAX_EDGES = 100_000


class Edge(NamedTuple):
    """One choice, from the node where it is made to the node that it leads to."""

    source: int
    target: int
    choice: Choice
    as_written: bool  # the choice that the signs ask for


class Graph:
    """Every walk through a chart.

    Nodes are numbered so that every edge leads to a higher one: walks begin at 0 and stop at `end`.
    """

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        explored = _explore(chart)
        number = {state: index for index, state in enumerate(explored)}
        self.end = len(explored) - 1
        self.leaving = [
            [Edge(source, number[choice.state], choice, rank == 0) for rank, choice in enumerate(found)]
            for source, found in enumerate(explored.values())
        ]

    def edges(self) -> Iterator[Edge]:
        return (edge for edges in self.leaving for edge in edges)

    def walks(self) -> Iterator[Sequence[Edge]]:
        """One at a time, the written one first."""
        walk: list[Edge] = []
        untried = [iter(self.leaving[0])]
        while untried:
            edge = next(untried[-1], None)
            del walk[len(untried) - 1 :]
            if edge is None:
                untried.pop()
            elif edge.target == self.end:
                yield [*walk, edge]
            else:
                walk.append(edge)
                untried.append(iter(self.leaving[edge.target]))

    def order(self, walk: Iterable[Edge]) -> PlayOrder:
        return follow(self.chart, (edge.choice for edge in walk))


def _explore(chart: Chart) -> dict[State | None, list[Choice]]:
    """The choices at each state, with every state before those that it leads to."""
    finished: dict[State | None, list[Choice]] = {None: []}
    opened: dict[State, list[Choice]] = {}
    stack, edges = [START], 0
    while stack:
        state = stack[-1]
        if state in finished:
            stack.pop()
        elif state in opened:
            finished[state] = opened.pop(state)
        else:
            found = opened[state] = list(choices(chart, state))
            stack += [choice.state for choice in found if choice.state is not None]
            edges += len(found)
            if edges > MAX_EDGES:
                raise PlaythroughError(f"the repeats and jumps combine in more than the limit of {MAX_EDGES:,} steps")
    return dict(reversed(finished.items()))
