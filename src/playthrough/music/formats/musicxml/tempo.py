"""Tempo marks: what they say, and how one is restated."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.survey import Survey
from playthrough.music.formats.musicxml.syntax import child_holding, copy_for_elsewhere, direction_like, is_opening
from playthrough.music.formats.xml import Element
from playthrough.music.words.navigation import read_words

_NOTE_VALUES = ("long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th")
_QUARTERS = {name: 16 / (1 << index) for index, name in enumerate(_NOTE_VALUES)}
# Words that describe a change, and would mislead where its outcome is restated.
_CHANGE = r"(?i)\b(rit|rall|accel|string|allarg|smorz|calando|morendo|a tempo|tempo (i|1|primo)|pi[uù]|meno)"


def tempo_of(child: Element) -> float | None:
    """Quarter notes a minute, from the playback data of a direction or sound, or else from its metronome mark."""
    for sound in child.iter("sound"):
        if tempo := _positive(sound.get("tempo")):
            return tempo
    for metronome in child.iter("metronome"):
        beat, rate = _QUARTERS.get(metronome.findtext("beat-unit") or ""), _positive(metronome.findtext("per-minute"))
        if beat and rate:
            return rate * beat * (2 - 1 / (1 << len(metronome.findall("beat-unit-dot"))))
    return None


def _positive(text: str | None) -> float | None:
    found = re.search(r"\d{1,6}(\.\d+)?", text) if text else None
    return float(found[0]) or None if found else None


class Tempos:
    """The tempo of the whole score, in whichever part it is marked."""

    def __init__(self, surveys: Sequence[Survey]) -> None:
        self.log: StateLog[str, float] = StateLog()
        self.marks: StateLog[str, list[tuple[int, Element]]] = StateLog()
        found: dict[tuple[int, bool], dict[int, Element]] = {}
        for part, survey in enumerate(surveys):
            sounds = [(bar, sound) for bar, sound in survey["sound"] if "tempo" in sound.attrib]
            for bar, element in (*survey["metronome"], *sounds):
                if tempo_of(child := child_holding(element)) and element.get("time-only") is None:
                    found.setdefault((bar, not is_opening(child)), {})[part] = child
        for (bar, later), children in sorted(found.items(), key=lambda pair: pair[0]):
            heard = [child for child in children.values() if is_heard(child)] or list(children.values())
            self.log.record(bar, "tempo", tempo_of(heard[-1]) or 0.0, opening=not later)
            self.marks.record(bar, "tempo", list(children.items()), opening=not later)

    def restated(self, cut: Cut) -> Iterator[tuple[int, Element]]:
        """For each part that marked the tempo which the bar entered expects, that mark again."""
        if cut.entered is not None and (due := self.log.to_restate(cut)):
            for part, child in self.marks.before(cut.entered)["tempo"]:
                yield part, _mark_like(child, due["tempo"])


def is_heard(child: Element) -> bool:
    return any(sound.get("tempo") for sound in child.iter("sound"))


def _mark_like(child: Element, tempo: float) -> Element:
    sound = etree.Element("sound", tempo=f"{tempo:f}".rstrip("0").rstrip("."))
    for stated in child.iter("sound"):
        if _positive(stated.get("tempo")) == tempo:
            sound.set("tempo", stated.get("tempo", ""))
    text = wording_of(child).text
    with_words = not re.search(_CHANGE, text) and not read_words(text).spans
    shown = [copy_for_elsewhere(each) for each in child.iter("metronome", *["words"] * with_words)]
    if not shown:
        return sound
    direction = direction_like(child, shown)
    direction.append(sound)
    return direction
