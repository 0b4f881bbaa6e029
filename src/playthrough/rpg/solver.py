"""Best play by backward induction, and then its outcomes by carrying chances forward.

A table has a row for each position of one side and a column for each of the other's.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from playthrough.rpg.positions import CANNOT, DEFEAT, Floats, Move, Run, Side
from playthrough.rpg.reachable import Space

TIE = 1e-12
_BLOCK = 16_384  # states to a step, so that its arrays stay in the processor's cache

Step = tuple[int, Run, Run]  # who moves, its positions, and the foe's


@dataclass(frozen=True, slots=True)
class Outcome:
    """Each pair is in the order of the sides. `health` is summed over a side's wins, by their chances."""

    wins: list[float]
    draw: float
    health: list[float]
    casts: list[list[float]]


class Solution:
    """The best spell in every state of a duel. `worked` hears of the states passed over, here and in `outcome`."""

    def __init__(self, a: Space, b: Space, worked: Callable[[int], None]) -> None:
        self.sides = Side(a, b.fighter.spells), Side(b, a.fighter.spells)
        self._worked = worked
        self._steps = list(_schedule(*self.sides))
        values = self._tables()  # values[mover]: wins minus losses for the mover, once it has moved
        self._best = [np.zeros(table.shape, np.int8) for table in values]
        for table in values:
            table[DEFEAT], table[:, DEFEAT] = -1, 1
        for mover, run, theirs in self._steps:
            for mine in _blocks(run, theirs):
                values[1 - mover][theirs.span, mine.span] = -self._choose(values[mover], mover, mine, theirs).T
            worked(len(run) * len(theirs))

    def choice(self, mover: int, mine: int, theirs: int) -> int | None:
        """The place in the mover's list of the spell that it casts, or None if it passes."""
        spell = int(self._best[mover][mine, theirs])
        return spell if (self.sides[mover].paid[:, mine] != CANNOT).any() else None

    def outcome(self, opener: int) -> Outcome:
        chances = self._tables()  # chances[mover]: that the duel comes to this state with the other to move
        chances[1 - opener][self.sides[1 - opener].start, self.sides[opener].start] = 1
        casts = [np.zeros(len(side.paid)) for side in self.sides]
        for mover, run, theirs in reversed(self._steps):
            for mine in _blocks(run, theirs):
                arriving = chances[1 - mover][theirs.span, mine.span].T
                if mine.move is Move.PASS:
                    chances[mover][mine.span, theirs.span] += arriving
                elif arriving.any():
                    self._carry(arriving.copy(), chances[mover], casts[mover], (mover, mine, theirs))
            self._worked(len(run) * len(theirs))

        winners = [chances[side][:, DEFEAT] + chances[1 - side][DEFEAT] for side in (0, 1)]
        dry_a, dry_b = ([run.span for run in side.runs if run.move is Move.PASS] for side in self.sides)
        return Outcome(
            wins=[min(float(winner.sum()), 1.0) for winner in winners],
            draw=min(float(sum(chances[0][a, b].sum() + chances[1][b, a].sum() for a in dry_a for b in dry_b)), 1.0),
            health=[float(winner @ side.health) for winner, side in zip(winners, self.sides, strict=True)],
            casts=[counts.tolist() for counts in casts],
        )

    def _tables(self) -> list[Floats]:
        a, b = self.sides
        return [np.zeros((a.size, b.size)), np.zeros((b.size, a.size))]

    def _choose(self, after: Floats, mover: int, mine: Run, theirs: Run) -> Floats:
        """Record the best spells of a block, and give their values."""
        if mine.move is Move.PASS:
            return after[mine.span, theirs.span]
        paid = self.sides[mover].paid[:, mine.span]
        revived = self.sides[1 - mover].revived[theirs.start : theirs.stop : theirs.stage]
        options = np.empty((len(paid), len(mine), len(theirs)))
        for option, targets, blow in zip(options, paid, theirs.blows, strict=True):
            poor = np.count_nonzero(targets == CANNOT)
            option[:poor] = -np.inf
            if poor < len(mine):
                values = after[targets[poor:], theirs.span]
                if mine.move is Move.SPEND:
                    values = blow.expect(values.reshape(-1, theirs.stage), after[targets[poor:, None], revived])
                option[poor:] = values.reshape(-1, len(theirs))

        good_enough = options.max(axis=0) - TIE
        best = self._best[mover][mine.span, theirs.span]
        undecided = np.ones(best.shape, bool)
        for option in options[:-1]:
            undecided &= option < good_enough
            best += undecided
        chosen: Floats = options.take(best * np.intp(best.size) + np.arange(best.size).reshape(best.shape))
        return chosen

    def _carry(self, arriving: Floats, after: Floats, casts: Floats, step: Step) -> None:
        """Move the chances of a block on to where its best spells lead."""
        mover, mine, theirs = step
        best = self._best[mover][mine.span, theirs.span]
        revived = self.sides[1 - mover].revived[theirs.start : theirs.stop : theirs.stage]
        for spell, (paid, blow) in enumerate(zip(self.sides[mover].paid, theirs.blows, strict=True)):
            cast = arriving * (best == spell)
            by_row = cast.sum(axis=1)
            rows = np.flatnonzero(by_row)
            if not len(rows):
                continue
            casts[spell] += by_row.sum()
            targets = paid[mine.span][rows]
            # Where several states may lead to one revival, `+=` would keep only the last of them.
            if mine.move is Move.BLEED:
                np.add.at(after[:, theirs.span], targets, cast[rows])
            else:
                alive, fallen = blow.spread(cast[rows].reshape(-1, theirs.stage))
                after[targets, theirs.span] += alive.reshape(len(rows), -1)
                np.add.at(after, (targets[:, None], revived), fallen.reshape(len(rows), -1))


def _blocks(mine: Run, theirs: Run) -> Iterator[Run]:
    return mine.split(max(1, _BLOCK // len(theirs)))


def _schedule(a: Side, b: Side) -> Iterator[Step]:
    """Steps as large as can be, each after all that it leads to. Where both pass there is none: a draw is worth 0."""
    for run in a.runs:
        if run.move is Move.SPEND:
            for stage in run.split(run.stage):
                yield from ((0, stage, other) for other in b.runs)
                yield from ((1, other, stage) for other in b.runs)
            continue
        for other in b.runs:
            if run.move is Move.BLEED and other.move is not Move.SPEND:
                for position in run.split(1):
                    yield from ((0, position, other), (1, other, position))
            elif other.move is not Move.PASS:
                for part in other.split(other.stage if other.move is Move.SPEND else 1):
                    yield from ((1, part, run), (0, run, part))
