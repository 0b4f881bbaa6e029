"""From a score and a performance to their `Match`."""

from collections.abc import Iterator, Sequence
from math import exp

from threadpoolctl import threadpool_limits

from playthrough.errors import PlaythroughError
from playthrough.files import Readable, name_of
from playthrough.music.matching import performance
from playthrough.music.matching.choices import Choice
from playthrough.music.matching.chords import make_chords
from playthrough.music.matching.evidence import Evidence
from playthrough.music.matching.follower import Follower, Report, Verdict
from playthrough.music.matching.match import Match
from playthrough.music.matching.midi.follower import NoteFollower
from playthrough.music.matching.midi.reading import Performance
from playthrough.music.matching.performance import part_of
from playthrough.music.matching.remarks import remarks
from playthrough.music.matching.takes import Extra, extras, main_take
from playthrough.music.order import PlayOrder
from playthrough.music.route import Route
from playthrough.music.routed import RoutedPiece
from playthrough.music.routes.graph import Graph
from playthrough.music.signs import printed
from playthrough.music.sound.onsets import onsets

_DOUBT = 15  # the margin, in points, that makes a choice e times likelier than its nearest rival
_IN_DOUBT = 0.6  # the most confidence in a choice that a warning bears on
_READ, _ALIGNED, _PARTED = 0.4, 0.8, 0.9  # shares of the work


def find_match(routed: RoutedPiece, source: Readable, progress: Report | None = None) -> Match:
    # The products of matrices are many and small, so more threads would only wait for each other.
    with threadpool_limits(1, "blas"):
        return _match(routed, source, progress or (lambda share: None))


def _match(routed: RoutedPiece, source: Readable, report: Report) -> Match:
    lengths = [float(each.length) for each in routed.document.timing(routed.piece)]
    chords, graph = make_chords(onsets(routed, lengths)), Graph(routed.chart)
    played = performance.read(source, part_of(report, 0, _READ))
    if isinstance(played, Performance):
        follower: Follower = NoteFollower(graph, chords, played)
    else:
        from playthrough.music.matching.audio.follower import SoundFollower

        follower = SoundFollower(graph, chords, lengths, played)
    attempt = follower.first_attempt(part_of(report, _READ, _ALIGNED))
    report(_ALIGNED)
    take = main_take(follower, attempt)
    report(_PARTED)
    verdict = follower.verdict(take)
    if verdict == "another piece":
        cause = f"this seems to be another piece: it does not follow {routed.file} in any key"
        raise PlaythroughError(cause, file=name_of(source))
    evidence, left_out = take.evidence, extras(follower, take)
    *seconds, end = evidence.barlines(lengths, *follower.chord_times(take))
    report(1.0)
    return Match(
        Route(_covered_order(graph, evidence), routed.problems),
        tuple(seconds),
        end,
        tuple(_choices(graph, evidence, _doubted_bars(evidence, verdict, left_out))),
        follower.transposition(take),
        evidence.complete,
        tuple(remarks(follower, take, verdict, left_out)),
    )


def _covered_order(graph: Graph, evidence: Evidence) -> PlayOrder:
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


def _doubted_bars(evidence: Evidence, verdict: Verdict, left_out: Sequence[Extra]) -> set[int]:
    """Those that may have been played more often, or less, than the route says."""
    if verdict == "doubtful":
        return set(evidence.bars)
    doubted = {evidence.bars[visit] for run in evidence.unheard() for visit in run}
    for extra in left_out:
        if extra.replay and not extra.replay.complete:
            doubted.update(extra.replay.covered_bars)
    return doubted


def _choices(graph: Graph, evidence: Evidence, doubted: set[int]) -> Iterator[Choice]:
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
                governed = range(min(edge.choice.bars.start, bar), bar + 1)
                if not doubted.isdisjoint(governed):
                    confidence = min(confidence, _IN_DOUBT)
                yield Choice(kind, sign, roadmap.positions[bar], roadmap.labels[bar], times, confidence)
        visit += len(edge.choice.bars)
