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
    marks = [each for each in order.roadmap.marks if not isinstance(each.sign, MovementEnd | Heading)]
    at_sign = {each.at for each in marks}
    closed_by_sign = {each.at - 1 for each in marks if each.at > each.bar}
    is_framed = bool(order.presentation.frames)
    changed: dict[int, Barline] = {}
    for visit, (bar, following) in enumerate(pairwise([*order.bars, len(order.roadmap)])):
        if not (bar in written or played[visit].joins_next or played[visit].ends_movement or is_framed):
            continue
        drawn, runs_on = written.get(bar, "plain"), following == bar + 1
        is_on_route = not runs_on or drawn == "repeat" or bar in closed_by_sign
        if is_framed and (framed := _framed(order, visit, played[visit])):
            changed[visit] = framed
            continue
        if played[visit].ends_movement:
            wanted: Barline = "final" if is_on_route else drawn
        elif played[visit].joins_next and (is_on_route or following in at_sign):
            wanted = "invisible"
        elif drawn == "final" and (is_on_route or order.totals[bar] > 1):
            wanted = "double"  # or the player would stop there
        elif drawn == "repeat" or (drawn == "invisible" and not runs_on):
            wanted = "plain"
        else:
            continue
        if wanted != drawn:
            changed[visit] = wanted
    return changed


def _framed(order: PlayOrder, visit: int, played: PlayedBar) -> Barline | None:
    """A repeat sign that stays is written anew, on a plain barline. A double bar leads to a section."""
    following = order.frame(visit + 1)
    if order.frame(visit).times or (following.opens_repeat and not played.ends_movement):
        return "plain"
    return "double" if following.opens_section and not played.ends_movement else None
