"""Rehearsal marks, lines and the signs of repeats that stay: read from the source, and written on a bar."""

from collections.abc import Mapping

from lxml import etree

from playthrough.music.cuts.stand import Landmarks
from playthrough.music.formats.musicxml.structure import Parts
from playthrough.music.formats.musicxml.syntax import add_at_start, add_in_order, discard, text_element
from playthrough.music.formats.xml import Element, insert
from playthrough.music.order import Frame

_BARLINE_ORDER = ("bar-style", "footnote", "level", "wavy-line", "segno", "coda", "fermata", "ending", "repeat")


def read_landmarks(score: Parts) -> Landmarks:
    marks = [(bar, text) for part in score.parts for bar, each in part.found["rehearsal"] if (text := _text(each))]
    prints = score.parts[0].found["print"]
    starts = {bar for bar, each in prints if "yes" in (each.get("new-system"), each.get("new-page"))}
    return Landmarks(marks, starts, len(score.parts) == 1 and bool(score.parts[0].found["harmony"]))


def _text(element: Element) -> str:
    return (element.text or "").strip()


def write_frame(bar: Element, frame: Frame, *, is_top: bool) -> None:
    """All of a frame but its new line. The count of a repeat is printed on the top part alone."""
    _rename(bar, dict(frame.rehearsal_names))
    ending = {"number": ",".join(map(str, frame.ending))}
    if frame.opens_ending:
        _add(bar, "left", etree.Element("ending", ending, type="start")).text = frame.ending_label
    if frame.opens_repeat:
        _add(bar, "left", text_element("bar-style", "heavy-light"))
        _add(bar, "left", etree.Element("repeat", direction="forward"))
    if frame.closes_ending:
        _add(bar, "right", etree.Element("ending", ending, type="stop" if frame.times else "discontinue"))
    if frame.times:
        _add(bar, "right", text_element("bar-style", "light-heavy"))
        repeat = _add(bar, "right", etree.Element("repeat", direction="backward"))
        if frame.count_label:
            repeat.set("times", str(frame.times))
    if frame.count_label and is_top:
        direction = etree.Element("direction", placement="above")
        etree.SubElement(direction, "direction-type").append(text_element("words", frame.count_label))
        add_at_start(bar, direction)


def _rename(bar: Element, names: Mapping[str, str]) -> None:
    for mark in bar.iter("rehearsal") if names else ():
        mark.text = names.get(_text(mark), mark.text)


def _add(bar: Element, side: str, sign: Element) -> Element:
    """Put a sign on a barline, in the place of any other of its kind."""
    for other in bar.findall(f"barline/{sign.tag!s}"):
        if (parent := other.getparent()) is not None and parent.get("location", "right") == side:
            discard(other)
    barline = next((each for each in bar.iterchildren("barline") if each.get("location", "right") == side), None)
    if barline is None:
        barline = etree.Element("barline", location=side)
        insert(bar, len(bar) if side == "right" else len(bar.findall("print")), barline)
    return add_in_order(barline, sign, _BARLINE_ORDER)
