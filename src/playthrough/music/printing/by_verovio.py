"""Engrave one piece for the page."""

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.engraver.inputs import INPUTS
from playthrough.music.engraver.process import FAILURE, convert_to_mei
from playthrough.music.formats.document import Document
from playthrough.music.formats.parts import choose_part, part_names
from playthrough.music.formats.xml import Element, parse_xml
from playthrough.music.options import Paper
from playthrough.music.printing.credits import read_credits
from playthrough.music.printing.lines import set_lines
from playthrough.music.printing.pages import END_MARGIN, SIDE_MARGIN, Sheet
from playthrough.music.printing.part import keep_part, remove_labels
from playthrough.music.printing.printed import PAPER_SIZES
from playthrough.music.printing.rests import gather_rests
from playthrough.music.printing.tidying import tidy

_SIZES = {1: 1.0, 2: 0.9}  # by the number of staves; at 1 a staff is 7.2 mm high
_ENSEMBLE_SIZE = 0.82
_STAFF_PITCH = 20  # millimetres from one staff to the next, with what stands between them
# Headings are set apart from the music, pictures could name other files, and an order of play has been followed.
_LEFT_OUT = ("pgHead", "pgHead2", "pgFoot", "pgFoot2", "graphic", "svg", "facsimile", "expansion", "back", "meiHead")


def engrave_sheet(document: Document, format_name: str, piece: int, part: str | int | None, paper: Paper) -> Sheet:
    names = part_names(document.parts(piece))
    if part is not None:
        choose_part(names, part)  # refuse it before the slow work
    mei = _as_mei(document, format_name, piece)
    credits = read_credits(mei)
    etree.strip_elements(mei, *(f"{{*}}{name}" for name in _LEFT_OUT), with_tail=False)
    name = "" if part is None else keep_part(mei, names, part)
    if part is not None or len(names) == 1:
        remove_labels(mei)
        gather_rests(mei)
    tidy(mei)
    bars = len(mei.findall(".//{*}measure"))
    if not bars:
        raise PlaythroughError(FAILURE)
    width = (PAPER_SIZES[paper][0] - 2 * SIDE_MARGIN) / _size(mei, paper)
    systems = set_lines(mei, width, is_chart=document.landmarks(piece).is_chart)
    drawn = sum(len(each.bars) for each in systems)
    if drawn < bars:
        raise PlaythroughError(f"Verovio draws only {drawn:,} of the {bars:,} bars" if drawn else FAILURE)
    return Sheet(credits._replace(title=credits.title or document.roadmaps[piece].title), name, systems)


def _as_mei(document: Document, format_name: str, piece: int) -> Element:
    kind, text_of = INPUTS[format_name]
    text = text_of(document, piece, None)
    return parse_xml((text if kind == "mei" else convert_to_mei(kind, text)).encode())


def _size(mei: Element, paper: Paper) -> float:
    staves = max(len(each.findall("{*}staff")) for each in mei.iter("{*}measure")) or 1
    return min(_SIZES.get(staves, _ENSEMBLE_SIZE), (PAPER_SIZES[paper][1] - 4 * END_MARGIN) / (staves * _STAFF_PITCH))
