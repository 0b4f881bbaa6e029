"""Take the navigation out of a direction."""

from collections.abc import Sequence

from playthrough.music.formats.mei.directions import function_of, runs
from playthrough.music.formats.mei.syntax import name_of, tag_like
from playthrough.music.formats.xml import Element, remove
from playthrough.music.words.navigation import without

_NOT_OF_A_DIR = ("func", "type", "altsym", "fontfam", "fontname", "fontsize", "fontstyle", "fontweight")


def strip_navigation(element: Element, spans: Sequence[tuple[int, int]]) -> None:
    """Take these characters out, and the whole direction if no other words remain."""
    offset, remaining = 0, ""
    for holder, slot, text in list(runs(element)):
        kept = without(text, spans, offset)
        offset, remaining = offset + len(text), remaining + kept
        if kept != text and slot == "whole":
            holder.tag, holder.text = tag_like(holder, "rend"), None
            holder.attrib.clear()
        elif kept != text:
            setattr(holder, slot, kept)
    if name_of(element) == "tempo" and any(map(element.get, ("mm", "midi.bpm", "midi.mspb"))):
        return
    if not spans or not any(map(str.isalnum, remaining)):
        remove(element)
    elif name_of(element) == "repeatMark" or function_of(element):
        element.tag = tag_like(element, "dir")
        for name in list(element.attrib):
            if name in _NOT_OF_A_DIR or name.startswith("glyph."):
                del element.attrib[name]
