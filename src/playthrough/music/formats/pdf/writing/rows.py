"""The systems in playing order: which bars of each are played, and what to say where the music is cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playthrough.music.cuts.verses import choose_verses
from playthrough.music.formats.pdf.lyrics import read_lyrics
from playthrough.music.formats.pdf.reading.bars import Span
from playthrough.music.formats.pdf.reading.systems import System
from playthrough.music.formats.pdf.structure import Layout
from playthrough.music.order import Leg, PlayOrder
from playthrough.music.signs import printed
from playthrough.text import ordinal

_REASONS = {"repeat": "Repeat", "ending": "Next ending", "coda": "Coda", "fine": "After the Fine"}


class Cue(NamedTuple):
    """A note to the player at the bar where play enters a row."""

    span: Span
    text: str  # empty where play simply begins
    brief: str
    bookmark: str
    left: int | None  # the bar played before


@dataclass
class Row:
    """One showing of a system, with the bars that are played in it."""

    system: System
    spans: list[Span] = field(default_factory=list)
    visits: list[int] = field(default_factory=list)  # one for each span
    cues: list[Cue] = field(default_factory=list)
    runs_on: bool = False  # into the system that follows it in the source


def make_rows(layout: Layout, order: PlayOrder) -> list[Row]:
    """A skip forwards within a system stays on one row; any other cut begins a new one."""
    rows: list[Row] = []
    verses, visit = _verses(layout, order), 0
    for leg in order.legs:
        cue: Cue | None = _cue(layout, order, leg, visit, verses[visit : visit + len(leg.bars)])
        for bar in leg.bars:
            for span in layout.bars[bar].spans:
                if not rows or rows[-1].system is not span.system or span.cell.left <= rows[-1].spans[-1].cell.left:
                    if rows:
                        rows[-1].runs_on = cue is None
                    rows.append(Row(span.system))
                rows[-1].spans.append(span)
                rows[-1].visits.append(visit)
                rows[-1].cues += [cue] if cue else []
                cue = None
            visit += 1
    return rows


def _cue(layout: Layout, order: PlayOrder, leg: Leg, visit: int, verses: Sequence[int | None]) -> Cue:
    first, hearing = leg.bars.start, order.hearings[visit]
    verse = next((each for each in verses if each), None)
    details = [f"{ordinal(hearing)} time"] * (hearing > 1) + [f"verse {verse}"] * bool(verse)
    label, reason = order.roadmap.labels[first], _reason(leg)
    is_cut = visit > 0 or first > 0
    place = f"bar {label}, page {layout.bars[first].system.page + 1}" if len(layout.pages) > 1 else f"bar {label}"
    text = ", ".join([f"{reason}: from {place}" if reason else f"From {place}"] * is_cut + details)
    last = order.roadmap.labels[leg.bars[-1]]
    bars = ", ".join([f"Bars {label}-{last}" if len(leg.bars) > 1 else f"Bar {label}", *details])
    bookmark = f"{bars} ({reason})" if reason else bars
    return Cue(
        layout.bars[first].spans[0],
        text[:1].upper() + text[1:],
        f"bar {label}",
        bookmark,
        order.bars[visit - 1] if visit else None,
    )


def _reason(leg: Leg) -> str:
    if leg.move == "jump" and leg.cause:
        return printed(leg.cause.sign)
    return _REASONS.get(leg.move or "", "")


def _verses(layout: Layout, order: PlayOrder) -> Sequence[int | None]:
    """For each visit the verse to sing, where there is a choice."""
    if order.singing.turns:
        return [turn.verse for turn in order.singing.turns]
    lyrics, verses = read_lyrics(layout), list[int | None]([None] * len(order.bars))
    for visit, kept in choose_verses(order, lyrics).items():
        if kept and not order.is_repeated(visit) and len(lyrics[order.bars[visit]]) > 1:
            verses[visit] = kept[0].lyric.line + 1
    return verses
