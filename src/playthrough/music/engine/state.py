"""Where a walk through a chart stands, and the choices that lead on from there."""

from typing import Literal, NamedTuple

from playthrough.music.signs import Mark

Move = Literal["repeat", "ending", "jump", "coda", "fine", "plan", "order", "round"]
Passes = tuple[tuple[int, int], ...]  # the loops being played, outermost first, each with its pass


class State(NamedTuple):
    """All that a walk knows on reaching a node."""

    node: int = 0
    passes: Passes = ()
    taken: tuple[int, ...] = ()  # jumps, once for each time
    heard: tuple[tuple[int, int], ...] = ()  # the nodes that earlier legs ran between
    landed: int = 0  # where this leg began
    latest: int = -1  # the jump that decides what is looked for, and whether repeats are taken
    seeking: Mark | None = None
    served: Passes = ()  # the passes with which repeats go on, where endings count through a jump
    met: tuple[tuple[int, int], ...] = ()  # the nodes of signs that name their time, each with its hearings


class Decision(NamedTuple):
    """What a performer decides: how often to play a repeat, or whether to take a jump (1) or not (0)."""

    kind: Literal["repeat", "jump"]
    mark: Mark
    times: int


class Choice(NamedTuple):
    """One way on from a node."""

    bars: range  # written bars that are played next, often none
    state: State | None  # None at the end
    move: Move | None = None  # why play does not simply go on
    cause: Mark | None = None
    decisions: tuple[Decision, ...] = ()


START = State()
