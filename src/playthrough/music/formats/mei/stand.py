"""Rehearsal marks, lines and the signs of repeats that stay: read from the source, and written around a bar."""

from functools import partial

from playthrough.music.cuts.stand import Landmarks
from playthrough.music.formats.mei.directions import printed_text
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.parts import read_ensemble
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import make, n_of, name_of
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder


def read_landmarks(layout: Layout) -> Landmarks:
    marks = [(bar, text) for bar, each in layout.inside["words"] if name_of(each) == "reh" and (text := _text(each))]
    starts, bar = set(), 0
    measures = {each.measure: index for index, each in enumerate(layout.bars)}
    for element in layout.root.iter("{*}measure", "{*}sb", "{*}pb"):
        if name_of(element) != "measure":
            starts.add(bar)
        elif element in measures:
            bar = measures[element] + 1
    has_chords = any(name_of(each) == "harm" for _, each in layout.inside["spanners"])
    return Landmarks(marks, starts, has_chords and len(read_ensemble(layout).parts) == 1)


def _text(mark: Element) -> str:
    return printed_text(mark).strip()


def write_words(edits: Edits) -> None:
    """New names of rehearsal marks, and the counts of repeats."""
    for visit, frame in edits.order.presentation.frames.items():
        measure, names = edits.layout.bars[edits.order.bars[visit]].measure, dict(frame.rehearsal_names)
        for mark in measure.iter("{*}reh") if names else ():
            if _text(mark) in names:
                edits.change(visit, mark, partial(_rename, names[_text(mark)]))
        if frame.count_label:
            count = make(measure, "dir", {"place": "above"})
            count.text = frame.count_label
            top = next(map(n_of, measure.iter("{*}staff")), "1")
            edits.add(visit, count, {"staff": top, "tstamp": "1"})


def _rename(name: str, mark: Element) -> None:
    """The name takes the place and the look of the first words."""
    holder = next((each for each in mark.iter("{*}*") if (each.text or "").strip()), mark)
    for each in mark.iterdescendants():
        each.text = each.tail = None
    holder.text = name


def around(layout: Layout, order: PlayOrder, visit: int) -> tuple[str, str]:
    """The markup before and after a bar. An ending is cut where a section of the source begins inside it."""
    frame, written = order.frame(visit), layout.bars[order.bars[visit]]
    prefix = f"{written.measure.prefix}:" if written.measure.prefix else ""
    before, after = f"<{prefix}sb/>" if frame.opens_line else "", ""
    if frame.ending:
        if frame.opens_ending or _is_parted(layout, order, visit):
            before += f'<{prefix}ending n="{" ".join(map(str, frame.ending))}" label="{frame.ending_label}">'
        if frame.closes_ending or _is_parted(layout, order, visit + 1):
            after = f"</{prefix}ending>"
    return before, after


def _is_parted(layout: Layout, order: PlayOrder, visit: int) -> bool:
    left, entered = order.bars[visit - 1 : visit + 1]
    return entered != left + 1 or layout.bars[left].boxes != layout.bars[entered].boxes
