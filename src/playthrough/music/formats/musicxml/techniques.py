"""What holds in playback until it is changed: pizzicato, mutes, swing, the instrument, harp pedals and the like."""

from collections.abc import Iterator

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musicxml.durations import Onsets, passes_of
from playthrough.music.formats.musicxml.state import Setting
from playthrough.music.formats.musicxml.survey import SET_UPS, Survey
from playthrough.music.formats.musicxml.syntax import INSTANT, copy_for_elsewhere, direction_like, text_element
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

Key = tuple[str, str, str]  # an attribute or tag; for a tag, the instrument that it names, and the child that is meant

# The attributes of a <sound> that hold, with what undoes each. Tempo and dynamics have rules of their own.
_ATTRIBUTES = {
    **dict.fromkeys(("pizzicato", "damper-pedal", "soft-pedal", "sostenuto-pedal"), "no"),
    **dict.fromkeys(("pan", "elevation"), "0"),
}
_BY_CHILD = ("midi-instrument", "play")  # a change leaves as it was whatever it does not name
_UNDO = {
    ("swing", ""): "<swing><straight/></swing>",
    ("play", "mute"): "<play><mute>off</mute></play>",
    ("midi-instrument", "volume"): "<midi-instrument><volume>100</volume></midi-instrument>",
    ("midi-instrument", "pan"): "<midi-instrument><pan>0</pan></midi-instrument>",
    ("string-mute", ""): '<string-mute type="off"/>',
}


class Playback:
    """The changes within one part; the part list says how each instrument begins."""

    def __init__(self, root: Element, found: Survey, onsets: Onsets, order: PlayOrder) -> None:
        self._log: StateLog[Key, Setting] = StateLog(order, ends_with_ending=True)
        changes = [
            (bar, onsets.of(bar, element), passes_of(element), key, setting)
            for tag in ("sound", *SET_UPS)
            for bar, element in found[tag]
            for key, setting in (_sound_settings(element) if tag == "sound" else _settings(element))
        ]
        for bar, onset, passes, key, setting in sorted(changes, key=lambda change: change[:3]):
            self._log.record(bar, key, setting, opening=onset < INSTANT, passes=passes)
        self.changes = bool(changes)
        self._defaults = {key: undoing for *_, key, _ in changes if (undoing := _undoing(key))}
        if changes:
            self._defaults |= _listed_settings(root)

    def restated(self, cut: Cut) -> list[Element]:
        """The sounds and directions that bring back what the bar entered takes for granted."""
        switches, others = etree.Element("sound"), []
        for setting in self._log.at_cut(cut, self._defaults).needed.values():
            element = copy_for_elsewhere(setting.element)
            if element.tag in _ATTRIBUTES:
                switches.set(str(element.tag), element.text or "")
            elif element.tag in SET_UPS:
                others.append(direction_like(etree.Element("direction", placement="above"), [element]))
            else:
                if instrument := setting.element.get("id"):
                    element.set("id", instrument)
                others.append(etree.Element("sound"))
                others[-1].append(element)
        return [switches, *others] if switches.attrib else others


def _sound_settings(sound: Element) -> Iterator[tuple[Key, Setting]]:
    """Every child but the offset holds. An attribute is kept as an element of its name."""
    for name, value in sound.items():
        if name in _ATTRIBUTES:
            yield (name, "", ""), Setting(text_element(name, value))
    for child in sound.iterchildren("*") if len(sound) else ():
        if child.tag != "offset":
            yield from _settings(child)


def _settings(element: Element) -> Iterator[tuple[Key, Setting]]:
    tag = str(element.tag)
    instrument = "" if tag in SET_UPS else element.get("id", "")
    if tag not in _BY_CHILD:
        yield (tag, instrument, ""), Setting(element)
        return
    for child in element.iterchildren("*"):
        single = etree.Element(tag, element.attrib)
        single.append(copy_for_elsewhere(child))
        yield (tag, instrument, str(child.tag)), Setting(single)


def _undoing(key: Key) -> Setting | None:
    name, instrument, child = key
    if name in _ATTRIBUTES:
        return Setting(text_element(name, _ATTRIBUTES[name]))
    if (name, child) not in _UNDO:
        return None
    element = etree.XML(_UNDO[name, child])
    if instrument:
        element.set("id", instrument)
    return Setting(element)


def _listed_settings(root: Element) -> Iterator[tuple[Key, Setting]]:
    for listed in root.iterfind("part-list/score-part/*[@id]"):
        if listed.tag == "score-instrument":
            change = etree.Element("instrument-change", id=listed.get("id", ""))
            sounds = listed.iterchildren("instrument-sound", "solo", "ensemble", "virtual-instrument")
            change.extend(map(copy_for_elsewhere, sounds))
            listed = change
        yield from _settings(listed)
