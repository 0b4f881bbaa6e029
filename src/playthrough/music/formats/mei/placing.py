"""Where in its bar a direction stands. Beat 0 is the left barline, and the beat after the last the right one."""

from collections.abc import Sequence
from functools import cached_property

from playthrough.music.formats.mei.durations import Ruler, quarters
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import ID, number, target
from playthrough.music.formats.xml import Element
from playthrough.music.signs import Coda, Fine, Jump, Segno, Sign, ToCoda

_TOLERANCE = 1e-6


class Placer:
    """Tells to which bar a sign belongs, and where in it."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def owner(self, bar: int, element: Element, signs: Sequence[Sign], *, beside_jump: bool) -> int:
        """The bar of a sign. On a barline, a target marks the bar after it, and a stop or jump the bar before."""
        movement = self._layout.bars[bar].movement
        if all(isinstance(sign, Fine | ToCoda | Jump) for sign in signs):
            return bar - 1 if bar > movement.first and self._ends_bar_before(bar, element) else bar
        is_target = all(isinstance(sign, Segno | Coda) for sign in signs)
        may_move = is_target and not beside_jump and bar < movement.last  # beside a jump it is a part of its words
        return bar + 1 if may_move and self._on_right_barline(bar, element) else bar

    def is_late(self, bar: int, element: Element) -> bool:
        """Whether it stands in the later half of its bar."""
        if (beat := number(element.get("tstamp"))) is not None:
            return beat - 1 >= self._beats(bar) / 2
        start = target(element, "startid")
        for layer in self._layout.bars[bar].measure.iter("{*}layer"):
            names = [each.get(ID) for each in layer.iter("{*}note", "{*}chord", "{*}rest")]
            if start in names:
                return names.index(start) >= len(names) / 2
        return False

    def barline_fermatas(self) -> set[int]:
        """The bars with a fermata over the barline that closes them."""
        found = set()
        for bar, written in enumerate(self._layout.bars):
            for fermata in written.measure.iterchildren("{*}fermata"):
                if self._on_right_barline(bar, fermata):
                    found.add(bar)
                elif bar and _on_left_barline(fermata):
                    found.add(bar - 1)
        return found

    def _ends_bar_before(self, bar: int, element: Element) -> bool:
        """Some files give beat 0 to whatever has no beat, so a bar that closes a section keeps its sign."""
        closes_section = self._layout.bars[bar].measure.get("right", "single") != "single"
        is_last = bar == self._layout.bars[bar].movement.last
        follows_section = self._layout.bars[bar - 1].measure.get("right", "single") != "single"
        return _on_left_barline(element) and not is_last and (follows_section or not closes_section)

    def _on_right_barline(self, bar: int, element: Element) -> bool:
        beat = number(element.get("tstamp"))
        return beat is not None and beat > 1 and beat - 1 >= self._beats(bar) - _TOLERANCE

    def _beats(self, bar: int) -> float:
        metre, measure = self._metres[bar], self._layout.bars[bar].measure
        if measure.get("metcon") == "false":
            return Ruler(self._layout, measure, metre).length * (metre[1] / 4 if metre else 1)
        return metre[0] if metre else quarters(metre)

    @cached_property
    def _metres(self) -> Sequence[tuple[int, int] | None]:
        from playthrough.music.formats.mei.state import State

        return State(self._layout).metres


def _on_left_barline(element: Element) -> bool:
    return number(element.get("tstamp")) == 0 and not element.get("startid")
