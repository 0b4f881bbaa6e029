"""Take the signs of navigation out of a bar, and give it the right barline."""

from lxml import etree

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.signs import FINAL_STYLES, PLAYBACK
from playthrough.music.formats.musicxml.syntax import discard, text_element
from playthrough.music.formats.xml import Element, insert, remove
from playthrough.music.words.navigation import without


def strip_navigation(bar: Element, index: int, builder: RoadmapBuilder) -> None:
    for sound in list(bar.iter("sound")):
        if names := PLAYBACK.intersection(sound.keys()):
            for name in names:
                del sound.attrib[name]
            if not len(sound) and {"time-only", "divisions", "id"}.issuperset(sound.keys()):
                remove(sound)
    for child in list(bar.iterchildren("direction", "barline")):
        if child.tag == "barline":
            _strip_barline(child)
        else:
            _strip_direction(child, index, builder)


def _strip_direction(direction: Element, index: int, builder: RoadmapBuilder) -> None:
    wording = wording_of(direction)
    spans = builder.navigation_in(index, wording.text)
    for element, text, offset in wording.pieces:
        kept = without(text, spans, offset)
        is_whole = spans and spans[0] == (0, len(wording.text)) and element.tag == "words"
        if element.tag in ("segno", "coda") or (kept != text and not kept) or is_whole:
            discard(element)
        elif kept != text:
            element.text = kept


def _strip_barline(barline: Element) -> None:
    for name in ("segno", "coda", "divisions"):
        barline.attrib.pop(name, None)
    drawn_by_repeat = barline.find("repeat") is not None and barline.findtext("bar-style") != "light-light"
    for sign in list(barline.iterchildren("repeat", "ending", "segno", "coda", *["bar-style"] * drawn_by_repeat)):
        discard(sign)


def set_barline(bar: Element, style: str | None) -> None:
    """Give the bar this closing barline. With None, only see to it that it is no final one."""
    closing = [each for each in bar.iterchildren("barline") if each.get("location", "right") == "right"]
    drawn = [each for barline in closing for each in barline.iterchildren("bar-style")]
    for each in drawn:
        if style or each.text in FINAL_STYLES:
            each.text = style or "light-light"
    if style and not drawn:
        if not closing or closing[-1].getnext() is not None:
            closing.append(etree.Element("barline", location="right"))
            insert(bar, len(bar), closing[-1])
        insert(closing[-1], 0, text_element("bar-style", style))
