"""Restate the loudness and the instrument that a bar takes for granted."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lxml import etree

from playthrough.music.formats.cuts import Cut, StateLog
from playthrough.music.formats.musicxml.bars import (
    INSTANT,
    child_holding,
    copy_for_elsewhere,
    direction_like,
    is_opening,
    placed,
)
from playthrough.music.formats.musicxml.parts import Part
from playthrough.music.formats.musicxml.state import Setting
from playthrough.music.formats.musicxml.survey import Survey
from playthrough.music.formats.xml import Element

# An accent such as sf sets no level, and fp leaves the player at p.
_AFTER_ACCENT = {"fp": "p", "sfp": "p", "sfzp": "p", "sfpp": "pp"}
_LEVEL = re.compile(r"p+|f+|m[pf]")


class Level(NamedTuple):
    printed: str | None
    heard: str | None
    onset: float
    holder: Element


class Loudness:
    """Dynamics are many, so only the bars that a cut asks about are looked into."""

    def __init__(self, part: Part, found: Survey) -> None:
        heard = {bar for bar, sound in found["sound"] if sound.get("dynamics")}
        self.marked = sorted(heard.union(bar for bar, _ in found["dynamics"]))
        self.levels = cache(lambda bar: _levels(part.bars[bar]))

    def _before(self, bar: int) -> Level | None:
        earlier = (self.levels(self.marked[index]) for index in reversed(range(bisect_left(self.marked, bar))))
        return next((levels[-1] for levels in earlier if levels), None)

    def restated(self, cut: Cut) -> Iterator[Element]:
        if cut.entered is None or (wanted := self._before(cut.entered)) is None:
            return
        held = None if cut.left is None else self._before(cut.left + 1)
        if held and (held.printed, held.printed or held.heard) == (wanted.printed, wanted.printed or wanted.heard):
            return
        if any(level.onset < INSTANT for level in self.levels(cut.entered)):
            return
        sounds = [etree.Element("sound", dynamics=wanted.heard)] if wanted.heard else []
        if not wanted.printed:
            yield from sounds
            return
        dynamics = etree.Element("dynamics")
        etree.SubElement(dynamics, wanted.printed)
        direction = direction_like(wanted.holder, [dynamics])
        direction.extend(sounds)
        yield direction


def _levels(bar: Element) -> list[Level]:
    holders = {child_holding(sign) for sign in bar.iter("dynamics", "sound")}
    levels = [_level(child, onset) for child, onset, _ in placed(bar) if child in holders]
    return sorted(filter(None, levels), key=lambda level: level.onset)


def _level(child: Element, onset: float) -> Level | None:
    signs = [str(sign.tag) for dynamics in child.iter("dynamics") for sign in dynamics]
    heard = next((sound.get("dynamics") for sound in child.iter("sound") if sound.get("time-only") is None), None)
    for sign in reversed(signs):
        if _LEVEL.fullmatch(sign):
            return Level(sign, heard, onset, child)
        if sign in _AFTER_ACCENT:
            return Level(_AFTER_ACCENT[sign], None, onset, child)
    return Level(None, heard, onset, child) if heard and not signs else None


class Instruments:
    """Changes of sound within a part; the part list says how each instrument begins."""

    def __init__(self, root: Element, found: Survey) -> None:
        self.root = root
        self.log: StateLog[tuple[str, str], Setting] = StateLog()
        for bar, sound in found["sound"]:
            for change in sound.iterchildren("instrument-change", "midi-instrument") if len(sound) else ():
                parent = sound.getparent()
                child = parent if parent is not None and parent.tag == "direction" else sound
                self.log.record(
                    bar, (str(change.tag), change.get("id", "")), Setting(change), opening=is_opening(child)
                )

    def restated(self, cut: Cut) -> Iterator[Element]:
        if cut.left is not None and not self.log.before(max(cut.left + 1, cut.entered or 0)):
            return
        for setting in self.log.to_restate(cut, dict(self._first_settings())).values():
            sound = etree.Element("sound")
            sound.append(copy_for_elsewhere(setting.element))
            yield sound

    def _first_settings(self) -> Iterator[tuple[tuple[str, str], Setting]]:
        for listed in self.root.iterfind("part-list/score-part/*[@id]"):
            if listed.tag == "score-instrument":
                change = etree.Element("instrument-change", id=listed.get("id", ""))
                sounds = listed.iterchildren("instrument-sound", "solo", "ensemble", "virtual-instrument")
                change.extend(map(copy_for_elsewhere, sounds))
                listed = change
            yield (str(listed.tag), listed.get("id", "")), Setting(listed)
