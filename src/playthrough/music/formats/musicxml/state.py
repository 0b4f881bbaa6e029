"""Restate the divisions, key, metre, clefs, transposition and staff details that a bar takes for granted."""

from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musicxml.survey import Found
from playthrough.music.formats.musicxml.syntax import (
    add_at_start,
    add_in_order,
    copy_for_elsewhere,
    discard,
    is_opening,
    number_in,
)
from playthrough.music.formats.xml import Element

ATTRIBUTE_ORDER = (
    *("footnote", "level", "divisions", "key", "time", "staves", "part-symbol", "instruments", "clef"),
    *("staff-details", "transpose", "for-part", "directive", "measure-style"),
)
_WHOLE_PART = ("divisions", "staves", "instruments")
_ALL_STAVES = ("key", "time", "transpose")  # without a number they hold for every staff, the others for the first
_STATED = (*_WHOLE_PART, *_ALL_STAVES, "clef", "staff-details", "slash", "beat-repeat")
_DRAWN = ("key", "time", "clef")
_MOST_STAVES = 100
_UNDO = {
    "key": "<key><fifths>0</fifths></key>",
    "time": "<time><senza-misura/></time>",
    "clef": "<clef><sign>G</sign><line>2</line></clef>",
    "staves": "<staves>1</staves>",
    "transpose": "<transpose><diatonic>0</diatonic><chromatic>0</chromatic></transpose>",
    "staff-details": "<staff-details><staff-lines>5</staff-lines></staff-details>",
    "slash": '<slash type="stop"/>',
    "beat-repeat": '<beat-repeat type="stop"/>',
}

Key = tuple[str, int]  # a tag and a staff


class Setting:
    """A stated element, equal to any other that says the same."""

    def __init__(self, element: Element) -> None:
        self.element = element
        content = [
            (each.tag, (each.text or "").strip()) for each in element.iter(etree.Element) if each.tag != "cancel"
        ]
        self.meaning = content, element.get("symbol"), element.get("type")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setting) and self.meaning == other.meaning


def _is_courtesy(item: Element, attributes: Element) -> bool:
    """A clef, key or metre after the last note is that of the next bar written."""
    following = next(attributes.itersiblings("note", "forward", "backup"), None)
    return item.tag in _DRAWN and (following is None or following.tag == "backup") and not is_opening(attributes)


class State:
    """What is in force in one part, bar by bar."""

    def __init__(self, found: Found) -> None:
        self.log: StateLog[Key, Setting] = StateLog()
        self.staves = 1
        for bar, attributes in found:
            opening = is_opening(attributes)
            stated = int(number_in(attributes.findtext("staves"), attributes))
            self.staves = min(max(self.staves, stated), _MOST_STAVES)
            for item in attributes.iter(*_STATED):
                early, setting = not opening and _is_courtesy(item, attributes), Setting(item)
                for key in self._keys(item):
                    self.log.record(bar + early, key, setting, opening=opening or early)

    def _keys(self, item: Element) -> list[Key]:
        tag, parent = str(item.tag), item.getparent()
        number = (parent if parent is not None and parent.tag == "measure-style" else item).get("number", "")
        if number.isdecimal():
            return [(tag, int(number[:3]))]
        return [(tag, staff + 1) for staff in range(self.staves if tag in _ALL_STAVES else 1)]

    def in_force(self, bar: int, tag: str) -> Element | None:
        setting = self.log.opening(bar).get((tag, 1))
        return setting.element if setting else None

    def leave(self, bar: Element) -> None:
        for attributes in bar.findall("attributes"):
            for item in list(attributes.iterchildren(*_DRAWN)):
                if _is_courtesy(item, attributes):
                    discard(item)

    def enter(self, bar: Element, cut: Cut) -> None:
        """State what has changed since this bar was last in its place, and do not draw again what has not."""
        held = {} if cut.left is None else self.log.before(cut.left + 1)
        wanted = self.log.opening(cut.entered or 0)
        wanted |= {key: Setting(etree.XML(_UNDO[key[0]])) for key in held.keys() - wanted.keys() if key[0] in _UNDO}
        due = {key: setting for key, setting in wanted.items() if held.get(key) != setting}
        own = [item for each in bar.iterchildren("attributes") if is_opening(each) for item in each.iter(*_STATED)]
        stated = {key for item in own for key in self._keys(item)}
        for item in own:
            if item.tag in _DRAWN and due.keys().isdisjoint(self._keys(item)):
                discard(item)
        for element in self._restated({key: setting for key, setting in due.items() if key not in stated}):
            add_in_order(opening_attributes(bar), element, ATTRIBUTE_ORDER)

    def _restated(self, due: dict[Key, Setting]) -> Iterator[Element]:
        by_tag: defaultdict[str, dict[int, Setting]] = defaultdict(dict)
        for (tag, staff), setting in sorted(due.items(), key=lambda pair: pair[0]):
            by_tag[tag][staff] = setting
        for tag, settings in by_tag.items():
            first = next(iter(settings.values()))
            alike = tag in _ALL_STAVES and list(settings.values()) == [first] * self.staves
            for staff, setting in [(0, first)] if alike or tag in _WHOLE_PART else settings.items():
                yield _numbered(setting.element, staff if self.staves > 1 or staff > 1 else 0)


def _numbered(stated: Element, staff: int) -> Element:
    element = copy_for_elsewhere(stated)
    etree.strip_elements(element, "cancel")
    for name in ("number", "after-barline"):
        element.attrib.pop(name, None)
    if element.tag in ("slash", "beat-repeat"):
        element, inner = etree.Element("measure-style"), element
        element.append(inner)
    if staff:
        element.set("number", str(staff))
    return element


def opening_attributes(bar: Element) -> Element:
    """The attributes before the bar's first note, made if there are none."""
    attributes = bar.find("attributes")
    if attributes is None or not is_opening(attributes):
        add_at_start(bar, attributes := etree.Element("attributes"))
    return attributes
