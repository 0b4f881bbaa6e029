"""Dynamics and hairpins as markings, and a level written again."""

from lxml import etree

from playthrough.music.cuts.markings import Form, Marking, Markings, Reminder
from playthrough.music.formats.musicxml.durations import Onsets, passes_of
from playthrough.music.formats.musicxml.pass_words import naming_text
from playthrough.music.formats.musicxml.survey import Survey
from playthrough.music.formats.musicxml.syntax import child_holding, direction_like
from playthrough.music.formats.musicxml.tempo import decimal, positive
from playthrough.music.formats.xml import Element


def dynamic_markings(found: Survey, onsets: Onsets) -> Markings[Element]:
    heard = [(bar, sound) for bar, sound in found["sound"] if sound.get("dynamics")]
    return Markings([*found["dynamics"], *heard, *found["wedge"], *found["words"]], _read, onsets.of)


def _read(element: Element) -> Marking[Element] | None:
    if element.tag == "wedge":
        return Marking(element, "line") if element.get("type") in ("crescendo", "diminuendo") else None
    holder = child_holding(element)
    if element.tag != "sound" and (text := naming_text(holder)):
        is_first = element is next(holder.iter("words", "dynamics"))  # the text is that of the whole direction
        form: Form = "words" if holder.find("*/dynamics") is None else "sign"
        return Marking(element, form, text, None, holder.findtext("staff") or "1") if is_first else None
    if element.tag == "words":
        return Marking(element, "words", element.text or "")
    staff = holder.findtext("staff") or "1"
    if element.tag == "sound":
        if next(holder.iter("dynamics"), None) is not None:
            return None
        return Marking(element, "sign", "", positive(element.get("dynamics")), staff, passes_of(element))
    return _sign(element, holder, staff)


def _sign(element: Element, holder: Element, staff: str) -> Marking[Element]:
    """A <dynamics>, with the loudness that its direction states for every pass."""
    signs = [sign.text or "" if sign.tag == "other-dynamics" else str(sign.tag) for sign in element.iterchildren("*")]
    heard = next((sound.get("dynamics") for sound in holder.iter("sound") if not passes_of(sound)), None)
    return Marking(element, "sign", " ".join(signs), positive(heard), staff)


def level_mark(reminder: Reminder[Element]) -> Element:
    sound = etree.Element("sound", dynamics=decimal(reminder.value or 0))
    if not reminder.text:
        return sound
    dynamics = etree.Element("dynamics")
    etree.SubElement(dynamics, reminder.text)
    direction = direction_like(child_holding(reminder.model.ref), [dynamics])
    if reminder.value:
        direction.append(sound)
    return direction
