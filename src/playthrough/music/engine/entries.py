"""The passes with which a repeat may begin. To leave passes out is to begin with a later one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playthrough.music.engine.chart import Chart
from playthrough.music.engine.loops import Loop
from playthrough.music.engine.state import Decision, Passes, State


class Entry(NamedTuple):
    """One way into a repeat."""

    passes: Passes  # the one loop, with its first pass
    decisions: tuple[Decision, ...] = ()


def entries(chart: Chart, state: State, number: int, bar: int | None) -> Iterator[Entry]:
    """The ways into a loop, at its start or by a jump to `bar`. The one that signs and options ask for comes first."""
    loop, span = chart.loops[number], chart.spans[number]
    if (served := _served_pass(chart, state, number)) is not None:
        yield Entry(((number, served),))
        return
    heard = any(start < span.stop and span.start < stop for start, stop in state.heard)
    earlier, shortest = _first_passes(loop, state, bar, heard=heard)
    longest_first = range(len(earlier) + 1)
    for index in longest_first if _takes_repeat(chart, state, number, heard=heard) else reversed(longest_first):
        first = earlier[index] if index < len(earlier) else shortest
        if earlier and loop.ends:
            yield Entry(((number, first),), (Decision("repeat", loop.ends[0], len(earlier) + 1 - index),))
        else:
            yield Entry(((number, first),))


def _served_pass(chart: Chart, state: State, number: int) -> int | None:
    """The pass with which a loop goes on, if its endings count through the jump that led here."""
    loop, served = chart.loops[number], dict(state.served).get(number)
    if served is None:
        return None
    if max(_passes_through_stop(loop, state), default=served) < served:
        return None
    was_heard = any(
        loop.numbers[served] > min(each.passes) for each in loop.brackets if loop.numbers[served] in each.passes
    )
    if number in chart.skipped or (chart.after_jump == "skip" and was_heard):
        return loop.end_of_round(served)
    return served


def _passes_through_stop(loop: Loop, state: State) -> list[int]:
    """The passes that take the ending in which the Fine or To Coda looked for stands."""
    bracket = loop.bracket_over(state.seeking.bar) if state.seeking else None
    return loop.passes_through(bracket) if bracket else []


def _first_passes(loop: Loop, state: State, bar: int | None, *, heard: bool) -> tuple[Sequence[int], int]:
    """The passes to begin with if the repeat is taken, and the one if it is left out."""
    bracket = loop.bracket_over(bar) if bar is not None else None
    if bracket and (through := loop.passes_through(bracket)):
        return through[:-1], through[-1]
    shortest = len(loop.numbers) - 1 if heard else loop.shortest
    shortest = max(_passes_through_stop(loop, state), default=shortest)
    return range(min(shortest, loop.shortest)), shortest


def _takes_repeat(chart: Chart, state: State, number: int, *, heard: bool) -> bool:
    if number in chart.skipped:
        return False
    if not heard:
        return True
    if chart.after_jump != "written":
        return chart.after_jump == "take"
    if (own := chart.loops[number].after_jump) is not None:
        return own
    return state.latest >= 0 and bool(chart.jumps[state.latest].sign.repeats)
