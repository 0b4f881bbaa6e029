"""What a reader at the music stand needs: sections that begin a line, and rehearsal marks that differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.order import PlayOrder
from playthrough.music.signs import Heading, RepeatStart, Segno
from playthrough.music.words.navigation import read_words

_SHORTEST_STRAIN = 4  # bars; a double bar or a sign begins no line that would be shorter


class Landmarks(NamedTuple):
    """What an adapter reads of the written page."""

    rehearsal_marks: Sequence[tuple[int, str]] = ()  # each with its bar
    line_starts: Collection[int] = ()
    is_chart: bool = False  # one part with chord symbols


def for_the_stand(order: PlayOrder, landmarks: Landmarks, short_bars: Collection[int]) -> PlayOrder:
    """The same order, framed for reading. `short_bars` are the written bars that do not fill their metre."""
    marks: dict[int, list[str]] = {}
    for bar, text in dict.fromkeys(landmarks.rehearsal_marks):
        marks.setdefault(bar, []).append(text)
    is_short = [bar in short_bars for bar in order.bars]
    sections = _sections(order, marks.keys(), is_short)
    # A lone bar before the start of a repeat is an upbeat, though rests may fill it.
    if order.bars[:2] == [0, 1] and 1 in order.roadmap.bars_with(RepeatStart, Segno):
        is_short[0] = True
    bars_a_line = _bars_a_line(landmarks, len(order.roadmap), short_bars)
    lines = _chart_lines(sections, is_short, bars_a_line) if bars_a_line else ()
    frames = dict(order.presentation.frames)
    for visit in sections:
        frames[visit] = order.frame(visit)._replace(opens_section=True, opens_line=True)
    for visit in lines:
        frames[visit] = order.frame(visit)._replace(opens_line=True)
    for visit, names in _new_names(order, marks):
        frames[visit] = frames.get(visit, order.frame(visit))._replace(rehearsal_names=names)
    framed = copy(order)
    framed.presentation = order.presentation._replace(frames=frames, for_stand=True, fixes_lines=bool(bars_a_line))
    return framed


def _sections(order: PlayOrder, marked: Collection[int], is_short: Sequence[bool]) -> list[int]:
    """The visits, after the first, with which a section or a return begins. An upbeat goes with its section."""
    certain, likely = _certain_starts(order, marked), _likely_starts(order)
    ahead = sorted(certain)
    starts = [0]
    for visit in range(1, len(order.bars)):
        since = visit - starts[-1]
        if visit in certain:
            follows_its_upbeat = since == 1 and is_short[starts[-1]] and order.bars[visit] > order.bars[visit - 1]
            if not follows_its_upbeat:
                starts.append(visit)
        elif visit in likely and since >= _SHORTEST_STRAIN:
            next_certain = ahead[bisect_left(ahead, visit)]
            if _is_strain_or_upbeat(visit, next_certain, is_short):
                starts.append(visit)
    return starts[1:]


def _certain_starts(order: PlayOrder, marked: Collection[int]) -> set[int]:
    """The visits at a rehearsal mark or a heading, and those after a movement, a return or a jump."""
    headed = {*marked, *(bar for bar, _ in order.roadmap.sections), *order.roadmap.bars_with(Heading)}
    starts = {visit for visit, bar in enumerate(order.bars) if bar in headed}
    starts |= {visit + 1 for visit in movement_ends(order)}
    for (_, left), (visit, leg) in pairwise(order.entries.items()):
        if leg.bars.start < left.bars.stop or leg.move in ("jump", "coda"):
            starts.add(visit)
    return starts


def _likely_starts(order: PlayOrder) -> set[int]:
    """The visits at a start repeat or a segno, and those after a double bar, unless they are under an ending."""
    signed = order.roadmap.bars_with(RepeatStart, Segno)
    return {
        visit
        for visit, (before, bar) in enumerate(pairwise(order.bars), 1)
        if (bar in signed or before in order.roadmap.double_bars) and not order.frame(visit).ending
    }


def _is_strain_or_upbeat(start: int, stop: int, is_short: Sequence[bool]) -> bool:
    """Whether the visits up to the next certain start are enough for a line, or are the upbeat to it."""
    is_upbeat = stop == start + 1 and is_short[start] and stop < len(is_short)
    return is_upbeat or stop - start >= _SHORTEST_STRAIN


def _counted(is_short: Sequence[bool]) -> Iterator[int]:
    """The places in a run of bars that count as a bar. An upbeat does not, nor does the rest of a split bar."""
    completes = True
    for place, short in enumerate(is_short):
        if not (short and completes):
            yield place
        completes = short and not completes


def _bars_a_line(landmarks: Landmarks, bars: int, short_bars: Collection[int]) -> int | None:
    """How many bars most lines of a chart have; of two numbers that are as common, the first."""
    starts = sorted({0, *landmarks.line_starts} - {bars})
    if not landmarks.is_chart or len(starts) < 2:
        return None
    lines = (range(start, stop) for start, stop in pairwise([*starts, bars]))
    counts = Counter(len(list(_counted([bar in short_bars for bar in line]))) for line in lines)
    return counts.most_common(1)[0][0]


def _chart_lines(sections: Sequence[int], is_short: Sequence[bool], bars_a_line: int) -> Iterator[int]:
    for start, stop in pairwise([0, *sections, len(is_short)]):
        yield from (start + place for place in list(_counted(is_short[start:stop]))[bars_a_line::bars_a_line])


def _new_names(
    order: PlayOrder, marks: Mapping[int, Sequence[str]]
) -> Iterator[tuple[int, tuple[tuple[str, str], ...]]]:
    """A mark that has stood before in its movement takes the next number that the score does not use."""
    written, endings = {text for texts in marks.values() for text in texts}, movement_ends(order)
    counts = Counter[str]()
    for visit, bar in enumerate(order.bars):
        names = []
        for text in marks.get(bar, ()):
            counts[text] += 1
            if counts[text] == 1 or read_words(text).spans:
                continue
            while _numbered(text, counts[text]) in written:
                counts[text] += 1
            names.append((text, _numbered(text, counts[text])))
        if names:
            yield visit, tuple(names)
        if visit in endings:
            counts.clear()


def _numbered(text: str, number: int) -> str:
    """`B2`, `Verse 2`, and `17 (2)`, which must not be taken for 172."""
    if text[-1].isdecimal():
        return f"{text} ({number})"
    return f"{text}{number}" if len(text) <= 2 else f"{text} {number}"
