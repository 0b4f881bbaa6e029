"""The order in which the states of a duel are solved: each after all that it leads to."""

from collections.abc import Iterator
from typing import NamedTuple

from playthrough.rpg.positions import Move, Run, Side

_BLOCK = 16_384  # states to a step, so that its arrays stay in the processor's cache


class Step(NamedTuple):
    """States that can be solved together: who moves, its positions, and the foe's."""

    mover: int
    mine: Run
    theirs: Run

    @property
    def states(self) -> int:
        return len(self.mine) * len(self.theirs)


def slabs(side: Side) -> list[Run]:
    """The side's positions in rising order: a stage at a time, but all together where it can only pass."""
    return [slab for run in side.runs for slab in run.split(run.stage if run.move is Move.SPEND else len(run))]


def steps(slab: Run, second: Side) -> Iterator[Step]:
    """The steps for one slab of the first side. Where both pass there is none: a draw is worth 0."""
    for mover, mine, theirs in _large_steps(slab, second):
        for block in mine.split(max(1, _BLOCK // len(theirs))):
            yield Step(mover, block, theirs)


def _large_steps(slab: Run, second: Side) -> Iterator[Step]:
    if slab.move is Move.SPEND:
        yield from (Step(0, slab, run) for run in second.runs)
        yield from (Step(1, run, slab) for run in second.runs)
        return
    for run in second.runs:
        if slab.move is Move.BLEED and run.move is not Move.SPEND:
            for position in slab.split(1):
                yield from (Step(0, position, run), Step(1, run, position))
        elif run.move is not Move.PASS:
            for part in run.split(run.stage if run.move is Move.SPEND else 1):
                yield from (Step(1, part, slab), Step(0, slab, part))
