"""One piece of a file, walked once: what the writers and the views work from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from playthrough.errors import located
from playthrough.music.check import findings
from playthrough.music.engine.chart import Chart, make_chart
from playthrough.music.formats.document import Document
from playthrough.music.options import KnownRoute, RouteOptions, chosen_verses, corrections
from playthrough.music.order import PlayOrder, follow
from playthrough.music.problems import Problem, refusal
from playthrough.music.reordering import in_rounds, order_through
from playthrough.music.roadmap import Roadmap

if TYPE_CHECKING:
    from playthrough.music.cuts.song import Song


class RoutedPiece(NamedTuple):
    """One piece with its order and its problems.

    If a problem is an error, the order leaves out the sign at fault.
    """

    file: str
    document: Document
    piece: int  # from 0
    chart: Chart
    order: PlayOrder
    problems: Sequence[Problem]

    @property
    def roadmap(self) -> Roadmap:
        return self.order.roadmap

    def require_route(self) -> "RoutedPiece":
        """This piece, if its route can be told."""
        for problem in self.problems:
            if problem.severity == "error":
                raise refusal(problem, self.file)
        return self


def play(
    file: str, document: Document, piece: int, options: RouteOptions, known: PlayOrder | None = None
) -> RoutedPiece:
    """A piece with its order and problems. `known` is the order behind a route that the options state."""
    roadmap = document.roadmaps[piece]
    with located(file=file, place=roadmap.place):
        roadmap = _corrected(roadmap, options)
        chart = make_chart(roadmap, options)
        song = song_of(document, piece, options) if "sing" in options else None
        if song and chart.skipped:
            chart = song.with_its_repeats(chart)
        if (stated := options.get("order")) is not None:
            order = _stated(roadmap, stated, known)
            found = [each for each in chart.findings if each.code == "unreadable"]
        else:
            order = follow(chart)
            found = findings(chart, order, as_written=not _may_leave_bars_out(options))
        if "languages" in options:
            order.singing = order.singing._replace(languages=options["languages"])
        if song:
            order = song.sing(order, chosen_verses(options["sing"]))
            found += song.misplaced_upbeats(order)
        order = in_rounds(order, options.get("rounds") or 1)
    return RoutedPiece(file, document, piece, chart, order, [roadmap.problem(each, piece + 1) for each in found])


def song_of(document: Document, piece: int, options: RouteOptions) -> "Song":
    from playthrough.music.cuts.song import Song

    return Song(document.lyrics(piece, stacked=False), options.get("languages"), whole=document.holds_all_verses)


def _may_leave_bars_out(options: RouteOptions) -> bool:
    return options.get("repeats") == "none" or any(map(options.get, ("times", "skip_repeat", "skip_jump", "expansion")))


def _corrected(roadmap: Roadmap, options: RouteOptions) -> Roadmap:
    if not options.get("sign") and not options.get("no_sign"):
        return roadmap
    from playthrough.music.builder.corrections import corrected

    added, struck = (corrections(name, options.get(name, ())) for name in ("sign", "no_sign"))
    return corrected(roadmap, added, struck)


def _stated(roadmap: Roadmap, stated: str | Sequence[int] | KnownRoute, known: PlayOrder | None) -> PlayOrder:
    """A route of this piece keeps its passes and causes. One from another edition gives only its positions."""
    if known and list(known.roadmap.positions) == list(roadmap.positions):
        order = PlayOrder(roadmap, known.legs, known.passes, known.singing)
        order.decisions = known.decisions
        return order
    from playthrough.music.stated import stated_order

    return order_through(roadmap, stated_order(roadmap, stated))
