"""Break the music into lines that are evenly filled."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from lxml import etree

from playthrough.music.engraver.process import Drawing, draw
from playthrough.music.formats.mei.syntax import make, name_of
from playthrough.music.formats.xml import Element

_OPTIONS = {
    "smuflTextFont": "none",
    "spacingStaff": 10,
    "minLastJustification": 0.45,
    "lyricTopMinMargin": 3.0,
    "measureMinWidth": 20,
    "harmDist": 2.0,
    "pageMarginTop": 20,
}
_MARGINS, _CLEF_AND_KEY, _SHORT_LABEL = 5, 18, 10  # millimetres of a line that hold no bars
_SQUEEZE = 1.05  # a section that is this much too long still takes one line
_SECTION_ENDS = ("dbl", "end", "rptend", "rptboth", "rptstart")


def set_lines(mei: Element, width: float, *, is_chart: bool) -> list[Drawing]:
    """The systems. A section begins a line, and a chart keeps its own lines where they fit."""
    measures = list(mei.iter("{*}measure"))
    starts = _fixed_starts(mei, measures, is_chart)
    etree.strip_elements(mei, "{*}sb", "{*}pb", with_tail=False)
    bars = [bar for system in _draw(mei, width, "none") for bar in system.bars]
    if len(bars) != len(measures):
        _add_breaks(measures, starts)
        return _draw(mei, width, "smart")
    widths = [bar.right - bar.left for bar in bars]
    widths[0] += max(bars[0].left - _CLEF_AND_KEY, -widths[0] / 2)
    room = width - _MARGINS - _CLEF_AND_KEY - (_SHORT_LABEL if mei.find(".//{*}labelAbbr") is not None else 0)
    joined = [False, *(each.get("right") == "invis" for each in measures)]
    lines = [
        first + start
        for first, stop in pairwise([0, *starts, len(measures)])
        for start in even_lines(widths[first:stop], room, joined[first:stop])
    ]
    _add_breaks(measures, lines[1:])
    return _draw(mei, width, "line" if lines[1:] else "auto")


def even_lines(widths: Sequence[float], room: float, joined: Sequence[bool]) -> list[int]:
    """The first bar of each line, so that the space left over is shared. A `joined` bar completes the one before."""
    edges = list(accumulate(widths, initial=0.0))
    if edges[-1] <= room * _SQUEEZE:
        return [0]
    best: list[tuple[float, int]] = [(0.0, 0)]  # for the bars so far: the cost, and where their last line starts
    for stop in range(1, len(edges)):
        options: list[tuple[float, int]] = []
        for start in reversed(range(stop)):
            spare = room - (edges[stop] - edges[start])
            if spare < 0 and options:
                break
            options.append((best[start][0] + spare**2 + joined[start] * room**2, start))
        best.append(min(options))
    starts = [len(widths)]
    while starts[-1]:
        starts.append(best[starts[-1]][1])
    return starts[:0:-1]


def _fixed_starts(mei: Element, measures: Sequence[Element], is_chart: bool) -> list[int]:
    """The bars that must begin a line. Inside a section only a chart keeps its breaks, but none for a lone bar."""
    starts, index, is_broken = [], 0, False
    for element in mei.iter("{*}measure", "{*}sb", "{*}pb", "{*}score"):
        if name_of(element) != "measure":
            is_broken = True
            continue
        if index and is_broken:
            starts.append(index)
        index, is_broken = index + 1, False
    return [
        start
        for start, stop in pairwise([*starts, len(measures)])
        if _opens_section(measures[start - 1], measures[start]) or (is_chart and stop - start > 1)
    ]


def _opens_section(before: Element, measure: Element) -> bool:
    return before.get("right") in _SECTION_ENDS or measure.get("left") in _SECTION_ENDS


def _add_breaks(measures: Sequence[Element], starts: Sequence[int]) -> None:
    for measure in (measures[start] for start in starts):
        # Inside its ending, the break would make the bracket look continued.
        begun = (each for each in measure.iterancestors("{*}ending") if each.find(".//{*}measure") is measure)
        next(begun, measure).addprevious(make(measure, "sb"))


def _draw(mei: Element, width: float, breaks: str) -> list[Drawing]:
    options = {**_OPTIONS, "breaks": breaks, "breaksSmartSb": 0}
    return draw("mei", etree.tostring(mei, encoding="unicode"), width, options)
