"""One piece of a file, walked once: what the writers and the views work from."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.errors import located
from playthrough.music.check import findings
from playthrough.music.engine.chart import Chart, make_chart
from playthrough.music.formats.document import Document
from playthrough.music.options import RouteOptions, stated_order
from playthrough.music.problems import Problem, refusal
from playthrough.music.roadmap import Roadmap
from playthrough.music.route import Path, follow, stated_path


class Playing(NamedTuple):
    """If a problem is an error, the path leaves out the sign at fault."""

    file: str
    document: Document
    piece: int  # from 0
    chart: Chart
    path: Path
    problems: Sequence[Problem]

    @property
    def roadmap(self) -> Roadmap:
        return self.path.roadmap

    def sound(self) -> "Playing":
        """This playing, if its route can be told."""
        for problem in self.problems:
            if problem.severity == "error":
                raise refusal(problem, self.file)
        return self


def play(file: str, document: Document, piece: int, options: RouteOptions) -> Playing:
    roadmap = document.roadmaps[piece]
    with located(file=file, place=roadmap.place):
        chart = make_chart(roadmap, options)
        if (order := options.get("order")) is not None:
            path = stated_path(roadmap, stated_order(roadmap, order))
            found = [each for each in chart.findings if each.code == "unreadable"]
        else:
            path = follow(chart)
            chosen = options.get("repeats") == "none" or any(map(options.get, ("times", "skip_repeat", "expansion")))
            found = findings(chart, path, as_written=not chosen)
    return Playing(file, document, piece, chart, path, [roadmap.problem(each, piece + 1) for each in found])
