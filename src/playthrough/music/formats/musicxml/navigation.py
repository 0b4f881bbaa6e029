"""Take the signs of navigation out of a bar."""

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.formats.musicxml.directions import wording_of
from playthrough.music.formats.musicxml.signs import PLAYBACK
from playthrough.music.formats.musicxml.syntax import discard
from playthrough.music.formats.xml import Element, remove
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
    for name in {"segno", "coda", "divisions"}.intersection(barline.keys()):
        del barline.attrib[name]
    tags = [child.tag for child in barline]
    drawn_by_repeat = "repeat" in tags and barline.findtext("bar-style") != "light-light"
    for child, tag in zip(list(barline), tags, strict=True):
        if tag in ("repeat", "ending", "segno", "coda") or (tag == "bar-style" and drawn_by_repeat):
            discard(child)
