"""All the ways to take the repeats and jumps of a piece."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from math import fsum, inf

from playthrough.errors import PlaythroughError, located
from playthrough.music.engine.chart import Chart, make_chart
from playthrough.music.options import is_number
from playthrough.music.order import follow
from playthrough.music.problems import ERRORS
from playthrough.music.route import Route
from playthrough.music.routed import RoutedPiece
from playthrough.music.routes.fitting import extreme, nearest_walk
from playthrough.music.routes.graph import Edge, Graph
from playthrough.music.timeline.tempo import ASSUMED_TEMPO, bar_seconds, written_pace

MAX_COUNT_DIGITS = 4_000  # Python prints no longer whole number


@dataclass(frozen=True, slots=True)
class TimedRoute:
    """A route, and how long it lasts."""

    route: Route
    seconds: float


class Routes:
    """All the routes of a piece: their count, their shortest and longest time, and each in turn.

    Made by `Score.routes`. Iterating gives each route as it is needed, the written one first.

    There is no `len()`, because `count` may be larger than Python allows for it.
    """

    def __init__(self, routed: RoutedPiece, *, tempo: float | str | None = None) -> None:
        times = routed.document.timing(routed.piece)
        self._file, self._place = routed.file, routed.roadmap.place
        self._seconds = bar_seconds(times, tempo)
        unmarked = written_pace(times, None).unmarked
        self.assumed_tempo = ASSUMED_TEMPO if tempo is None and unmarked >= min(2, len(times)) else None
        self.problems = tuple(routed.problems)
        with located(place=self._place):
            self._graphs = [Graph(chart) for chart in _charts(routed)]
            self.count = sum(map(_count, self._graphs))
        self.shortest = round(min(extreme(graph, self._seconds, min) for graph in self._graphs), 3)
        self.longest = round(max(extreme(graph, self._seconds, max) for graph in self._graphs), 3)

    def __iter__(self) -> Iterator[TimedRoute]:
        return (self._timed(graph, walk) for graph in self._graphs for walk in graph.walks())

    def __repr__(self) -> str:
        return f"<Routes of {self._file!r}: {self.count:,}>"

    def fit(self, seconds: float) -> TimedRoute:
        """The route whose length is nearest, be it over or under; of two equally near, the shorter."""
        if not is_number(seconds) or not 0 <= seconds < inf:
            raise PlaythroughError(f"the time to fit must be a number of seconds from 0, not {seconds!r}")
        wanted = min(seconds, self.longest)
        found = [self._timed(graph, nearest_walk(graph, self._seconds, wanted)) for graph in self._graphs]
        return min(found, key=lambda each: (abs(each.seconds - wanted), each.seconds))

    def as_json(self, listed: Iterable[TimedRoute] = ()) -> dict[str, object]:
        """The fields that `routes --json` prints, with the routes given as its list."""
        routes = [
            {
                "order": list(each.route.order),
                "ranges": _exact_ranges(each.route),
                "seconds": each.seconds,
                "decisions": list(map(asdict, each.route.decisions)),
            }
            for each in listed
        ]
        return {"count": self.count, "shortest": self.shortest, "longest": self.longest, "routes": routes}

    def _timed(self, graph: Graph, walk: Sequence[Edge]) -> TimedRoute:
        with located(file=self._file, place=self._place):
            order = graph.order(walk)
        return TimedRoute(Route(order), round(fsum(self._seconds[bar] for bar in order.bars), 3))


def _exact_ranges(route: Route) -> str:
    return route._order.roadmap.names.exact_ranges(route._order.bars)


def _charts(routed: RoutedPiece) -> list[Chart]:
    """A plan that replaces the signs leaves no choice. Go by the signs if they agree with it, else list the plans."""
    roadmap, plan = routed.roadmap, routed.chart.plan
    if plan is None or plan.takes_repeats:
        return [routed.chart]
    by_signs = make_chart(replace(roadmap, plans=()), {})
    sound = all(each.code not in ERRORS for each in by_signs.findings)
    if sound and follow(by_signs).bars == routed.order.bars and _count(Graph(by_signs)) > 1:
        return [by_signs]
    distinct: dict[tuple[int, ...], Chart] = {}
    for each in (plan, *roadmap.plans):
        chart = make_chart(replace(roadmap, plans=[each._replace(default=True)]), {})
        distinct.setdefault(tuple(follow(chart).bars), chart)
    return list(distinct.values())


def _count(graph: Graph) -> int:
    counts, too_many = [1] * (graph.end + 1), 10**MAX_COUNT_DIGITS
    for node in reversed(range(graph.end)):
        counts[node] = sum(counts[edge.target] for edge in graph.leaving[node])
        if counts[node] >= too_many:
            raise PlaythroughError(f"the number of routes is longer than the limit of {MAX_COUNT_DIGITS:,} digits")
    return counts[0]
