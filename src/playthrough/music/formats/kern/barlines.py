"""The barlines of the result: numbered as played, and without repeat signs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from playthrough.music.cuts.numbering import number_bars
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout
from playthrough.music.formats.kern.structure import is_final, written_number
from playthrough.music.formats.kern.timing import Fill
from playthrough.music.options import Numbers
from playthrough.music.order import PlayOrder

_LEAD = re.compile(r"=+(?:\d+[a-z]?)?")
_PAUSE = re.compile(r";[<>y]*")


class Barlines:
    """A barline takes its look from the bar that it closes, and its number from the bar that it opens."""

    def __init__(self, piece: Piece, order: PlayOrder, numbers: Numbers) -> None:
        self._piece, self._bars, self._numbers = piece, order.bars, numbers
        self._played = number_bars(order, Fill(piece), numbers)

    def before(self, visit: int, layout: Layout) -> str:
        """The record that opens a visit; empty before an upbeat that has none."""
        bar = self._piece.bars[self._bars[visit]]
        if self._numbers == "written":
            number = written_number(self._piece.records, bar)
        else:
            number = "" if self._played[visit].uncounted else self._played[visit].label
        if not visit:
            return "\t".join([f"={number}-"] * len(layout)) if number or bar.barlines else ""
        left, played = self._bars[visit - 1], self._played[visit - 1]
        runs_on = self._bars[visit] == left + 1
        looks = self._looks_after(left, runs_on, layout)
        if played.joins_next or (runs_on and not bar.barlines):
            looks = ["-" + _pause(look) for look in looks]
        elif played.ends_movement:
            looks = [("|!" if number else "=") + _pause(look) for look in looks]
        return f"={number}" + f"\t={number}".join(looks)

    def final(self, layout: Layout) -> str:
        """The record that closes the piece. Where the piece ends as written, one without a repeat sign stays."""
        records, last = self._piece.records, self._bars[-1]
        written = [records.lines[line] for line in self._piece.barlines_after(last)[:1]]
        if last == len(self._piece.bars) - 1 and not any(":" in line for line in written):
            return "".join(line if line.startswith("==") else re.sub(r"=\d+[a-z]?", "=", line) for line in written)
        return "\t".join(f"=={_pause(look)}" for look in self._looks_after(last, False, layout))

    def _looks_after(self, bar: int, runs_on: bool, layout: Layout) -> Sequence[str]:
        records, lines = self._piece.records, self._piece.barlines_after(bar)
        tokens = records.tokens(lines[0]) if lines else ["="]
        usual = _look(tokens[0], runs_on)
        if tokens.count(tokens[0]) == len(tokens):
            return [usual] * len(layout)
        looks = {spine: _look(token, runs_on) for _, (spine, token) in records.cells(lines[0])}
        return [looks.get(spine, usual) for spine in layout]


@lru_cache(maxsize=1024)
def _look(token: str, runs_on: bool) -> str:
    """What follows the number. A repeat sign becomes a plain barline, and a final one a double barline."""
    if token[0] != "=" or ":" in token or ("-" in token and not runs_on):
        return _pause(token)
    return "||" + _pause(token) if is_final(token) else _LEAD.sub("", token, count=1)


def _pause(token: str) -> str:
    found = _PAUSE.search(token)
    return found[0] if found else ""
