"""Restate the loudness and the instrument that a bar takes for granted."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from lxml import etree

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.musicxml.state import Setting
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.survey import Survey
from playthrough.music.formats.musicxml.syntax import (
    INSTANT,
    child_holding,
    copy_for_elsewhere,
    direction_like,
    is_opening,
    placed,
)
from playthrough.music.formats.xml import Element

# An accent such as sf sets no level, and fp leaves the player at p.
_AFTER_ACCENT = {"fp": "p", "sfp": "p", "sfzp": "p", "sfpp": "pp"}
_LEVEL = re.compile(r"p+|f+|m[pf]")


class Level(NamedTuple):
    printed: str | None
    heard: str | None
    onset: float
    holder: Element

    @property
    def staff(self) -> str:
        return self.holder.findtext("staff") or "1"


class Loudness:
    """Dynamics are many, so only the bars that a cut asks about are looked into."""

    def __init__(self, part: Part, found: Survey) -> None:
        heard = {bar for bar, sound in found["sound"] if sound.get("dynamics")}
        self.marked = sorted(heard.union(bar for bar, _ in found["dynamics"]))
        self.wedges = found["wedge"]
        self.levels = cache(lambda bar: _levels(part.bars[bar]))

    def _before(self, bar: int) -> tuple[int, dict[str, Level]]:
        """The last levels, by staff, since two hands may each have one; and the bar in which they stand."""
        for index in reversed(range(bisect_left(self.marked, bar))):
            if levels := self.levels(self.marked[index]):
                last = [level for level in levels if level.onset > levels[-1].onset - INSTANT]
                return self.marked[index], {level.staff: level for level in last}
        return -1, {}

    def _has_hairpin(self, first: int, stop: int) -> bool:
        low, high = (bisect_left(self.wedges, bar, key=lambda pair: pair[0]) for bar in (first, stop))
        return any(wedge.get("type") in ("crescendo", "diminuendo") for _, wedge in self.wedges[low:high])

    def restated(self, cut: Cut) -> Iterator[Element]:
        if cut.entered is None:
            return
        since, wanted = self._before(cut.entered)
        if wanted and cut.left is not None:
            held_since, held = self._before(cut.left + 1)
            # A hairpin leaves the player at another level than the one last printed.
            drifted = self._has_hairpin(held_since + 1, cut.left + 1) and not self._has_hairpin(since, cut.entered)
            if _meaning(held) == _meaning(wanted) and not drifted:
                return
        own = {level.staff for level in self.levels(cut.entered) if level.onset < INSTANT} if wanted else set()
        if len(_meaning(wanted)) > 1 or not own:
            yield from (_mark_of(level) for staff, level in wanted.items() if staff not in own)


def _meaning(levels: Mapping[str, Level]) -> list[str | None]:
    """One level holds for the whole part, on whichever staves it stands."""
    return list(dict.fromkeys(levels[staff].printed or levels[staff].heard for staff in sorted(levels)))


def _mark_of(level: Level) -> Element:
    if not level.printed:
        return etree.Element("sound", dynamics=level.heard or "")
    dynamics = etree.Element("dynamics")
    etree.SubElement(dynamics, level.printed)
    direction = direction_like(level.holder, [dynamics])
    if level.heard:
        etree.SubElement(direction, "sound", dynamics=level.heard)
    return direction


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
