"""Breaks and frames in playing order."""

from collections.abc import Iterator

from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder


def move_breaks(edits: Edits) -> None:
    """Drop line and page breaks, and move a section break to the bar on which its section now ends."""
    for each in edits.sheet.find("LayoutBreak"):
        edits.drop(each)
    for visit, element in section_ends(edits).items():
        edits.once(0, visit, Edit("top", None, anew(element)))


def section_ends(edits: Edits) -> dict[int, Element]:
    """The section breaks, by the visit that takes each. One on a frame stays there for the first round."""
    order, breaks, found = edits.order, edits.sheet.section_breaks, dict[int, Element]()
    for following, element in breaks.items():
        entries = [visit for visit in order.visits.get(following, ()) if order.hearing_in_round(visit) == 1]
        if following == edits.sheet.size:
            entries = [len(order.bars)]
        holder = element.getparent()
        is_on_bar = holder is not None and holder.tag == "Measure"
        found |= {visit - 1: element for visit in (entries if is_on_bar else entries[1:]) if visit}
    if between := [element for following, element in breaks.items() if following < edits.sheet.size]:
        last_of_rounds = movement_ends(order) & {visits.stop - 1 for visits in order.rounds[:-1]}
        found |= dict.fromkeys(last_of_rounds, between[0])
    return found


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
