"""Write one sheet as it is played."""

from collections.abc import Iterator, Sequence
from html import escape

from playthrough.music.builder.builder import RoadmapBuilder
from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.numbering import PlayedBar
from playthrough.music.formats.musescore.anchors import spanners_over_barlines
from playthrough.music.formats.musescore.bar_repeats import write_out_bar_repeats
from playthrough.music.formats.musescore.barlines import count_as_played, count_as_written, redraw_barlines
from playthrough.music.formats.musescore.breaks import frames_by_visit, move_breaks
from playthrough.music.formats.musescore.edits import Edits, bytes_of
from playthrough.music.formats.musescore.extenders import shorten_extenders
from playthrough.music.formats.musescore.ids import Ids
from playthrough.music.formats.musescore.lyrics import Verses
from playthrough.music.formats.musescore.navigation import remove_signs
from playthrough.music.formats.musescore.pass_words import reword_passes
from playthrough.music.formats.musescore.restating import restate
from playthrough.music.formats.musescore.signs import Signs
from playthrough.music.formats.musescore.spanners import mend_spanners
from playthrough.music.formats.musescore.stand import write_frames
from playthrough.music.formats.musescore.ties import mend_ties
from playthrough.music.formats.xml import Element
from playthrough.music.options import Style

_INDENT = b"\n      "


def opening_tag(element: Element) -> bytes:
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items() if "{" not in name)
    return f"<{element.tag!s}{attributes}>".encode()


def played_staves(
    edits: Edits, signs: Signs, builder: RoadmapBuilder, played: Sequence[PlayedBar], style: Style, ids: Ids
) -> Iterator[list[bytes]]:
    """The markup of each staff, in pieces."""
    route_cuts = cuts(edits.order)
    remove_signs(edits, signs, builder)
    reword_passes(edits)
    move_breaks(edits)
    (count_as_played if style.numbers == "played" else count_as_written)(edits, played)
    if route_cuts:
        restate(edits, route_cuts)
        write_out_bar_repeats(edits)
        shorten_extenders(edits, route_cuts)
    spanners = spanners_over_barlines(edits.sheet, lambda first, last: edits.order.edges_between(first, last) > 0)
    mend_spanners(edits, ids, [each for each in spanners if each.kind != "Tie"])
    mend_ties(edits, ids, [each for each in spanners if each.kind == "Tie"])
    verses = Verses(edits) if style.verses == "own" else None
    write_frames(edits)
    redraw_barlines(edits, played)
    return (_staff(edits, staff, played, ids, verses) for staff in range(len(signs.sheet.staves)))


def _staff(edits: Edits, staff: int, played: Sequence[PlayedBar], ids: Ids, verses: Verses | None) -> list[bytes]:
    sheet = edits.sheet
    bars = edits.bars(staff)
    if verses:
        verses.choose(staff, bars)
    if sheet.flat:
        bars = ids.renumbered(sheet, bars, [each.label for each in played])
    elif sheet.version >= 4:
        bars = [ids.renamed(markup, visit) for visit, markup in enumerate(bars)]
    bars.append(b"</Staff>")
    for visit, frames in frames_by_visit(edits).items() if staff == 0 else ():
        bars[visit] = _INDENT.join([*map(bytes_of, frames), bars[visit]])
    pieces = [opening_tag(sheet.staves[staff])]
    for markup in bars:
        pieces += _INDENT, markup
    return pieces
