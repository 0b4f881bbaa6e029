"""Tables over both sides' positions that hold only those which are still needed.

Every cast lowers mana, so the solver passes once through the first side's positions, a *slab* at a time, and needs
those within one cast of the slab. They take turns in a ring of slots. The few positions where revival lands are needed
throughout, and have slots of their own.
"""

import numpy as np

from playthrough.rpg.blows import Floats
from playthrough.rpg.positions import Positions, Run, Side


class Axis:
    """Where a table holds one side's positions. This one holds them all."""

    def __init__(self, side: Side) -> None:
        self.side, self.size = side, side.size
        self.slots = np.arange(side.size)
        self.revived = side.revived  # for each position, the slot that a fall leads to

    def span(self, run: Run) -> slice:
        first = int(self.slots[run.start])
        return slice(first, first + len(run))

    def paid(self, run: Run) -> Positions:
        """For each spell, and each position that can cast it, the slot that paying leads to."""
        paid = self.side.paid[:, run.span]
        return np.where(paid == self.side.revived[run.span], self.revived[run.span], self.slots[paid])

    def fallen(self, run: Run) -> Positions:
        """For each stage, the slot that a fall leads to."""
        return self.revived[run.start : run.stop : run.stage]


class Window(Axis):
    """An axis that holds the landings of revival, of which the first is defeat, and then a ring."""

    def __init__(self, side: Side, *, casting: bool) -> None:
        super().__init__(side)
        self._landings, self.revived = np.unique(side.revived, return_inverse=True)
        for start, life in side.lives.values():
            ring = np.arange(life.size) % side.space.window(life, casting=casting)
            self.slots[start : start + life.size] = len(self._landings) + ring
        self.size = int(self.slots.max()) + 1

    def landings(self, slab: Run) -> tuple[slice, Positions]:
        """The lasting slots of a slab's landings, and their slots in the ring."""
        lasting = slice(*np.searchsorted(self._landings, (slab.start, slab.stop)))
        return lasting, self.slots[self._landings[lasting]]


class Table:
    """A number for each position of the side that has just moved (rows) and of its foe (columns)."""

    def __init__(self, rows: Axis, columns: Axis) -> None:
        self.rows, self.columns = rows, columns
        self.cells: Floats = np.zeros((rows.size, columns.size))

    def block(self, mine: Run, theirs: Run) -> Floats:
        return self.cells[self.rows.span(mine), self.columns.span(theirs)]


class Tables:
    """The table after each side's move. `windows` has the same cells, with the first side's window as rows."""

    def __init__(self, a: Side, b: Side) -> None:
        casting, struck, whole = Window(a, casting=True), Window(a, casting=False), Axis(b)
        self.after = Table(casting, whole), Table(whole, struck)
        self.windows = (casting, self.after[0].cells), (struck, self.after[1].cells.T)
