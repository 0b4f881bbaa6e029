"""Bar numbers and barlines in playing order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from playthrough.music.cuts.barlines import Barline, closing_barlines
from playthrough.music.cuts.numbering import PlayedBar
from playthrough.music.formats.musescore.edits import Edit, Edits, markup_of
from playthrough.music.formats.musescore.signs import REPEAT_BARLINES, restarts, uncounted_bars
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import child, text_of
from playthrough.music.formats.xml import Element

_UNCOUNTED = Edit("top", None, "<irregular>1</irregular>")
_KINDS: dict[str, Barline] = {"double": "double", "end": "final"}
_LOOKS: dict[Barline, str] = {
    "plain": "<subtype>normal</subtype>",
    "double": "<subtype>double</subtype>",
    "final": "<subtype>end</subtype>",
    "invisible": "<subtype>normal</subtype><visible>0</visible>",
}


def count_as_played(edits: Edits, played: Sequence[PlayedBar]) -> None:
    """Mark the bars that are left out of the count; MuseScore numbers the others itself."""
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
    """Give every staff the closing barlines that are not as written."""
    sheet, order = edits.sheet, edits.order
    drawn: defaultdict[int, list[Found]] = defaultdict(list)
    for each in sheet.find("BarLine"):
        drawn[each.bar].append(each)
    for visit, wanted in closing_barlines(order, played, _written(edits, drawn)).items():
        own = drawn.get(order.bars[visit], [])
        if visit + 1 == len(played) and not (own or sheet.flat):
            continue  # MuseScore 3 and later draw the final barline unasked
        closing = [each for each in own if edits.clock.side(each) == "end"]
        for staff in range(len(sheet.staves)):
            _redraw(edits, staff, visit, [each.element for each in closing if each.staff == staff], _LOOKS[wanted])


def _written(edits: Edits, drawn: Mapping[int, Sequence[Found]]) -> dict[int, Barline]:
    """The closing barlines that are drawn, as the highest staff has them. Repeat signs go with the navigation."""
    sheet, written = edits.sheet, dict[int, Barline]()
    for bar, barlines in drawn.items():
        closing = next((each.element for each in barlines if edits.clock.side(each) == "end"), None)
        if closing is not None:
            is_hidden = text_of(closing, "visible") == "0"
            written[bar] = "invisible" if is_hidden else _KINDS.get(text_of(closing, "subtype"), "plain")
    if not sheet.flat and child(sheet.bars[0][-1], "endRepeat") is None:
        written.setdefault(sheet.size - 1, "final")
    return written


def _redraw(edits: Edits, staff: int, visit: int, closing: list[Element], look: str) -> None:
    """Give one staff's closing barline another look. It keeps its span, and its place after any fermata."""
    kept = [each for each in closing if text_of(each, "subtype") not in REPEAT_BARLINES]
    if not kept:
        edits.at_end(staff, visit, f"<BarLine>{look}</BarLine>")
    for old in kept:
        if f"<subtype>{text_of(old, 'subtype')}</subtype>" != look or child(old, "visible") is not None:
            rest = (markup_of(each) for each in old.iterchildren("*") if each.tag not in ("subtype", "visible"))
            edits.once(
                staff, visit, Edit("before", old, f"<BarLine>{look}{''.join(rest)}</BarLine>"), Edit("drop", old)
            )
