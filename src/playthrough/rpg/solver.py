"""Best play by backward induction, and then the outcomes of any play by carrying chances forward."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from playthrough.rpg.blows import Floats
from playthrough.rpg.play import Kind
from playthrough.rpg.policies import UNCASTABLE, BestPlay, Habit
from playthrough.rpg.positions import DEFEAT, Move, Run, Side
from playthrough.rpg.reachable import Space
from playthrough.rpg.schedule import Step, slabs, steps
from playthrough.rpg.windows import Table, Tables


@dataclass(slots=True)
class Outcome:
    """How a duel ends, as chances and expectations.

    Each pair is in the order of the sides. `health` is summed over a side's wins, by their chances.
    """

    wins: list[float]
    draw: float
    health: list[float]
    casts: list[list[float]]
    better: list[set[int]]  # the spells that best play casts where no other is as good


class Solution:
    """What each side casts in every state of a duel. `worked` hears of the states passed over, also in `outcome`."""

    def __init__(self, a: Space, b: Space, kinds: Sequence[Kind], worked: Callable[[int], None]) -> None:
        self.sides = Side(a, b.fighter.spells), Side(b, a.fighter.spells)
        self._worked = worked
        _keep_freed_memory()
        self._policies = [
            BestPlay(side, foe) if kind == "best" else Habit(side, kind)
            for side, foe, kind in zip(self.sides, reversed(self.sides), kinds, strict=True)
        ]
        if "best" in kinds:
            with _one_thread():
                self._find_best_play()

    def choices(self, mover: int, mine: int, theirs: int) -> list[int]:
        """The places in the mover's list of the spells that it may cast, all equally likely; none if it passes."""
        state = slice(mine, mine + 1), slice(theirs, theirs + 1)
        if not self.sides[mover].can_cast(state[0]).any():
            return []
        return [spell for spell, share in enumerate(self._policies[mover].shares(*state)) if share.any()]

    def outcome(self, opener: int) -> Outcome:
        a, b = self.sides
        outcome = Outcome([0, 0], 0, [0, 0], [[0] * len(side.paid) for side in self.sides], [set(), set()])
        chances = Tables(a, b)  # that the duel comes to each state
        window, cells = chances.windows[1 - opener]
        cells[window.slots[a.start], b.start] = 1
        with _one_thread():
            for slab in reversed(slabs(a)):
                for window, cells in chances.windows:
                    lasting, slots = window.landings(slab)
                    cells[slots] += cells[lasting]
                for step in reversed(list(steps(slab, b))):
                    self._carry(chances, step, outcome)
                    self._worked(step.states)
                self._close(chances, slab, outcome)
            for _, cells in chances.windows:
                outcome.wins[1] += float(cells[DEFEAT].sum())
                outcome.health[1] += float(cells[DEFEAT] @ b.health)
        return outcome

    def _find_best_play(self) -> None:
        a, b = self.sides
        values = Tables(a, b)  # wins minus losses, for the side that has just moved
        for table in values.after:
            table.cells[DEFEAT], table.cells[:, DEFEAT] = -1, 1
        for slab in slabs(a):
            if slab.move is Move.PASS:  # no step writes the draws, and their slots have been used before
                for window, cells in values.windows:
                    cells[window.span(slab), DEFEAT + 1 :] = 0
            for step in steps(slab, b):
                before = values.after[1 - step.mover].block(step.theirs, step.mine)
                before[:] = -self._value(values.after[step.mover], step).T
                self._worked(step.states)
            for window, cells in values.windows:
                lasting, slots = window.landings(slab)
                cells[lasting] = cells[slots]

    def _value(self, after: Table, step: Step) -> Floats:
        """What the states of a step are worth to the mover."""
        mover, mine, theirs = step
        if mine.move is Move.PASS:
            return after.block(mine, theirs)
        columns, fallen = after.columns.span(theirs), after.columns.fallen(theirs)
        too_poor = len(mine) - self.sides[mover].can_cast(mine.span).sum(axis=1)  # these are the lowest positions
        options = np.empty((len(too_poor), len(mine), len(theirs)))
        for option, poor, paid, blow in zip(options, too_poor, after.rows.paid(mine), theirs.blows, strict=True):
            option[:poor] = UNCASTABLE
            if poor < len(mine):
                values = after.cells[paid[poor:], columns]
                if mine.move is Move.SPEND:
                    values = blow.expect(values.reshape(-1, theirs.stage), after.cells[paid[poor:, None], fallen])
                option[poor:] = values.reshape(-1, len(theirs))
        return self._policies[mover].choose(options, mine.span, theirs.span)

    def _carry(self, chances: Tables, step: Step, outcome: Outcome) -> None:
        """Move the chances of a step's states on to where the mover's spells lead."""
        mover, mine, theirs = step
        after, arriving = chances.after[mover], chances.after[1 - mover].block(theirs, mine).T.copy()
        if not arriving.any():
            return
        if mine.move is Move.PASS:
            after.block(mine, theirs)[:] += arriving
            return
        policy, paid = self._policies[mover], after.rows.paid(mine)
        columns, fallen = after.columns.span(theirs), after.columns.fallen(theirs)
        for spell, share in enumerate(policy.shares(mine.span, theirs.span)):
            cast = arriving * share
            by_row = cast.sum(axis=1)
            rows = np.flatnonzero(by_row)
            if not len(rows):
                continue
            outcome.casts[mover][spell] += float(by_row.sum())
            if spell not in outcome.better[mover] and policy.is_better(spell, cast, mine.span, theirs.span):
                outcome.better[mover].add(spell)
            targets = paid[spell, rows]
            # Where several states may lead to one revival, `+=` would keep only the last of them.
            if mine.move is Move.BLEED:
                np.add.at(after.cells[:, columns], targets, cast[rows])
            else:
                living, falling = theirs.blows[spell].spread(cast[rows].reshape(-1, theirs.stage))
                after.cells[targets, columns] += living.reshape(len(rows), -1)
                np.add.at(after.cells, (targets[:, None], fallen), falling.reshape(len(rows), -1))

    def _close(self, chances: Tables, slab: Run, outcome: Outcome) -> None:
        """Count the duels that end in a slab, and free its slots."""
        a, b = self.sides
        for window, cells in chances.windows:
            held = cells[window.span(slab)]
            outcome.wins[0] += float(held[:, DEFEAT].sum())
            outcome.health[0] += float(held[:, DEFEAT] @ a.health[slab.span])
            if slab.move is Move.PASS:
                outcome.draw += sum(float(held[:, run.span].sum()) for run in b.runs if run.move is Move.PASS)
            held[:] = 0


@cache
def _keep_freed_memory() -> None:
    """Stop glibc from giving each step's arrays back to the system, which took a third of a large duel's time.

    It keeps as much as twice the largest block that it has seen freed; see M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(16_000_000, np.uint8)


def _one_thread() -> AbstractContextManager[object]:
    """The matrices are small: more threads gain nothing, and on a busy machine they wait for each other."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


_thread_pools = cache(ThreadpoolController)  # finding the libraries takes longer than a small duel
