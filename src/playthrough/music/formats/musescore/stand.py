"""Rehearsal marks, lines and the signs of repeats that stay: read from the source, and written on a bar."""

from copy import deepcopy

from lxml import etree

from playthrough.music.cuts.stand import Landmarks
from playthrough.music.formats.musescore.breaks import section_ends
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.edits import Edit, Edits, markup_of
from playthrough.music.formats.musescore.parts import read_instruments
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import spelt, text_of
from playthrough.music.order import Frame

_FIRST_NEW_ID = 1_000_000_000  # in version 2, above any that a file or its copies have
_NEW_LINE = Edit("top", None, "<LayoutBreak><subtype>line</subtype></LayoutBreak>")


def read_landmarks(sheet: Sheet) -> Landmarks:
    marks = [(each.bar, text) for each in sheet.find("RehearsalMark") if (text := words_of(each.element).strip())]
    starts = {each.bar + 1 for each in sheet.find("LayoutBreak") if text_of(each.element, "subtype") != "nobreak"}
    return Landmarks(marks, starts, bool(sheet.find("Harmony")) and len(read_instruments(sheet)) == 1)


def write_frames(edits: Edits) -> None:
    """MuseScore keeps repeats, endings and breaks on the top staff alone."""
    order, opened, ends = edits.order, 0, section_ends(edits)
    for visit, frame in sorted(order.presentation.frames.items()):
        bar = order.bars[visit]
        follows_break = visit - 1 in ends or (bar in edits.sheet.section_breaks and order.hearings[visit] == 1)
        if frame.opens_line and not follows_break:
            edits.once(0, visit - 1, _NEW_LINE)
        if frame.opens_repeat:
            edits.once(0, visit, Edit("top", None, "<startRepeat/>"))
        if frame.times:
            edits.once(0, visit, Edit("top", None, f"<endRepeat>{frame.times}</endRepeat>"))
        if frame.count_label:
            edits.once(0, visit, Edit("first", None, f"<StaffText><text>{frame.count_label}</text></StaffText>"))
        opened = visit if frame.opens_ending else opened
        if frame.closes_ending:
            _add_volta(edits, opened, visit, frame)
    _rename_marks(edits)


def _add_volta(edits: Edits, first: int, last: int, frame: Frame) -> None:
    hook = "<endHookType>1</endHookType>" if frame.times else ""
    passes = f"<endings>{', '.join(map(str, frame.ending))}</endings>"
    if edits.sheet.flat:
        number = _FIRST_NEW_ID + first
        text = f"<beginText><text>{frame.ending_label}</text></beginText>"
        start = f'<Volta id="{number}">{"<endHook>1</endHook>" * bool(hook)}{text}{passes}</Volta>'
        end = f'<endSpanner id="{number}"/>'
    else:
        bars, length = last - first, spelt(edits.sheet.length(edits.order.bars[last]))
        look = f"<Volta>{hook}<beginText>{frame.ending_label}</beginText>{passes}</Volta>"
        onwards = f"<location><measures>{bars}</measures><fractions>{length}</fractions></location>"
        back = f"<location><measures>{-bars}</measures><fractions>-{length}</fractions></location>"
        start = f'<Spanner type="Volta">{look}<next>{onwards}</next></Spanner>'
        end = f'<Spanner type="Volta"><prev>{back}</prev></Spanner>'
    edits.once(0, first, Edit("first", None, start))
    edits.at_end(0, last, end)


def _rename_marks(edits: Edits) -> None:
    for found in edits.sheet.find("RehearsalMark"):
        written = words_of(found.element).strip()
        for visit in edits.order.visits.get(found.bar, ()):
            if name := dict(edits.order.frame(visit).rehearsal_names).get(written):
                mark = deepcopy(found.element)
                etree.strip_elements(mark, "text")
                etree.SubElement(mark, "text").text = name
                edits.once(
                    found.staff, visit, Edit("before", found.element, markup_of(mark)), Edit("drop", found.element)
                )
