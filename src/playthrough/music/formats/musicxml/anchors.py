"""Which start of a slur, hairpin or other spanner belongs to which stop. MusicXML gives them only a number."""

from collections.abc import Iterator, Sequence

from lxml import etree

from playthrough.music.cuts.ends import Ends
from playthrough.music.cuts.spanners import Span
from playthrough.music.formats.musicxml.survey import IN_DIRECTIONS, ON_NOTES, Found, Survey
from playthrough.music.formats.musicxml.syntax import child_holding, timed
from playthrough.music.formats.xml import Element

_STOPS = frozenset({"stop", "discontinue"})
_NEITHER = frozenset({"continue", "change", None})
_LONGEST_OVERLAP = 16  # bars
_STARTS_AND_STOPS = etree.XPath("note/notations//*[@type='start' or @type='stop']")
_KNOWN = frozenset({"tied", "tuplet", *ON_NOTES})

Spanner = Span[Ends[Element]]


def spanners(bars: Sequence[Element], found: Survey, edges: Sequence[int]) -> Iterator[Spanner]:
    """Those of one part that cross a barline, and as halves the ends that have no partner.

    Whatever else starts and stops on notes, as a hammer-on does, leads from one note to the next. It is looked for
    only beside `edges`, the barlines of cuts.
    """
    for tag in (*ON_NOTES, *IN_DIRECTIONS):
        yield from _paired(tag, found[tag])
    others: dict[str, Found] = {}
    for bar in sorted({bar for edge in edges for bar in (edge - 1, edge) if 0 <= bar < len(bars)}):
        for element in _STARTS_AND_STOPS(bars[bar]):
            if element.tag not in _KNOWN:
                others.setdefault(element.tag, []).append((bar, element))
    for tag, elements in others.items():
        yield from (span for span in _paired(tag, elements) if span.last - span.first <= 1)


def number_of(end: Element) -> str:
    holder = end.getparent() if end.tag == "extend" else end
    return "1" if holder is None else holder.get("number", "1")


def _paired(tag: str, elements: Found) -> Iterator[Spanner]:
    """The spanners of one tag. Voices follow one another in the file, so in a bar a stop may come before its start."""
    waiting: dict[str, Found] = {}
    unopened: dict[tuple[int, str], Element] = {}
    unclosed: Found = []
    is_extend = tag == "extend"
    for bar, element in elements:
        if (kind := element.get("type")) in _NEITHER:
            continue
        number = number_of(element) if is_extend else element.get("number", "1")
        starts = waiting.get(number)
        if kind in _STOPS and starts:
            first, start = starts.pop() if len(starts) == 1 else _closed_by(element, bar, starts, unclosed)
            if first < bar:
                yield Span(first, bar, Ends(start, element), (tag, number))
        elif kind in _STOPS:
            unopened[bar, number] = element
        elif unopened and (stop := unopened.get((bar, number))) is not None and _precedes(element, stop):
            del unopened[bar, number]
        elif starts:
            unclosed += starts[:-1]
            waiting[number] = [starts[-1], (bar, element)]
        else:
            waiting[number] = [(bar, element)]
    for (bar, number), stop in unopened.items():
        yield Span(bar, bar, Ends(None, stop), (tag, number), has_start=False)
    for bar, start in (*unclosed, *(each for starts in waiting.values() for each in starts)):
        yield Span(bar, bar, Ends(start, None), (tag, number_of(start)), has_stop=False)


def _voice(element: Element) -> str | None:
    return child_holding(element).findtext("voice")


def _precedes(start: Element, stop: Element) -> bool:
    return _voice(start) != _voice(stop) and timed(start)[0] <= timed(stop)[0]


def _closed_by(stop: Element, bar: int, starts: Found, unclosed: Found) -> tuple[int, Element]:
    """Which of two open spanners with one number ends here: the older only if the newer has not yet begun.

    It is taken out of `starts`. An older one that the newer has replaced moves to `unclosed`.
    """
    (older_bar, older), (newer_bar, newer) = starts
    if newer_bar == bar and timed(stop)[0] <= timed(newer)[0] and older_bar >= bar - _LONGEST_OVERLAP:
        return starts.pop(0)
    closed = starts.pop()
    if older_bar < bar and _voice(older) == _voice(newer):
        unclosed.append(starts.pop())
    return closed
