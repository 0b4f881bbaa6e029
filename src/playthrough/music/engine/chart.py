"""A roadmap with its signs linked and the options applied: all that a walk needs, and nothing that it changes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from playthrough.music.engine.jumps import LinkedJump, link_jumps
from playthrough.music.engine.landmarks import Landmarks
from playthrough.music.engine.loops import Loop, fewest_bars, to_loop, with_jump_on_each_pass
from playthrough.music.engine.pairing import Pairing
from playthrough.music.engine.plans import choose_plan, laid_out
from playthrough.music.engine.timed_stops import TimedStop, fitted_to_loops, link_timed_stops
from playthrough.music.limits import refuse_long_route
from playthrough.music.options import AfterJump, RouteOptions, find_sign, repeat_counts
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Plan, Roadmap
from playthrough.music.signs import Heading, Mark, Rank

# What happens at a node. A walk enters a repeat at its start, and leaves it when its endings lie behind.
Act = Literal["pass", "enter", "return", "ending", "leave", "jump", "stop", "timed stop", "passage"]


class Node(NamedTuple):
    """A place at which something may happen."""

    act: Act
    mark: Mark
    loop: int = -1
    link: int = -1  # for an ending, its bracket; for a jump or a timed stop, its index in the chart


class Chart(NamedTuple):
    """The nodes of a piece in order, with the repeats and jumps that link them."""

    roadmap: Roadmap
    plan: Plan | None
    origins: Sequence[int]  # marks count bars along the plan, if there is one; this gives the written bar
    nodes: Sequence[Node]
    runs: Sequence[range]  # the written bars between each node and the next
    fresh: Sequence[bool]  # nothing leads back across the run after this node, so a walk may forget its past
    node_of: dict[Mark, int]
    loops: Sequence[Loop]
    spans: Sequence[range]  # the nodes of each loop
    bracket_ends: dict[tuple[int, int], int]
    jumps: Sequence[LinkedJump]
    timed_stops: Sequence[TimedStop]
    skipped: frozenset[int]  # loops that the options leave out
    skipped_jumps: frozenset[int]
    after_jump: AfterJump
    findings: Sequence[Finding]


def make_chart(roadmap: Roadmap, options: RouteOptions) -> Chart:
    findings = list(roadmap.findings)
    plan = choose_plan(roadmap, options, findings)
    walked, origins = laid_out(roadmap, plan) if plan else (roadmap, range(len(roadmap)))

    found: list[Finding] = []
    landmarks = Landmarks(walked)
    jumps = link_jumps(landmarks, found)
    timed_stops = link_timed_stops(landmarks, jumps)
    loops = _loops(walked, jumps, timed_stops, found)
    jumps = [with_jump_on_each_pass(jump, loops) for jump in jumps]
    findings += [each._replace(bar=origins[each.bar]) for each in found]

    counted = set() if plan and not plan.takes_repeats else _apply_counts(loops, roadmap, origins, options)
    timed_stops = fitted_to_loops(timed_stops, loops, jumps, counted)
    skipped = frozenset(range(len(loops))) - counted if options.get("repeats") == "none" else frozenset()
    if not jumps and not timed_stops and options.get("order") is None:
        _refuse_long_repeats(loops, skipped)

    nodes = [*_landing_nodes(landmarks, jumps, timed_stops), *_jump_nodes(jumps, timed_stops), *_loop_nodes(loops)]
    if plan:
        nodes += _passage_nodes(walked)
    nodes.sort(key=lambda node: node.mark.place)
    node_of = {node.mark: number for number, node in enumerate(nodes)}
    spans = _loop_spans(loops, nodes, node_of)
    return Chart(
        roadmap=roadmap,
        plan=plan,
        origins=origins,
        nodes=nodes,
        runs=_runs(nodes, origins),
        fresh=_fresh(len(nodes), [*spans, *(_reach(jump, node_of) for jump in jumps)]),
        node_of=node_of,
        loops=loops,
        spans=spans,
        bracket_ends={(node.loop, node.link): number for number, node in enumerate(nodes) if node.act == "pass"},
        jumps=jumps,
        timed_stops=timed_stops,
        skipped=skipped,
        skipped_jumps=frozenset(_skipped_jumps(jumps, roadmap, origins, options)),
        after_jump=options.get("after_jump", "written"),
        findings=list(dict.fromkeys(findings)),
    )


def _loops(
    roadmap: Roadmap, jumps: Sequence[LinkedJump], timed_stops: Sequence[TimedStop], findings: list[Finding]
) -> list[Loop]:
    loops, passes = [], 0
    for group in Pairing(roadmap, jumps, findings, [stop.resume for stop in timed_stops]).groups():
        if loop := to_loop(group, roadmap, jumps, findings):
            loops.append(loop)
            passes += len(loop.numbers) if loop.brackets else 0
            refuse_long_route(passes)
    return loops


def _apply_counts(loops: list[Loop], roadmap: Roadmap, origins: Sequence[int], options: RouteOptions) -> set[int]:
    counted = set()
    closings = {origins[end.bar] for loop in loops for end in loop.ends}
    for bars, times in repeat_counts(roadmap, options, closings).items():
        named = {number for number, loop in enumerate(loops) if any(origins[end.bar] in bars for end in loop.ends)}
        if not named:
            others = f"; repeats close in {', '.join(map(roadmap.name, sorted(closings)[:20]))}" if closings else ""
            raise roadmap.error(bars[0], f"no repeat closes in this bar{others}")
        for number in named:
            loops[number] = loops[number].played(times)
        counted |= named
    return counted


def _refuse_long_repeats(loops: Sequence[Loop], skipped: frozenset[int]) -> None:
    refuse_long_route(fewest_bars([loop for number, loop in enumerate(loops) if number not in skipped]))


def _skipped_jumps(
    jumps: Sequence[LinkedJump], roadmap: Roadmap, origins: Sequence[int], options: RouteOptions
) -> Iterator[int]:
    places = [origins[jump.mark.bar] for jump in jumps]
    for name in options.get("skip_jump", ()):
        bars = find_sign(roadmap, name, places)
        if not any(place in bars for place in places):
            others = f"; jumps stand in {', '.join(map(roadmap.name, places[:20]))}" if places else ""
            raise roadmap.error(bars[0], f"no jump stands in this bar{others}")
        yield from (number for number, place in enumerate(places) if place in bars)


def _landing_nodes(landmarks: Landmarks, jumps: Sequence[LinkedJump], timed_stops: Sequence[TimedStop]) -> list[Node]:
    landings = [landmarks.first]
    for jump in jumps:
        landings += filter(None, (jump.target, jump.resume))
    landings += [stop.resume for stop in timed_stops]
    return [Node("pass", each) for each in dict.fromkeys([*landings, landmarks.last])]


def _jump_nodes(jumps: Sequence[LinkedJump], timed_stops: Sequence[TimedStop]) -> list[Node]:
    stops = {jump.stop: Node("stop", jump.stop) for jump in jumps if jump.stop}
    stops |= {stop.mark: Node("timed stop", stop.mark, link=number) for number, stop in enumerate(timed_stops)}
    return [*stops.values(), *(Node("jump", jump.mark, link=number) for number, jump in enumerate(jumps))]


def _passage_nodes(laid: Roadmap) -> list[Node]:
    headings = [each for each in laid.marks if isinstance(each.sign, Heading)]
    return [Node("passage", each) for each in headings if each.source == "implied"]


def _loop_nodes(loops: Sequence[Loop]) -> Iterator[Node]:
    for number, loop in enumerate(loops):
        start = loop.start
        yield Node("enter", start, number)
        yield from (Node("return", end, number) for end in loop.ends)
        for link, (ending, bars, _) in enumerate(loop.brackets):
            rank = Rank.ENDING_AFTER_START if bars.start == start.at else Rank.ENDING
            yield Node("ending", Mark(ending.sign, bars.start, bars.start, rank, ending.source), number, link)
            yield Node("pass", Mark(ending.sign, bars[-1], bars.stop, Rank.ENDING_CLOSE), number, link)
        yield Node("leave", Mark(start.sign, loop.extent - 1, loop.extent, Rank.REPEAT_CLOSE), number)


def _loop_spans(loops: Sequence[Loop], nodes: Sequence[Node], node_of: dict[Mark, int]) -> list[range]:
    leaves = {node.loop: number for number, node in enumerate(nodes) if node.act == "leave"}
    return [range(node_of[loop.start], leaves[number]) for number, loop in enumerate(loops)]


def _runs(nodes: Sequence[Node], origins: Sequence[int]) -> list[range]:
    edges = [node.mark.at for node in nodes]
    return [
        range(origins[start], origins[stop - 1] + 1) if start < stop else range(0)
        for start, stop in zip(edges, [*edges[1:], 0], strict=True)
    ]


def _reach(jump: LinkedJump, node_of: dict[Mark, int]) -> range:
    """The nodes within which it matters whether this jump was taken."""
    first = min(node_of[jump.target], node_of[jump.resume or jump.mark])
    return range(first, max(node_of[jump.mark], node_of[jump.stop or jump.mark]))


def _fresh(count: int, spans: Sequence[range]) -> list[bool]:
    changes = [0] * count
    for span in spans:
        changes[span.start] += 1
        changes[span.stop] -= 1
    return [depth == 0 for depth in accumulate(changes)]
