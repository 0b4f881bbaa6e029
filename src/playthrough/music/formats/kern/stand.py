"""Rehearsal marks, lines and the endings of repeats that stay: read from the source, and written at a barline."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import count, product
from string import ascii_uppercase

from playthrough.music.cuts.stand import Landmarks
from playthrough.music.formats.kern.directions import printed_text
from playthrough.music.formats.kern.markings import CHORD_SPINES
from playthrough.music.formats.kern.parts import read_ensemble
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.syntax import COMMENT, GLOBAL
from playthrough.music.order import Frame, PlayOrder

_REHEARSAL = re.compile(r"(LO:REH(?::[^:\t\n]*)*?:t=)([^:\t\n]*)")
_BREAK = re.compile(r"!!?LO:[LP]B\b|!!(?:line|page)break:")
_NEW_LINE = "!!LO:LB:g=original"


def read_landmarks(piece: Piece) -> Landmarks:
    records, lasts = piece.records, [bar.last for bar in piece.bars]
    marks, starts = [], set()
    for line in records.of_kind(GLOBAL + COMMENT, 0, lasts[-1]):
        bar = bisect_right(lasts, line)
        marks += [(bar, text.strip()) for _, text in _REHEARSAL.findall(records.lines[line]) if text.strip()]
        if _BREAK.match(records.lines[line]):
            starts.add(bar)
    has_chords = any(spine.kind in CHORD_SPINES for spine in piece.spines)
    return Landmarks(marks, starts, has_chords and len(read_ensemble(records).parts) == 1)


def section_labels(order: PlayOrder) -> Mapping[int, str]:
    """By visit, the labels that make endings: `A`, then `A1` and `A2`. None if no repeat with endings stays."""
    if not any(frame.ending for frame in order.presentation.frames.values()):
        return {}
    names = ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
    labels, stem = {}, ""
    for visit in range(len(order.bars)):
        frame = order.frame(visit)
        if frame.opens_ending:
            labels[visit] = f"{stem}{frame.ending[0]}"
        elif frame.opens_repeat or order.frame(visit - 1).closes_ending or not visit:
            labels[visit] = stem = next(names)
    return labels


def without_labels(text: str) -> str:
    return "\n".join(record for record in text.split("\n") if not record.startswith("*>"))


def without_words(record: str, words: str) -> str:
    """A record of comments less those that print these words. Empty if it holds no other."""
    comments = ["!" if printed_text(each) == words else each for each in record.split("\t")]
    return "" if set(comments) == {"!"} else "\t".join(comments)


def framed(text: str, frame: Frame, label: str | None, has_notes: list[bool]) -> str:
    """The records of a visit with all of its frame but the repeat signs. `has_notes` is for the spines of its data."""
    names = dict(frame.rehearsal_names)
    records = _REHEARSAL.sub(lambda found: found[1] + names.get(found[2].strip(), found[2]), text).split("\n")
    first = next(at for at, record in enumerate(records) if record[0] not in "!*=")
    barline = max((at for at in range(first) if records[at][0] == "="), default=None)
    records[first:first] = _count(frame, has_notes)
    if label:
        at = (
            next(at for at, record in enumerate(records) if not record.startswith("!!")) if barline is None else barline
        )
        records.insert(at + (barline is not None), "\t".join([f"*>{label}"] * (records[at].count("\t") + 1)))
    if frame.opens_line:
        records.insert(barline or 0, _NEW_LINE)
    return "\n".join(records)


def _count(frame: Frame, has_notes: list[bool]) -> Iterator[str]:
    """Above the top staff, which is the last."""
    if frame.count_label and any(has_notes):
        top = max(column for column, is_staff in enumerate(has_notes) if is_staff)
        yield "\t".join(f"!LO:TX:a:t={frame.count_label}" if at == top else "!" for at in range(len(has_notes)))
