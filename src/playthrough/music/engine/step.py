"""The engine: one pure function from a state to the choices open at the next sign.

Following the first choice gives the route. All choices together form a graph without cycles, whose size grows with
the length of the piece and not with the number of its routes.
"""

from collections.abc import Iterator

from playthrough.music.engine.chart import Chart, Node
from playthrough.music.engine.entries import entries
from playthrough.music.engine.jumps import LinkedJump
from playthrough.music.engine.state import START, Choice, Decision, Move, Passes, State
from playthrough.music.signs import Coda, Mark, Time

__all__ = ["START", "Choice", "Decision", "Move", "Passes", "State", "choices"]


def choices(chart: Chart, state: State) -> Iterator[Choice]:
    """What may happen at the state's node; the choice that the signs and options ask for comes first."""
    node = chart.nodes[state.node]
    match node.act:
        case "return":
            yield _at_end_repeat(chart, state, node)
        case "ending":
            yield _at_ending(chart, state, node)
        case "enter":
            for passes, decisions in entries(chart, state, node.loop, None):
                served = tuple(each for each in state.served if each[0] != node.loop)
                entered = state._replace(passes=state.passes + passes, served=served)
                yield _go(chart, entered, state.node, decisions=decisions)
        case "leave":
            yield _go(chart, _left(chart, state, node.loop), state.node)
        case "jump":
            yield from _at_jump(chart, state, node)
        case "stop" if state.seeking is node.mark and _is_last_time(chart, state, node.mark):
            yield from _leave_for(chart, state, chart.jumps[state.latest].resume or node.mark)
        case "timed stop":
            yield from _at_timed_stop(chart, state, node)
        case "passage":
            yield _go(chart, state, state.node, "plan", node.mark)
        case _:
            yield _go(chart, state, state.node)


def _go(
    chart: Chart,
    state: State,
    node: int,
    move: Move | None = None,
    cause: Mark | None = None,
    decisions: tuple[Decision, ...] = (),
) -> Choice:
    """Play on from just after `node`."""
    if node + 1 == len(chart.nodes):
        return Choice(range(0), None, move, cause, decisions)
    following = State(node + 1) if chart.fresh[node] else State(node + 1, *state[1:])
    return Choice(chart.runs[node], following, move, cause, decisions)


def _at_end_repeat(chart: Chart, state: State, node: Node) -> Choice:
    for depth, (loop, current) in enumerate(state.passes):
        if loop == node.loop and current != chart.loops[loop].end_of_round(current):
            again = State(state.node, (*state.passes[:depth], (loop, current + 1)), *state[2:])
            return _go(chart, again, chart.spans[loop].start, "repeat", node.mark)
    return _go(chart, state, state.node)


def _at_ending(chart: Chart, state: State, node: Node) -> Choice:
    loop, current = chart.loops[node.loop], dict(state.passes).get(node.loop)
    if current is None or loop.numbers[current] in loop.brackets[node.link].passes:
        return _go(chart, state, state.node)
    return _go(chart, state, chart.bracket_ends[node.loop, loop.last_skipped(current, node.link)], "ending", node.mark)


def _left(chart: Chart, state: State, number: int) -> State:
    """The state after a repeat. If its endings list further passes, a jump will bring the next of them."""
    passes = tuple(each for each in state.passes if each[0] != number)
    current = dict(state.passes).get(number)
    if current is None or current + 1 == len(chart.loops[number].numbers):
        return state._replace(passes=passes)
    return state._replace(passes=passes, served=_updated(state.served, number, current + 1))


def _updated(pairs: tuple[tuple[int, int], ...], key: int, value: int) -> tuple[tuple[int, int], ...]:
    return tuple(sorted((dict(pairs) | {key: value}).items()))


def _is_last_time(chart: Chart, state: State, mark: Mark) -> bool:
    return all(chart.loops[loop].is_last_time(current, mark.bar) for loop, current in state.passes)


def _pending_jumps(chart: Chart, state: State, mark: Mark) -> list[LinkedJump]:
    """The jumps still to be taken that will lead through this sign again."""
    untaken = (jump for number, jump in enumerate(chart.jumps) if state.taken.count(number) < jump.sign.times)
    return [jump for jump in untaken if jump.leads_through(mark)]


def _counted(state: State, time: Time) -> tuple[State, int]:
    """The state after one more hearing of its node, and which hearing that is. All after `time` count as one."""
    if not isinstance(time, int):
        return state, 0
    hearing = min(dict(state.met).get(state.node, 0), time) + 1
    return state._replace(met=_updated(state.met, state.node, hearing)), hearing


def _at_timed_stop(chart: Chart, state: State, node: Node) -> Iterator[Choice]:
    stop = chart.timed_stops[node.link]
    state, hearing = _counted(state, stop.time)
    pending = [jump for jump in _pending_jumps(chart, state, node.mark) if jump.mark.place < stop.resume.place]
    is_last_pass = _is_last_time(chart, state, node.mark)
    if any(jump.stop is node.mark for jump in pending):
        is_due = False  # to leave now would be to leave out the very jump that asks for this stop
    elif isinstance(stop.time, int) and hearing > stop.time:
        is_due = state.seeking is node.mark and is_last_pass
    else:
        is_due = hearing == stop.time or (is_last_pass and not pending)
    if is_due:
        yield from _leave_for(chart, state, stop.resume)
    else:
        yield _go(chart, state, state.node)


def _leave_for(chart: Chart, state: State, resume: Mark) -> Iterator[Choice]:
    move: Move = "coda" if isinstance(resume.sign, Coda) else "fine"
    return _land(chart, state._replace(seeking=None), resume, move)


def _at_jump(chart: Chart, state: State, node: Node) -> Iterator[Choice]:
    jump = chart.jumps[node.link]
    left = jump.sign.times - state.taken.count(node.link)
    state, hearing = _counted(state, jump.sign.time)
    if left <= 0 or not _is_time_to_jump(chart, state, jump, hearing):
        yield _go(chart, state, state.node)
        return
    in_endings = [
        (loop, current + 1)
        for loop, current in state.passes
        if current + 1 < len(chart.loops[loop].numbers) and chart.loops[loop].bracket_over(node.mark.bar)
    ]
    jumped = state._replace(
        taken=(*state.taken, node.link),
        latest=node.link,
        seeking=jump.stop if left == 1 else None,
        served=tuple(sorted(dict([*state.served, *in_endings]).items())),
    )
    is_skipped = node.link in chart.skipped_jumps
    for choice in () if is_skipped else _land(chart, jumped, jump.target, "jump"):
        yield choice._replace(decisions=(Decision("jump", node.mark, 1), *choice.decisions))
    if is_skipped or not in_endings:
        passed = state._replace(taken=state.taken + (node.link,) * left)
        yield _go(chart, passed, state.node, decisions=(Decision("jump", node.mark, 0),))


def _is_time_to_jump(chart: Chart, state: State, jump: LinkedJump, hearing: int) -> bool:
    """A jump waits for the last pass, or for the time that it names if that will come."""
    is_last_pass = _is_last_time(chart, state, jump.mark)
    if not isinstance(jump.sign.time, int):
        return is_last_pass
    return hearing >= jump.sign.time or (is_last_pass and not _pending_jumps(chart, state, jump.mark))


def _land(chart: Chart, state: State, target: Mark, move: Move) -> Iterator[Choice]:
    """Go to a segno, coda or start, which may lie inside repeats."""
    cause, node = chart.nodes[state.node].mark, chart.node_of[target]
    state = state._replace(passes=(), heard=(*state.heard, (state.landed, state.node)), landed=node)
    around = [loop for loop, span in enumerate(chart.spans) if node in span]
    if not around:
        yield _go(chart, state, node, move, cause)
        return
    outer = tuple(next(entries(chart, state, loop, target.at)).passes[0] for loop in around[:-1])
    served = tuple(each for each in state.served if each[0] not in around)
    for passes, decisions in entries(chart, state, around[-1], target.at):
        inside = state._replace(passes=outer + passes, served=served)
        yield _go(chart, inside, node, move, cause, decisions)
