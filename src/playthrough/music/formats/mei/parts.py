"""Which staves make a part, and its name and instrument."""

from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import n_of, name_of, number
from playthrough.music.formats.parts import Part
from playthrough.music.formats.xml import Element


class Ensemble(NamedTuple):
    """The parts of a piece, and the staves that belong to each."""

    parts: Sequence[Part]
    part_of: dict[str, int]  # the part of each staff, by its number


def read_ensemble(layout: Layout) -> Ensemble:
    players: dict[Element, int] = {}  # each a staff, a staff's definition, or a group of them
    index: dict[str, int] = {}
    definitions = (each for movement in layout.movements for item in movement.head for each in item.iter("{*}staffDef"))
    staves = (each for bar in layout.bars for each in bar.measure.iter("{*}staff"))
    for staff in (*definitions, *staves):
        if (name := n_of(staff)) not in index:
            index[name] = players.setdefault(_player(staff), len(players))
    return Ensemble(list(map(_described, players)) or [Part()], index)


def _player(staff: Element) -> Element:
    """Staves without names of their own are one instrument, if their group is braced or has the name."""
    group = staff.getparent()
    if group is None or name_of(group) != "staffGrp" or any(map(_label, group.iterchildren("{*}staffDef"))):
        return staff
    is_braced = group.get("symbol") == "brace" or group.find("{*}grpSym[@symbol='brace']") is not None
    return group if is_braced or _label(group) else staff


def _label(element: Element) -> str:
    label = element.find("{*}label")
    return (element.get("label", "") if label is None else " ".join(map(str, label.itertext()))).strip()


def _described(player: Element) -> Part:
    instrument = next(player.iter("{*}instrDef"), None)
    if instrument is None:
        return Part(_label(player))
    kind, program = instrument.get("midi.instrname", "").replace("_", " "), number(instrument.get("midi.instrnum"))
    drums = any(each.get("clef.shape", each.get("shape")) == "perc" for each in player.iter("*"))
    return Part(_label(player) or kind, kind, None if program is None else int(program), drums)
