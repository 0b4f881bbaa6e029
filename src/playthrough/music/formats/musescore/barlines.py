"""Bar numbers and barlines in playing order."""

from collections.abc import Sequence

from playthrough.music.cuts.numbering import PlayedBar
from playthrough.music.formats.musescore.edits import Edit, Edits, markup_of
from playthrough.music.formats.musescore.signs import REPEAT_BARLINES, restarts, uncounted_bars
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import text_of
from playthrough.music.formats.xml import Element
from playthrough.music.signs import Fine, Jump

_UNCOUNTED = Edit("top", None, "<irregular>1</irregular>")


def count_as_played(edits: Edits, played: Sequence[PlayedBar]) -> None:
    """MuseScore counts the bars itself, and needs to know only which to leave out."""
    for each in edits.sheet.find("irregular", "noOffset"):
        edits.drop(each)
    for visit, bar in enumerate(played):
        if bar.uncounted:
            edits.once(0, visit, _UNCOUNTED)


def count_as_written(edits: Edits, played: Sequence[PlayedBar]) -> None:
    for each in edits.sheet.find("noOffset"):
        edits.drop(each)
    uncounted = uncounted_bars(edits.sheet)
    firsts, number = restarts(edits.sheet), 0
    for visit, bar in enumerate(edits.order.bars):
        if bar in firsts and opens_section(edits, visit):
            number = 0
        number += bar not in uncounted
        label = played[visit].label
        if not label.startswith("X") and int(label) != number:
            edits.once(0, visit, Edit("top", None, f"<noOffset>{int(label) - number}</noOffset>"))
            number = int(label)


def opens_section(edits: Edits, visit: int) -> bool:
    bar = edits.order.bars[visit]
    return visit > 0 and bar in edits.sheet.section_breaks and edits.order.visits[bar][0] == visit


def redraw_barlines(edits: Edits, played: Sequence[PlayedBar]) -> None:
    sheet, order = edits.sheet, edits.order
    stops = {each.bar for each in order.roadmap.marks if isinstance(each.sign, Fine | Jump)}
    drawn: dict[tuple[int, int], list[Found]] = {}
    for each in edits.sheet.find("BarLine"):
        drawn.setdefault((each.staff, each.bar), []).append(each)
    barred = {bar for _, bar in drawn}
    finals = {each.bar for each in edits.sheet.find("BarLine") if text_of(each.element, "subtype") == "end"}
    for visit, (bar, place) in enumerate(zip(order.bars, played, strict=True)):
        if place.joins_next:
            look = "<subtype>normal</subtype><visible>0</visible>"
        elif place.ends_movement and (visit + 1 < len(played) or sheet.flat or bar in barred):
            # After the last bar, MuseScore 3 and later draw a final barline unless told otherwise.
            look = "<subtype>end</subtype>"
        elif bar in finals and not place.ends_movement and (bar in stops or not _runs_on_for_good(edits, visit)):
            look = "<subtype>double</subtype>"
        else:
            continue
        for staff in range(len(sheet.staves)):
            closing = [each.element for each in drawn.get((staff, bar), ()) if edits.clock.side(each) == "end"]
            _redraw(edits, staff, visit, closing, look)


def _runs_on_for_good(edits: Edits, visit: int) -> bool:
    bars = edits.order.bars
    return edits.order.visits[bars[visit]][-1] == visit and bars[visit + 1 : visit + 2] == [bars[visit] + 1]


def _redraw(edits: Edits, staff: int, visit: int, closing: list[Element], look: str) -> None:
    """The old barline keeps its span, and its place after any fermata."""
    kept = [each for each in closing if text_of(each, "subtype") not in REPEAT_BARLINES]
    if not kept:
        edits.at_end(staff, visit, f"<BarLine>{look}</BarLine>")
    for old in kept:
        if f"<subtype>{text_of(old, 'subtype')}</subtype>" != look:
            rest = (markup_of(each) for each in old.iterchildren("*") if each.tag not in ("subtype", "visible"))
            edits.once(
                staff, visit, Edit("before", old, f"<BarLine>{look}{''.join(rest)}</BarLine>"), Edit("drop", old)
            )
