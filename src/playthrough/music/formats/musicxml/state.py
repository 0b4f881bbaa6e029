"""The attributes in force in a part, such as key, metre, clefs and staff details, and their restating at a cut."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musicxml.survey import Found
from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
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
_WHOLE_PART = ("divisions", "staves", "part-symbol", "instruments")
_ALL_STAVES = ("key", "time", "transpose", "for-part")  # without a number, the others hold for the first staff
_STATED = (*_WHOLE_PART, *_ALL_STAVES, "clef", "staff-details", "slash", "beat-repeat")
_DRAWN = ("key", "time", "clef")
_MOST_STAVES = 100
# Each detail of a staff holds until that detail is stated again. In the order of the schema.
_DETAILS = ("staff-type", "staff-lines", "staff-tuning", "capo", "staff-size", "show-frets", "print-object")
_UNDO = {
    "key": "<key><fifths>0</fifths></key>",
    "time": "<time><senza-misura/></time>",
    "clef": "<clef><sign>G</sign><line>2</line></clef>",
    "staves": "<staves>1</staves>",
    "transpose": "<transpose><diatonic>0</diatonic><chromatic>0</chromatic></transpose>",
    "for-part": "<for-part><part-transpose><diatonic>0</diatonic><chromatic>0</chromatic></part-transpose></for-part>",
    "staff-type": "<staff-details><staff-type>regular</staff-type></staff-details>",
    "staff-lines": "<staff-details><staff-lines>5</staff-lines></staff-details>",
    "capo": "<staff-details><capo>0</capo></staff-details>",
    "staff-size": "<staff-details><staff-size>100</staff-size></staff-details>",
    "show-frets": '<staff-details show-frets="numbers"/>',
    "print-object": '<staff-details print-object="yes"/>',
    "slash": '<slash type="stop"/>',
    "beat-repeat": '<beat-repeat type="stop"/>',
}

Key = tuple[str, int]  # a tag or a detail, and a staff


class Setting:
    """A stated element, equal to any other that says the same."""

    def __init__(self, element: Element) -> None:
        self.element = element

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, Setting) and self._meaning == other._meaning)

    @cached_property
    def _meaning(self) -> object:
        element = self.element
        content = [
            (each.tag, (each.text or "").strip()) for each in element.iter(etree.Element) if each.tag != "cancel"
        ]
        telling = ("show-frets", "print-object") if element.tag == "staff-details" else ("symbol", "type")
        return content, [element.get(name) for name in telling]


def _is_courtesy(item: Element, attributes: Element) -> bool:
    """A clef, key or metre after the last note is that of the next bar written."""
    following = next(attributes.itersiblings("note", "forward", "backup"), None)
    return item.tag in _DRAWN and (following is None or following.tag == "backup") and not is_opening(attributes)


class State:
    """What is in force in one part, bar by bar."""

    def __init__(self, found: Found) -> None:
        self.log: StateLog[Key, Setting] = StateLog()
        self.staves = 1
        self.courtesy_bars: set[int] = set()
        self._keys: set[Key] = set()
        self._stating = {bar for bar, _ in found}
        for bar, attributes in found:
            opening = is_opening(attributes)
            stated = int(number_in(attributes.findtext("staves"), attributes))
            self.staves = min(max(self.staves, stated), _MOST_STAVES)
            for item in attributes.iter(*_STATED):
                is_courtesy = not opening and _is_courtesy(item, attributes)
                if is_courtesy:
                    self.courtesy_bars.add(bar)
                for key, setting in self._settings(item):
                    self._keys.add(key)
                    if is_courtesy:
                        self.log.imply(bar + 1, key, setting)
                    else:
                        self.log.record(bar, key, setting, opening=opening)

    def _settings(self, item: Element) -> list[tuple[Key, Setting]]:
        named = _details(item) if item.tag == "staff-details" else {str(item.tag): Setting(item)}
        return [((name, staff), setting) for name, setting in named.items() for staff in self._staves(item)]

    def _staves(self, item: Element) -> range:
        parent = item.getparent()
        number = (parent if parent is not None and parent.tag == "measure-style" else item).get("number", "")
        if number.isdecimal():
            return range(int(number[:3]), int(number[:3]) + 1)
        return range(1, (self.staves if item.tag in _ALL_STAVES else 1) + 1)

    def divisions(self, bar: int) -> float:
        """The divisions of a quarter note at a bar's first note."""
        stated = self.in_force(bar, "divisions")
        return 1.0 if stated is None else max(number_in(stated.text, stated, 1.0), INSTANT)

    def in_force(self, bar: int, tag: str) -> Element | None:
        setting = self.log.opening(bar).get((tag, 1))
        return setting.element if setting else None

    @cached_property
    def _defaults(self) -> dict[Key, Setting]:
        """What undoes each attribute that the part starts without."""
        unstated = self._keys - self.log.opening(0).keys()
        return {key: _undoing(key[0]) for key in sorted(unstated) if key[0] in _UNDO}

    def leave(self, bar: Element) -> None:
        for attributes in bar.findall("attributes"):
            for item in list(attributes.iterchildren(*_DRAWN)):
                if _is_courtesy(item, attributes):
                    discard(item)

    def changes_at(self, cut: Cut) -> bool:
        """Whether `enter` may find anything to do."""
        return cut.entered in self._stating or bool(self.log.at_cut(cut, self._defaults).needed)

    def enter(self, bar: Element, cut: Cut) -> None:
        """State what has changed since this bar was last in its place, and do not draw again what has not."""
        needed, redundant = self.log.at_cut(cut, self._defaults)
        for attributes in filter(is_opening, bar.findall("attributes")):
            for item in list(attributes.iterchildren(*_DRAWN)):
                if all((str(item.tag), staff) in redundant for staff in self._staves(item)):
                    discard(item)
        for element in self._restated(needed):
            add_in_order(opening_attributes(bar), element, ATTRIBUTE_ORDER)

    def _restated(self, due: Mapping[Key, Setting]) -> Iterator[Element]:
        for tag, settings in _by_tag(due).items():
            first = next(iter(settings.values()))
            alike = tag in _ALL_STAVES and list(settings.values()) == [first] * self.staves
            if alike or tag in _WHOLE_PART:
                yield _numbered(first.element, 0)
                continue
            for staff, setting in settings.items():
                yield _numbered(setting.element, staff if self.staves > 1 or staff > 1 else 0)


@cache
def _undoing(name: str) -> Setting:
    return Setting(etree.XML(_UNDO[name]))


def _details(stated: Element) -> dict[str, Setting]:
    """Each thing that a `<staff-details>` says, as an element of its own."""
    found = {}
    present = {*stated.keys(), *("staff-lines" if each.tag == "line-detail" else each.tag for each in stated)}
    for name in (each for each in _DETAILS if each in present):
        detail = etree.Element("staff-details")
        if name in stated.attrib:
            detail.set(name, stated.get(name, ""))
        tags = (name, "line-detail") if name == "staff-lines" else (name,)
        detail.extend(map(copy_for_elsewhere, stated.iterchildren(*tags)))
        if len(detail) or detail.attrib:
            found[name] = Setting(detail)
    return found


def _by_tag(due: Mapping[Key, Setting]) -> dict[str, dict[int, Setting]]:
    """The settings by tag and staff, with the details of each staff joined into one."""
    by_tag: defaultdict[str, dict[int, Setting]] = defaultdict(dict)
    for (tag, staff), setting in sorted(due.items(), key=lambda pair: pair[0]):
        if tag not in _DETAILS:
            by_tag[tag][staff] = setting
    for staff in sorted({staff for tag, staff in due if tag in _DETAILS}):
        by_tag["staff-details"][staff] = _joined([due[tag, staff] for tag in _DETAILS if (tag, staff) in due])
    return by_tag


def _joined(details: Iterable[Setting]) -> Setting:
    joined = etree.Element("staff-details")
    for detail in details:
        joined.attrib.update(detail.element.attrib)
        joined.extend(map(copy_for_elsewhere, detail.element))
    return Setting(joined)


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
