"""The barlines of the result: numbered as played, and with only the repeat signs that stay."""

import re
from collections.abc import Sequence
from functools import lru_cache

from playthrough.music.cuts.barlines import Barline, closing_barlines
from playthrough.music.cuts.numbering import number_bars
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout
from playthrough.music.formats.kern.structure import is_final, written_number
from playthrough.music.formats.kern.timing import Fill
from playthrough.music.options import Numbers
from playthrough.music.order import PlayOrder

_LEAD = re.compile(r"=+(?:\d+[a-z]?)?")
_USUAL = re.compile(r"=\d*(?:\t=\d*)*")  # a plain barline in every spine
_PAUSE = re.compile(r";[<>y]*")
_LOOKS: dict[Barline, str] = {"plain": "", "double": "||", "final": "|!", "invisible": "-"}
_REPEAT_SIGNS = {(True, False): ":|!", (False, True): "!|:", (True, True): ":|!|:"}  # by whether it ends, and starts


class Barlines:
    """The barline records. Each takes its look from the bar that it closes, and its number from the one it opens."""

    def __init__(self, piece: Piece, order: PlayOrder, numbers: Numbers) -> None:
        self._piece, self._bars, self._numbers = piece, order.bars, numbers
        self._order = order
        self._played = number_bars(order, Fill(piece), numbers)
        self._after = {bar: _record_after(piece, bar) for bar in order.totals}
        self._unusual = {bar for bar, record in self._after.items() if not _USUAL.fullmatch(record)}
        written = {bar: kind for bar in self._unusual if (kind := _kind(self._after[bar])) != "plain"}
        self._changed = closing_barlines(order, self._played, written)

    def before(self, visit: int, layout: Layout) -> str:
        """The record that opens a visit; empty before an upbeat that has none."""
        bar = self._piece.bars[self._bars[visit]]
        if self._numbers == "written":
            number = written_number(self._piece.records, bar)
        else:
            number = "" if self._played[visit].uncounted else self._played[visit].label
        if sign := self._repeat_sign(visit):
            return "\t".join([f"={number}{sign}"] * len(layout))
        if not visit:
            return "\t".join([f"={number}-"] * len(layout)) if number or bar.barlines else ""
        if self._bars[visit - 1] not in self._unusual and visit - 1 not in self._changed:
            return "\t".join([f"={number}"] * len(layout))
        return f"={number}" + f"\t={number}".join(self._looks(visit - 1, layout, is_numbered=bool(number)))

    def final(self, layout: Layout) -> str:
        """The record that closes the piece."""
        visit = len(self._bars) - 1
        line = self._after[self._bars[visit]]
        if sign := self._repeat_sign(visit + 1):
            return "\t".join([f"={sign}"] * len(layout))
        if visit in self._changed or self._bars[visit] < len(self._piece.bars) - 1:
            return "=" + "\t=".join(self._looks(visit, layout, is_numbered=False))
        return line if line.startswith("==") else re.sub(r"=\d+[a-z]?", "=", line)

    def _repeat_sign(self, visit: int) -> str:
        """The look of the barline before a visit, if a repeat that stays ends or starts there."""
        if not self._order.presentation.frames:
            return ""
        return _REPEAT_SIGNS.get((bool(self._order.frame(visit - 1).times), self._order.frame(visit).opens_repeat), "")

    def _looks(self, visit: int, layout: Layout, *, is_numbered: bool) -> Sequence[str]:
        """What follows the number, in each spine, on the barline that closes a visit."""
        bar = self._bars[visit]
        tokens = (self._after[bar] or "=-").split("\t")
        wanted = self._changed.get(visit)
        usual = _look(tokens[0], wanted, is_numbered)
        if tokens.count(tokens[0]) == len(tokens):
            return [usual] * len(layout)
        cells = self._piece.records.cells(self._piece.barlines_after(bar)[0])
        looks = {spine: _look(token, wanted, is_numbered) for _, (spine, token) in cells}
        return [looks.get(spine, usual) for spine in layout]


def _record_after(piece: Piece, bar: int) -> str:
    """The record that closes a written bar; empty if there is none."""
    lines = piece.barlines_after(bar)
    return piece.records.lines[lines[0]] if lines else ""


def _kind(record: str) -> Barline:
    first = record.partition("\t")[0]
    if ":" in record:
        return "repeat"
    if not record or "-" in first:
        return "invisible"
    return "final" if is_final(first) else "plain"


@lru_cache(maxsize=1024)
def _look(token: str, wanted: Barline | None, is_numbered: bool) -> str:
    """What follows the number of one token. A final barline is `==`, unless a number stands in the way."""
    if wanted == "final" or (wanted is None and is_final(token)):
        return (_LOOKS["final"] if is_numbered else "=") + _pause(token)
    if wanted is not None:
        return _LOOKS[wanted] + _pause(token)
    return _LEAD.sub("", token, count=1) if token[0] == "=" else ""


def _pause(token: str) -> str:
    found = _PAUSE.search(token)
    return found[0] if found else ""
