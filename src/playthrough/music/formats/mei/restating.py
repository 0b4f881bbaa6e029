"""Say again, after a cut, what the bar entered takes for granted."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from playthrough.music.cuts.cut import Cut
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.markings import restate_markings
from playthrough.music.formats.mei.state import BPM, Key, Value
from playthrough.music.formats.mei.structure import Box
from playthrough.music.formats.mei.syntax import make, name_of, played
from playthrough.music.formats.xml import Element

# The order in which the schema wants them in a <staffDef>.
_ORDER = ("label", "labelAbbr", "clef", "keySig", "meterSig", "instrDef")


class Restatement(NamedTuple):
    """The definition that a bar needs after a cut."""

    definition: Element | None = None
    is_unchanged: bool = False  # even the definitions written before the bar would change nothing


def restate(edits: Edits) -> dict[int, Restatement]:
    """By visit, the `<scoreDef>` to put before a bar. Tempo marks, dynamics and the like go into the bar itself."""
    found = {}
    with_speed = restate_markings(edits) if edits.cuts else set()
    for visit, left, entered in edits.cuts:
        if entered is None:
            continue
        movement = edits.layout.bars[entered].movement
        log = edits.state.logs[movement]
        if left is None or edits.layout.bars[left].movement is not movement:
            left = movement.first - 1  # the movement's opening definitions are written again
        needed = dict(log.at_cut(Cut(visit, left, entered), edits.state.defaults).needed)
        if visit in with_speed:
            needed.pop(BPM, None)
        opening = log.opening(entered)
        is_unchanged = edits.order.hearings[visit] > 1 and opening == log.before(left + 1)
        staves = {staff for staff, _ in opening if staff}
        found[visit] = Restatement(_definition(movement, needed, staves), is_unchanged)
    return found


def _element(like: Element, value: Value) -> Element:
    element = make(like, value.name, dict(value.attributes))
    element.text = value.text or None
    element.extend(_element(like, child) for child in value.children)
    return element


def _definition(movement: Box, wanted: Mapping[Key, Value], staves: set[str]) -> Element | None:
    if not wanted:
        return None
    definition = make(movement.element, "scoreDef")
    own: defaultdict[str, dict[str, Value]] = defaultdict(dict)
    for (staff, name), value in wanted.items():
        is_common = name in ("keySig", "meterSig") and all(wanted.get((each, name)) == value for each in staves)
        own["" if is_common else staff][name] = value
    _state(definition, own.pop("", {}))
    if own:
        group = _staff_group(movement)
        listed = {each.get("n") for each in group.iter("{*}staffDef")}
        group.extend(make(group, "staffDef", {"n": staff}) for staff in own if staff not in listed)
        for each in group.iter("{*}staffDef"):
            _state(each, own.get(each.get("n", ""), {}))
        definition.append(group)
    return definition


def _state(definition: Element, values: Mapping[str, Value]) -> None:
    definition.attrib.update({name: value.text for name, value in values.items() if not value.name})
    definition.extend(_element(definition, values[name]) for name in _ORDER if name in values)


def _staff_group(movement: Box) -> Element:
    """The movement's staves and their brackets, bare: a group that left some out would say that they are gone."""

    def bare(written: Element) -> Element:
        kept = ("n",) if name_of(written) == "staffDef" else ("symbol", "bar.thru")
        copy = make(written, name_of(written), {key: text for key in kept if (text := written.get(key))})
        copy.extend(map(bare, played(written, frozenset({"staffGrp", "staffDef"}))))
        return copy

    groups = (group for item in movement.head for group in item.iter("{*}staffGrp"))
    return next(map(bare, groups), make(movement.element, "staffGrp"))
