"""Breaks and frames in playing order."""

from collections.abc import Iterator

from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder


def move_breaks(edits: Edits) -> None:
    """Drop line and page breaks, and move a section break to the bar on which its section now ends."""
    for each in edits.sheet.find("LayoutBreak"):
        edits.drop(each)
    for following, element in edits.sheet.section_breaks.items():
        holder = element.getparent()
        visits = [len(edits.order.bars)] if following == edits.sheet.size else edits.order.visits[following]
        if holder is not None and holder.tag == "Measure" and visits and visits[0]:
            edits.once(0, visits[0] - 1, Edit("top", None, anew(element)))


def frames_by_visit(edits: Edits) -> dict[int, list[Element]]:
    """The frames before each visit.

    A frame stands before the first hearing of the bar that followed it; titles stay first, and closing text last.
    """
    sheet, found = edits.sheet, dict[int, list[Element]]()
    for bar, frames in sheet.frames.items():
        visits = [0] if bar == 0 else [len(edits.order.bars)] if bar == sheet.size else edits.order.visits[bar]
        if visits:
            found.setdefault(visits[0], []).extend(frames)
    return found


def lost_frames(sheet: Sheet, order: PlayOrder) -> Iterator[int]:
    """The bars that are never played, and take a frame with text or a picture with them."""
    for bar, frames in sheet.frames.items():
        has_content = any(True for frame in frames for _ in frame.iter("Text", "Image"))
        if has_content and 0 < bar < sheet.size and not order.totals[bar]:
            yield bar
