"""Tempo marks: what they say, and how one is written again."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from playthrough.music.cuts.markings import Marking, Markings, Reminder
from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.durations import Onsets, passes_of
from playthrough.music.formats.musicxml.pass_words import naming_text
from playthrough.music.formats.musicxml.survey import Survey
from playthrough.music.formats.musicxml.syntax import child_holding, copy_for_elsewhere, direction_like, text_element
from playthrough.music.formats.xml import Element
from playthrough.music.words.expression import may_bear_on_tempo
from playthrough.music.words.passes import SYMBOL

_NOTE_VALUES = ("long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th")
_QUARTERS = {name: 16 / (1 << index) for index, name in enumerate(_NOTE_VALUES)}


class Place(NamedTuple):
    """Where a tempo marking is written."""

    part: int
    holder: Element  # a direction or a sound


def tempo_holders(child: Element) -> Iterator[Element]:
    """A direction or sound, and apart from it any sound within that belongs to some passes."""
    yield child
    yield from filter(passes_of, child.iterchildren("sound"))


def tempo_of(holder: Element) -> float | None:
    """Quarter notes a minute, from the playback data of a direction or sound, or else from its metronome mark."""
    if tempo := _heard(holder):
        return tempo
    for metronome in holder.iter("metronome"):
        if (beat := _beat(metronome)) and (rate := positive(metronome.findtext("per-minute"))):
            return beat * rate
    return None


def is_heard(holder: Element) -> bool:
    return _heard(holder) is not None


def _heard(holder: Element) -> float | None:
    tempos = (positive(each.get("tempo")) for each in holder.iter("sound") if each is holder or not passes_of(each))
    return next(filter(None, tempos), None)


def _beat(metronome: Element) -> float:
    """The quarter notes in a metronome mark's unit, with its dots and the units tied to it."""
    total = added = 0.0
    for each in metronome.iter("beat-unit", "beat-unit-dot"):
        added = _QUARTERS.get((each.text or "").strip(), 0.0) if each.tag == "beat-unit" else added / 2
        total += added
    return total


def positive(text: str | None) -> float | None:
    """The first number in a text such as "c. 120", unless that is 0."""
    found = re.search(r"\d{1,6}(\.\d+)?", text) if text else None
    return (float(found[0]) or None) if found else None


def decimal(value: float) -> str:
    return repr(value).removesuffix(".0") if value >= 1 else f"{value:f}"


def tempo_markings(surveys: Sequence[Survey], onsets: Sequence[Onsets]) -> Markings[Place]:
    """Those of the whole score, in whichever part they stand."""
    places: dict[Place, int] = {}
    for part, survey in enumerate(surveys):
        for bar, child in _marked_children(survey):
            places |= {Place(part, holder): bar for holder in tempo_holders(child)}
    # Playback data overrules a printed mark, so it comes last.
    ordered = sorted(places, key=lambda place: is_heard(place.holder))
    return Markings(
        [(places[place], place) for place in ordered],
        _read,
        lambda bar, place: onsets[place.part].of_playback(bar, place.holder),
    )


def _marked_children(survey: Survey) -> Iterator[tuple[int, Element]]:
    """The directions and sounds that may bear on the tempo. They keep the file's order, since the last one holds."""
    words = [(bar, each) for bar, each in survey["words"] if may_bear_on_tempo(each.text or "")]
    sounds = [(bar, each) for bar, each in survey["sound"] if "tempo" in each.attrib]
    marked = {child_holding(element): bar for bar, element in (*words, *survey["metronome"], *sounds)}
    for measure in dict.fromkeys(child.getparent() for child in marked):
        children = () if measure is None else measure.iterchildren("direction", "sound")
        yield from ((marked[child], child) for child in children if child in marked)


def _read(place: Place) -> Marking[Place]:
    speed = tempo_of(place.holder)
    text = naming_text(place.holder) or wording_of(place.holder).text
    return Marking(place, "sign" if speed else "words", text, speed, place.part, passes_of(place.holder))


def tempo_mark(reminder: Reminder[Place]) -> Element:
    holder = reminder.model.ref.holder
    tags = ("metronome", "words") if reminder.text else ("metronome",)
    shown = [copy_for_elsewhere(each) for each in holder.iter(*tags)]
    if reminder.model.reworded:
        words = reminder.text.replace(SYMBOL, "").strip()
        shown = [text_element("words", words)] * bool(words) + [each for each in shown if each.tag != "words"]
    sound = etree.Element("sound", tempo=decimal(reminder.value or 0))
    if not shown:
        return sound
    direction = direction_like(holder, shown)
    if reminder.value:
        direction.append(sound)
    return direction
