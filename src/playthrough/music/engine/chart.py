"""A roadmap with its signs linked and the options applied: all that a walk needs, and nothing that it changes."""

import sys
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from playthrough.music.engine.jumps import Aim, Aimer
from playthrough.music.engine.loops import Loop, fewest_bars, to_loop
from playthrough.music.engine.pairing import Pairing
from playthrough.music.engine.plans import choose_plan, laid_out
from playthrough.music.limits import refuse_long_route
from playthrough.music.options import AfterJump, RouteOptions, repeat_counts
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Plan, Roadmap
from playthrough.music.signs import Heading, Mark, MovementEnd, Rank


class Act(Enum):
    PASS = auto()
    ENTER = auto()  # a repeat begins
    RETURN = auto()
    ENDING = auto()
    LEAVE = auto()  # the repeat and its endings lie behind
    JUMP = auto()
    STOP = auto()
    PASSAGE = auto()  # of a plan


class Node(NamedTuple):
    act: Act
    mark: Mark
    loop: int = -1
    link: int = -1  # for an ending, its bracket; for a jump, its aim


class Chart(NamedTuple):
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
    aims: Sequence[Aim]
    skipped: frozenset[int]  # loops that the options leave out
    after_jump: AfterJump
    findings: Sequence[Finding]


def make_chart(roadmap: Roadmap, options: RouteOptions) -> Chart:
    findings = list(roadmap.findings)
    plan = choose_plan(roadmap, options, findings)
    walked, origins = laid_out(roadmap, plan) if plan else (roadmap, range(len(roadmap)))
    first = Mark(MovementEnd(), 0, 0, -1, "implied")
    last = Mark(MovementEnd(), len(walked) - 1, len(walked), sys.maxsize, "implied")
    found: list[Finding] = []
    aims = Aimer(walked, first, last, found).aims()
    loops, passes = [], 0
    for group in Pairing(walked, aims, found).groups():
        if loop := to_loop(group, walked, aims, found):
            loops.append(loop)
            passes += len(loop.numbers) if loop.brackets else 0
            refuse_long_route(passes)
    findings += [each._replace(bar=origins[each.bar]) for each in found]
    counted = _apply_counts(loops, roadmap, origins, options)
    skipped = frozenset(range(len(loops))) - counted if options.get("repeats") == "none" else frozenset()
    if not aims and options.get("order") is None:
        refuse_long_route(fewest_bars([loop for number, loop in enumerate(loops) if number not in skipped]))
    nodes = [Node(Act.PASS, first), *_jump_nodes(aims, first, last), *_loop_nodes(loops), Node(Act.PASS, last)]
    if plan:
        nodes += [
            Node(Act.PASSAGE, each)
            for each in walked.marks
            if isinstance(each.sign, Heading) and each.source == "implied"
        ]
    nodes.sort(key=lambda node: node.mark.place)
    index = {node.mark: number for number, node in enumerate(nodes)}
    leaves = {node.loop: number for number, node in enumerate(nodes) if node.act is Act.LEAVE}
    spans = [range(index[loop.start], leaves[number]) for number, loop in enumerate(loops)]
    return Chart(
        roadmap,
        plan,
        origins,
        nodes,
        _runs(nodes, origins),
        _fresh(len(nodes), [*spans, *(_reach(aim, index) for aim in aims)]),
        index,
        loops,
        spans,
        {(node.loop, node.link): number for number, node in enumerate(nodes) if node.act is Act.PASS},
        aims,
        skipped,
        options.get("after_jump", "written"),
        list(dict.fromkeys(findings)),
    )


def _apply_counts(loops: list[Loop], roadmap: Roadmap, origins: Sequence[int], options: RouteOptions) -> set[int]:
    counted = set()
    for bars, times in repeat_counts(roadmap, options).items():
        named = {number for number, loop in enumerate(loops) if any(origins[end.bar] in bars for end in loop.ends)}
        if not named:
            closing = sorted({origins[end.bar] for loop in loops for end in loop.ends})
            others = f"; repeats close in {', '.join(map(roadmap.name, closing[:20]))}" if closing else ""
            raise roadmap.error(bars[0], f"no repeat closes in this bar{others}")
        for number in named:
            loops[number] = loops[number].played(times)
        counted |= named
    return counted


def _jump_nodes(aims: Sequence[Aim], first: Mark, last: Mark) -> Iterator[Node]:
    stops = dict.fromkeys(aim.stop for aim in aims if aim.stop)
    landings = dict.fromkeys(each for aim in aims for each in (aim.target, aim.resume) if each)
    yield from (Node(Act.STOP, each) for each in stops)
    yield from (Node(Act.PASS, each) for each in landings if each not in (first, last))
    yield from (Node(Act.JUMP, aim.mark, link=number) for number, aim in enumerate(aims))


def _loop_nodes(loops: Sequence[Loop]) -> Iterator[Node]:
    for number, loop in enumerate(loops):
        start = loop.start
        yield Node(Act.ENTER, start, number)
        yield from (Node(Act.RETURN, end, number) for end in loop.ends)
        for link, (ending, bars, _) in enumerate(loop.brackets):
            rank = Rank.ENDING_AFTER_START if bars.start == start.at else Rank.ENDING
            yield Node(Act.ENDING, Mark(ending.sign, bars.start, bars.start, rank, ending.source), number, link)
            yield Node(Act.PASS, Mark(ending.sign, bars[-1], bars.stop, Rank.ENDING_CLOSE), number, link)
        yield Node(Act.LEAVE, Mark(start.sign, loop.extent - 1, loop.extent, Rank.REPEAT_CLOSE), number)


def _runs(nodes: Sequence[Node], origins: Sequence[int]) -> list[range]:
    edges = [node.mark.at for node in nodes]
    return [
        range(origins[start], origins[stop - 1] + 1) if start < stop else range(0)
        for start, stop in zip(edges, [*edges[1:], 0], strict=True)
    ]


def _reach(aim: Aim, index: dict[Mark, int]) -> range:
    """The nodes within which it matters whether this jump was taken."""
    stop = index[aim.stop or aim.mark]
    return range(min(index[aim.target], index[aim.resume or aim.mark]), max(index[aim.mark], stop))


def _fresh(count: int, spans: Sequence[range]) -> list[bool]:
    changes = [0] * count
    for span in spans:
        changes[span.start] += 1
        changes[span.stop] -= 1
    return [depth == 0 for depth in accumulate(changes)]
