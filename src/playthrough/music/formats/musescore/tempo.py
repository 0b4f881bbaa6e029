"""Tempo marks: what they say, and how one is written again."""

import math
from copy import copy
from functools import partial
from html import escape

from lxml import etree

from playthrough.music.cuts.markings import Marking, Reminder
from playthrough.music.cuts.tempo import tempo_may_differ, tempos_at_cuts
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.edits import Edit, Edits, anew, markup_of
from playthrough.music.formats.musescore.markings import (
    PLACING,
    TEXTS,
    add_at_start,
    drop_needless,
    markings_of,
    read_text,
    staff_text,
)
from playthrough.music.formats.musescore.pass_words import naming_text
from playthrough.music.formats.musescore.structure import Found, Sheet
from playthrough.music.formats.musescore.syntax import child, text_of, unreadable, whole
from playthrough.music.formats.xml import Element
from playthrough.music.words.passes import SYMBOL

_RESUMED, _FIRST = "aTempo", "tempoPrimo"


def speeds(sheet: Sheet) -> dict[Found, float]:
    """Quarter notes a minute, for each mark that sets them. "A tempo" sets none, and "Tempo I" those of the first."""
    found: dict[Found, float] = {}
    first = None
    for each in sorted(sheet.find("Tempo"), key=lambda each: each.bar):
        reference = _reference(each.element)
        if reference == _FIRST and first:
            found[each] = first
        # The file holds quarter notes a second, to six figures.
        elif not reference and (speed := round(60 * amount(each.element, "tempo", 0), 2)):
            found[each], first = speed, first or speed
    return found


def _reference(tempo: Element) -> str:
    """The type of a mark that takes its speed from an earlier one. The speed that it stores is a dummy."""
    kind = text_of(tempo, "type")
    return kind if kind in (_RESUMED, _FIRST) and whole(child(tempo, "followText")) else ""


def amount(parent: Element, tag: str, default: float) -> float:
    text = text_of(parent, tag)
    try:
        value = float(text or default)
    except ValueError:
        value = math.nan
    if not 0 <= value < 10_000:
        raise unreadable(parent, text, f"a {tag}")
    return value


def restate_tempos(edits: Edits) -> None:
    places = edits.sheet.find("Tempo", "GradualTempoChange", *TEXTS)
    may_differ = tempo_may_differ(edits.order, [each.bar for each in places])
    if not may_differ and len(places) < 2:  # a "Tempo I" to fix needs an earlier mark
        return
    speed_of = speeds(edits.sheet)
    if may_differ:
        tempos = tempos_at_cuts(edits.order, markings_of(edits.clock, places, partial(_read, speed_of)))
        drop_needless(edits, tempos)
        for visit, tempo in tempos.items():
            for reminder in tempo.needed:
                add_at_start(edits, visit, reminder, _tempo_mark(reminder))
    if speed_of and min(each.bar for each in speed_of) not in edits.order.legs[0].bars:
        _fix_first_tempos(edits, speed_of)


def _read(speed_of: dict[Found, float], found: Found) -> Marking[Found] | None:
    if found.element.tag == "GradualTempoChange":
        return Marking(found, "line") if whole(child(found.element, "play"), 1) else None
    if found.element.tag != "Tempo":
        return read_text(found)
    meaning = {_RESUMED: "a tempo", _FIRST: "tempo primo"}.get(_reference(found.element))
    text = naming_text(found.element) or meaning or words_of(found.element)
    return Marking(found, "sign", text, speed_of.get(found), found.staff)


def _tempo_mark(reminder: Reminder[Found]) -> str:
    """Without its words, a mark shows its speed only if it did so before."""
    model, words = reminder.model, reminder.text.replace(SYMBOL, "♩")
    if not reminder.value:
        return staff_text(words)
    if model.reworded and reminder.text:
        return f"<Tempo><tempo>{reminder.value / 60:g}</tempo><text>{escape(words)}</text></Tempo>"
    if reminder.text == model.text and reminder.value == model.value:
        return anew(model.ref.element, *PLACING)
    hidden = "" if "=" in model.text else "<visible>0</visible>"
    text = f"<sym>metNoteQuarterUp</sym> = {reminder.value:g}"
    return f"<Tempo><tempo>{reminder.value / 60:g}</tempo>{hidden}<text>{text}</text></Tempo>"


def _fix_first_tempos(edits: Edits, speed_of: dict[Found, float]) -> None:
    """Give each "Tempo I" its speed outright, for a result that begins with another tempo than its source."""
    for found, speed in speed_of.items():
        if _reference(found.element):
            fixed = copy(found.element)
            etree.strip_elements(fixed, "tempo", "type", "followText")
            etree.SubElement(fixed, "tempo").text = f"{speed / 60:g}"
            edits.always(found, Edit("before", found.element, markup_of(fixed)), Edit("drop", found.element))
