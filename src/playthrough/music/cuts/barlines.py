"""The barline that closes each bar as played."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal

from playthrough.music.cuts.numbering import PlayedBar
from playthrough.music.order import PlayOrder
from playthrough.music.signs import Heading, MovementEnd

Barline = Literal["plain", "double", "final", "invisible", "repeat"]


def closing_barlines(
    order: PlayOrder, played: Sequence[PlayedBar], written: Mapping[int, Barline]
) -> dict[int, Barline]:
    """The barlines that are not as written, by visit. `written` need not list the plain ones."""
    rule, has_frames = _Rule(order), bool(order.presentation.frames)
    changed: dict[int, Barline] = {}
    for visit, (bar, following) in enumerate(pairwise([*order.bars, len(order.roadmap)])):
        if has_frames and (framed := _framed(order, visit, played[visit])):
            changed[visit] = framed
        elif bar in written or played[visit].joins_next or played[visit].ends_movement:
            drawn = written.get(bar, "plain")
            wanted = rule.barline(bar, following, drawn, played[visit])
            if wanted != drawn:
                changed[visit] = wanted
    return changed


class _Rule:
    """What becomes of a written barline. One that has nothing to do with the route stays."""

    def __init__(self, order: PlayOrder) -> None:
        marks = [each for each in order.roadmap.marks if not isinstance(each.sign, MovementEnd | Heading)]
        self._order = order
        self._at_sign = {each.at for each in marks}
        self._closed_by_sign = {each.at - 1 for each in marks if each.at > each.bar}

    def barline(self, bar: int, following: int, drawn: Barline, played: PlayedBar) -> Barline:
        runs_on = following == bar + 1
        is_on_route = not runs_on or drawn == "repeat" or bar in self._closed_by_sign
        if played.ends_movement:
            return "final" if is_on_route else drawn
        if played.joins_next and (is_on_route or following in self._at_sign):
            return "invisible"
        if drawn == "final" and (is_on_route or self._order.totals[bar] > 1):
            return "double"  # or the player would stop there
        if drawn == "repeat" or (drawn == "invisible" and not runs_on):
            return "plain"
        return drawn


def _framed(order: PlayOrder, visit: int, played: PlayedBar) -> Barline | None:
    """A repeat sign that stays is written anew, on a plain barline. A double bar leads to a section."""
    following = order.frame(visit + 1)
    if order.frame(visit).times or (following.opens_repeat and not played.ends_movement):
        return "plain"
    return "double" if following.opens_section and not played.ends_movement else None
