"""Reduce an MEI score to the part of one player."""

from collections.abc import Sequence

from lxml import etree

from playthrough.music.formats.mei.durations import Ruler
from playthrough.music.formats.mei.parts import read_ensemble
from playthrough.music.formats.mei.structure import Layout, piece_roots
from playthrough.music.formats.mei.syntax import ID, n_of, name_of, target
from playthrough.music.formats.mei.timing import bar_times
from playthrough.music.formats.parts import choose_part, part_names
from playthrough.music.formats.xml import Element, remove
from playthrough.music.words.expression import tempo_kind
from playthrough.music.words.open_repeats import is_for_a_repeat

_Notes = dict[str | None, tuple[Element, str]]  # what stands in the staves of a bar by id, each with its staff
_FOR_ALL = ("tempo", "reh", "repeatMark")


def keep_part(mei: Element, names: Sequence[str], wanted: str | int) -> str:
    """Take out all other parts, and return this one's name. `names` are those that the source gives."""
    layout = Layout(next(piece_roots(mei)))
    parts, part_of = read_ensemble(layout)
    if len(parts) != len(names):  # the engraver groups the staves in another way
        names = part_names(parts)
    chosen = choose_part(names, wanted)
    staves = [staff for staff, part in part_of.items() if part == chosen]
    for bar, time in zip(layout.bars, bar_times(layout), strict=True):
        ruler, unit = Ruler(layout, bar.measure, time.metre), time.metre[1] if time.metre else 4
        _keep_marks(bar.measure, staves, ruler, unit)
    for element in mei.findall(".//{*}staff") + mei.findall(".//{*}staffDef"):
        if n_of(element) not in staves:
            remove(element)
    _remove_empty_groups(mei)
    return names[chosen]


def _keep_marks(measure: Element, staves: Sequence[str], ruler: Ruler, unit: int) -> None:
    """Keep the part's own marks, and bring those that are for all players to its top staff."""
    notes = {each.get(ID): (each, n_of(staff)) for staff in measure.iter("{*}staff") for each in staff.iter("{*}*")}
    own, foreign = [], []
    for mark in measure.iterchildren("{*}*"):
        named = _staves_of(mark, notes)
        if shared := [each for each in named if each in staves]:
            mark.set("staff", " ".join(shared))
            own.append(mark)
        elif named:
            foreign.append(mark)
    said = set(map(_words, own))
    for mark in foreign:
        if _is_for_all(mark) and _words(mark) not in said:
            said.add(_words(mark))
            _anchor_to_beat(mark, notes, ruler, unit)
            mark.attrib.update({"staff": staves[0], "place": "above"})
        else:
            remove(mark)


def _staves_of(mark: Element, notes: _Notes) -> list[str]:
    """The staves that a mark names, or else that of its first note. Empty for what is no mark."""
    if name_of(mark) == "staff":
        return []
    first = target(mark, "startid") or "".join(mark.get("plist", "").split()[:1]).lstrip("#")
    return mark.get("staff", "").split() or ([notes[first][1]] if first in notes else [])


def _anchor_to_beat(mark: Element, notes: _Notes, ruler: Ruler, unit: int) -> None:
    """Free a mark from the notes of another part, which will be gone."""
    if (start := target(mark, "startid")) and start in notes:
        mark.set("tstamp", f"{1 + ruler.offset_of(notes[start][0]) * unit / 4:g}")
    for name in ("startid", "endid", "layer"):
        mark.attrib.pop(name, None)


def _words(mark: Element) -> str:
    return " ".join("".join(map(str, mark.itertext())).split())


def _is_for_all(mark: Element) -> bool:
    if name_of(mark) == "dir":
        return tempo_kind(_words(mark)) is not None or is_for_a_repeat(_words(mark))
    return name_of(mark) in _FOR_ALL


def _remove_empty_groups(mei: Element) -> None:
    for group in reversed(mei.findall(".//{*}staffGrp")):
        if group.find(".//{*}staffDef") is None:
            remove(group)


def remove_labels(mei: Element) -> None:
    """Beside a lone part, its name would only take room."""
    for definition in mei.iter("{*}staffGrp", "{*}staffDef"):
        etree.strip_elements(definition, "{*}label", "{*}labelAbbr", with_tail=False)
        for name in ("label", "label.abbr"):
            definition.attrib.pop(name, None)
