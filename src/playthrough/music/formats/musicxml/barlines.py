"""Read the barline that closes a bar, and give a bar another."""

from collections.abc import Iterable

from lxml import etree

from playthrough.music.cuts.barlines import Barline
from playthrough.music.formats.musicxml.signs import FINAL_STYLES
from playthrough.music.formats.musicxml.structure import Part
from playthrough.music.formats.musicxml.syntax import discard, text_element
from playthrough.music.formats.xml import Element, insert

_STYLES: dict[Barline, str] = {"double": "light-light", "final": "light-heavy", "invisible": "none"}


def written_barlines(parts: Iterable[Part]) -> dict[int, Barline]:
    """The closing barlines that are not plain, each as the first part that draws it has it."""
    found: dict[int, Barline] = {}
    for part in parts:
        for bar, barline in part.found["barline"]:
            if bar not in found and _closes(barline) and (kind := _kind(barline)) != "plain":
                found[bar] = kind
    return found


def set_barline(bar: Element, wanted: Barline) -> None:
    closing = [each for each in bar.iterchildren("barline") if _closes(each)]
    drawn = [each for barline in closing for each in barline.iterchildren("bar-style")]
    if wanted not in _STYLES:
        for each in drawn:
            discard(each)
    elif drawn:
        for each in drawn:
            each.text = _STYLES[wanted]
    else:
        if not closing or closing[-1].getnext() is not None:
            closing.append(etree.Element("barline", location="right"))
            insert(bar, len(bar), closing[-1])
        insert(closing[-1], 0, text_element("bar-style", _STYLES[wanted]))


def _closes(barline: Element) -> bool:
    return barline.get("location", "right") == "right"


def _kind(barline: Element) -> Barline:
    style = barline.findtext("bar-style")
    if style == _STYLES["double"]:
        return "double"
    if barline.find("repeat") is not None:
        return "repeat"
    if style in FINAL_STYLES:
        return "final"
    return "invisible" if style == _STYLES["invisible"] else "plain"
