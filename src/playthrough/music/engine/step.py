"""The engine: one pure function from a state to the choices open at the next sign.

Following the first choice gives the route. All choices together form a graph without cycles, whose size grows with
the length of the piece and not with the number of its routes.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from playthrough.music.engine.chart import Act, Chart, Node
from playthrough.music.signs import Coda, Mark

Move = Literal["repeat", "ending", "jump", "coda", "fine", "plan", "order"]
Passes = tuple[tuple[int, int], ...]  # the loops being played, outermost first, each with its pass


class State(NamedTuple):
    node: int = 0
    passes: Passes = ()
    taken: tuple[int, ...] = ()  # jumps, once for each time
    heard: tuple[tuple[int, int], ...] = ()  # the nodes that earlier legs ran between
    landed: int = 0  # where this leg began
    latest: int = -1  # the jump that decides what is looked for, and whether repeats are taken
    seeking: Mark | None = None
    served: Passes = ()  # passes that a jump from inside an ending has brought


class Decision(NamedTuple):
    """What a performer decides: how often to play a repeat, or whether to take a jump (1) or not (0)."""

    kind: Literal["repeat", "jump"]
    mark: Mark
    times: int


class Choice(NamedTuple):
    bars: range  # written bars that are played next, often none
    state: State | None  # None at the end
    move: Move | None = None  # why play does not simply go on
    cause: Mark | None = None
    decisions: tuple[Decision, ...] = ()


START = State()


def choices(chart: Chart, state: State) -> Iterator[Choice]:
    """What may happen at the state's node; the choice that the signs and options ask for comes first."""
    node = chart.nodes[state.node]
    match node.act:
        case Act.RETURN:
            yield _at_end_repeat(chart, state, node)
        case Act.ENDING:
            yield _at_ending(chart, state, node)
        case Act.ENTER:
            for passes, decisions in _entries(chart, state, node.loop, None):
                served = tuple(each for each in state.served if each[0] != node.loop)
                entered = state._replace(passes=state.passes + passes, served=served)
                yield _go(chart, entered, state.node)._replace(decisions=decisions)
        case Act.LEAVE:
            passes = tuple(each for each in state.passes if each[0] != node.loop)
            yield _go(chart, state._replace(passes=passes), state.node)
        case Act.JUMP if _is_last_time(chart, state, node.mark):
            yield from _at_jump(chart, state, node)
        case Act.STOP if state.seeking is node.mark and _is_last_time(chart, state, node.mark):
            resume = chart.aims[state.latest].resume or node.mark
            move: Move = "coda" if isinstance(resume.sign, Coda) else "fine"
            yield from _land(chart, state._replace(seeking=None), resume, move)
        case Act.PASSAGE:
            yield _go(chart, state, state.node, "plan", node.mark)
        case _:
            yield _go(chart, state, state.node)


def _go(chart: Chart, state: State, node: int, move: Move | None = None, cause: Mark | None = None) -> Choice:
    """Play on from just after `node`."""
    if node + 1 == len(chart.nodes):
        return Choice(range(0), None, move, cause)
    return Choice(chart.runs[node], State(node + 1) if chart.fresh[node] else State(node + 1, *state[1:]), move, cause)


def _at_end_repeat(chart: Chart, state: State, node: Node) -> Choice:
    for depth, (loop, current) in enumerate(state.passes):
        if loop == node.loop and current not in chart.loops[loop].last_passes:
            again = State(state.node, (*state.passes[:depth], (loop, current + 1)), *state[2:])
            return _go(chart, again, chart.spans[loop].start, "repeat", node.mark)
    return _go(chart, state, state.node)


def _at_ending(chart: Chart, state: State, node: Node) -> Choice:
    loop, current = chart.loops[node.loop], dict(state.passes).get(node.loop)
    if current is None or loop.numbers[current] in loop.brackets[node.link].passes:
        return _go(chart, state, state.node)
    return _go(chart, state, chart.bracket_ends[node.loop, node.link], "ending", node.mark)


def _is_last_time(chart: Chart, state: State, mark: Mark) -> bool:
    return all(chart.loops[loop].is_last_time(current, mark.bar) for loop, current in state.passes)


def _at_jump(chart: Chart, state: State, node: Node) -> Iterator[Choice]:
    aim = chart.aims[node.link]
    left = aim.jump.times - state.taken.count(node.link)
    if left <= 0:
        yield _go(chart, state, state.node)
        return
    served = tuple(
        (loop, current + 1)
        for loop, current in state.passes
        if current + 1 < len(chart.loops[loop].numbers) and chart.loops[loop].bracket_over(node.mark.bar)
    )
    jumped = state._replace(
        taken=(*state.taken, node.link), latest=node.link, seeking=aim.stop if left == 1 else None, served=served
    )
    for choice in _land(chart, jumped, aim.target, "jump"):
        yield choice._replace(decisions=(Decision("jump", node.mark, 1), *choice.decisions))
    if not served:
        passed = state._replace(taken=state.taken + (node.link,) * left)
        yield _go(chart, passed, state.node)._replace(decisions=(Decision("jump", node.mark, 0),))


def _land(chart: Chart, state: State, target: Mark, move: Move) -> Iterator[Choice]:
    """Go to a segno, coda or start, which may lie inside repeats."""
    cause, node = chart.nodes[state.node].mark, chart.node_of[target]
    state = state._replace(passes=(), heard=(*state.heard, (state.landed, state.node)), landed=node)
    around = [loop for loop, span in enumerate(chart.spans) if node in span]
    outer = tuple(each for loop in around[:-1] for each in next(_entries(chart, state, loop, target.at))[0])
    served = tuple(each for each in state.served if each[0] not in around)
    for passes, decisions in _entries(chart, state, around[-1], target.at) if around else [((), ())]:
        inside = state._replace(passes=outer + passes, served=served)
        yield _go(chart, inside, node, move, cause)._replace(decisions=decisions)


def _entries(chart: Chart, state: State, number: int, bar: int | None) -> Iterator[tuple[Passes, tuple[Decision, ...]]]:
    """The passes with which a repeat may begin. To leave passes out is to begin with a later one."""
    loop, span = chart.loops[number], chart.spans[number]
    if (served := dict(state.served).get(number)) is not None:
        yield ((number, served),), ()
        return
    heard = any(start < span.stop and span.start < stop for start, stop in state.heard)
    bracket = loop.bracket_over(bar) if bar is not None else None
    earlier: Sequence[int]
    if bracket and (through := loop.passes_through(bracket)):
        *earlier, shortest = through
    else:
        shortest = len(loop.numbers) - 1 if heard else loop.shortest
        if state.seeking and (bracket := loop.bracket_over(state.seeking.bar)):
            shortest = max(loop.passes_through(bracket), default=shortest)
        earlier = range(min(shortest, loop.shortest))

    def entry(index: int) -> tuple[Passes, tuple[Decision, ...]]:
        first = earlier[index] if index < len(earlier) else shortest
        decided = earlier and loop.ends
        return ((number, first),), (Decision("repeat", loop.ends[0], len(earlier) + 1 - index),) if decided else ()

    longest_first = range(len(earlier) + 1)
    yield from map(entry, longest_first if _takes_repeat(chart, state, number, heard) else reversed(longest_first))


def _takes_repeat(chart: Chart, state: State, number: int, heard: bool) -> bool:
    if number in chart.skipped:
        return False
    if not heard:
        return True
    if chart.after_jump != "written":
        return chart.after_jump == "take"
    own = chart.loops[number].after_jump
    return bool(chart.aims[state.latest].jump.repeats) if own is None else own
