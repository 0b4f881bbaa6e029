"""The route that a MIDI performance took."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from math import exp

from playthrough.errors import PlaythroughError
from playthrough.files import Readable, name_of
from playthrough.music.matching.attempts import best_attempt, is_this_piece
from playthrough.music.matching.choices import Choice, choice_lines, time_lines
from playthrough.music.matching.chords import Chords, make_chords
from playthrough.music.matching.evidence import Evidence
from playthrough.music.matching.midi import Performance, read_performance
from playthrough.music.matching.remarks import remarks
from playthrough.music.order import PlayOrder
from playthrough.music.route import Route
from playthrough.music.routed import RoutedPiece
from playthrough.music.routes.graph import Graph
from playthrough.music.signs import printed
from playthrough.music.sound.onsets import onsets

_DOUBT = 15  # the margin, in points, that makes a choice e times likelier than its nearest rival


@dataclass(frozen=True, slots=True)
class Match:
    """Made by `Score.match`. `seconds` is when each visit of the route starts, and `end` when the last one ends."""

    route: Route
    seconds: tuple[float, ...]
    end: float
    choices: tuple[Choice, ...]
    transposition: int
    complete: bool
    notes: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        """The fields that `match --json` prints about the match itself."""
        return {
            "order": list(self.route.order),
            "seconds": list(self.seconds),
            "end": self.end,
            "choices": [asdict(choice) for choice in self.choices],
            "transposition": self.transposition,
            "complete": self.complete,
            "notes": list(self.notes),
        }

    def explain(self) -> list[str]:
        """In words: each choice with how sure it is, and when each bar starts."""
        order = self.route._order
        return [*choice_lines(order.roadmap, self.choices), "", *time_lines(order, self.seconds, self.end)]


def find_match(routed: RoutedPiece, performance: Readable) -> Match:
    return match_notes(routed, make_chords(onsets(routed)), read_performance(performance), name_of(performance))


def match_notes(routed: RoutedPiece, chords: Chords, performance: Performance, name: str) -> Match:
    graph = Graph(routed.chart)
    attempt = best_attempt(graph, chords, performance)
    if not is_this_piece(graph, chords, performance, attempt):
        raise PlaythroughError(
            f"this seems to be another piece: it does not follow {routed.file} in any key", file=name
        )
    shift, evidence = attempt.shift, attempt.evidence
    *seconds, end = evidence.barlines([float(each.length) for each in routed.document.timing(routed.piece)])
    return Match(
        Route(_covered_path(graph, evidence), routed.problems),
        tuple(seconds),
        end,
        tuple(_choices(graph, evidence)),
        shift,
        evidence.complete,
        tuple(remarks(evidence, performance, routed.roadmap, shift)),
    )


def _covered_path(graph: Graph, evidence: Evidence) -> PlayOrder:
    walk, visit = [], 0
    for edge in evidence.alignment.walk:
        bars = edge.choice.bars
        kept = bars[max(evidence.visits.start - visit, 0) : max(evidence.visits.stop - visit, 0)]
        walk.append(edge._replace(choice=edge.choice._replace(bars=kept)))
        visit += len(bars)
    order = graph.order(walk)
    if evidence.begins_late:
        return PlayOrder(
            order.roadmap, [order.legs[0]._replace(move="order", cause=None), *order.legs[1:]], order.passes
        )
    return order


def _choices(graph: Graph, evidence: Evidence) -> Iterator[Choice]:
    """Those at the signs that the performance reached."""
    roadmap, visits, visit = graph.chart.roadmap, evidence.visits, 0
    last_visit = {evidence.bars[each]: each for each in visits}
    for edge, margin in zip(evidence.alignment.walk, evidence.alignment.margins, strict=True):
        for kind, mark, times in edge.choice.decisions:
            bar = graph.chart.origins[mark.bar]
            if kind == "jump":
                shown = visits.start < visit < visits.stop + (not evidence.breaks_off)
            else:
                shown = last_visit.get(bar, -1) >= visit
            if shown or evidence.complete:
                sign = printed(mark.sign) if kind == "jump" else "repeat"
                confidence = round(1 / (1 + exp(-margin / _DOUBT)), 3)
                yield Choice(kind, sign, roadmap.positions[bar], roadmap.labels[bar], times, confidence)
        visit += len(edge.choice.bars)
