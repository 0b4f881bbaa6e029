"""Split a bar in every staff where a repeat barline stands inside it.

MuseScore only draws such a barline, but a player obeys it. The rest of the adapter knows only whole bars.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from lxml import etree

from playthrough.errors import PlaythroughError
from playthrough.music.formats.musescore.divided_notes import can_divide, divide_held, set_way, text_element
from playthrough.music.formats.musescore.durations import MOVES, Clock, Event
from playthrough.music.formats.musescore.signs import CLOSING_BARLINES, OPENING_BARLINES, REPEAT_BARLINES, Signs
from playthrough.music.formats.musescore.structure import TIMED, Sheet
from playthrough.music.formats.musescore.syntax import ZERO, child, fraction, spelt, text_of, whole
from playthrough.music.formats.xml import Element
from playthrough.music.signs import Fine, ToCoda

Splits = Mapping[int, Mapping[Fraction, set[str]]]  # by bar and offset, in order, the subtypes of the barlines there


_AT_THE_END = ("endRepeat", "Jump", "LayoutBreak", "PlayCountText")
_OF_THE_BAR = (*_AT_THE_END, "startRepeat", "Marker", "irregular", "noOffset", "stretch", "breakMultiMeasureRest")
_BEFORE_A_BARLINE = ("Clef", "Fermata", "Breath", "StaffText", "SystemText")


class Splitter:
    """Splits the full score and each of its linked parts at the same places."""

    def __init__(self, signs: Signs) -> None:
        self._splits, self._size, self._version = _find_splits(signs), signs.sheet.size, signs.sheet.version
        self.positions = [bar + 1 for bar in range(self._size) for _ in range(len(self._splits.get(bar, ())) + 1)]

    def apply(self, root: Element) -> None:
        """Change the scores of one file. A part that cannot follow is left as it is, and so will not match."""
        for score in list(root.iter("Score")):
            try:
                sheet = Sheet(score, self._version)
            except PlaythroughError:
                continue
            if sheet.size == self._size:
                _split_bars(sheet, self._splits)


def _find_splits(signs: Signs) -> Splits:
    """The repeat barlines inside bars, less those that cut through a tuplet or the like."""
    found: defaultdict[int, defaultdict[Fraction, set[str]]] = defaultdict(lambda: defaultdict(set))
    for each in signs.inner_repeat_barlines():
        if 0 < (offset := signs.clock.event(each).offset) < signs.sheet.length(each.bar):
            found[each.bar][offset].add(text_of(each.element, "subtype"))
    return {bar: dict(sorted(at.items())) for bar, at in found.items() if can_divide(signs.clock, bar, sorted(at))}


def _split_bars(sheet: Sheet, splits: Splits) -> None:
    """Change the tree, which `sheet` then no longer describes."""
    offsets = {bar: list(at) for bar, at in splits.items()}
    clock = Clock(sheet)
    if not all(can_divide(clock, bar, offsets[bar]) for bar in splits):
        return
    divide_held(clock, offsets)
    signs = Signs(Sheet(sheet.score, sheet.version))
    _redirect_spanners(signs.clock, offsets)
    events = {(staff, bar): signs.clock.events(staff, bar) for staff in range(len(sheet.staves)) for bar in splits}
    edges = {bar: [ZERO, *offsets[bar], signs.sheet.length(bar)] for bar in splits}
    ticks = {bar: signs.sheet.tick(bar) for bar in splits} if sheet.flat else {}
    for (staff, bar), own in events.items():
        stretches = _empty_stretches(signs.sheet.bars[staff][bar], edges[bar])
        _share_signs(signs, stretches, splits[bar])
        if staff == 0:
            _add_repeats(stretches, splits[bar])
        if sheet.flat:
            timed = {element: event for element, event in own.items() if element.tag not in _OF_THE_BAR}
            _share_events(timed, stretches, edges[bar], (ticks[bar], sheet.whole_note_ticks))
        else:
            _share_voices(own, stretches, edges[bar])


def _share_voices(events: Mapping[Element, Event], stretches: Sequence[Element], edges: Sequence[Fraction]) -> None:
    """The first stretch is the written bar, which still holds all the voices."""
    for index, voice in enumerate(stretches[0].findall("voice")):
        holders = [voice, *(etree.SubElement(each, "voice") for each in stretches[1:])]
        _share_events({each: event for each, event in events.items() if event.voice == index}, holders, edges)


def _redirect_spanners(clock: Clock, offsets: Mapping[int, Sequence[Fraction]]) -> None:
    """From version 3 on, each end of a spanner counts the bars and the time to its other end."""
    sheet = clock.sheet
    firsts = list(accumulate((len(offsets.get(bar, ())) + 1 for bar in range(sheet.size)), initial=0))

    def after_split(bar: int, offset: Fraction) -> tuple[int, Fraction]:
        stretch = bisect_right(offsets.get(bar, ()), offset)
        return firsts[bar] + stretch, offset - offsets[bar][stretch - 1] if stretch else offset

    for each in sheet.find("Spanner"):
        for way in each.element.iterchildren("next", "prev"):
            location = child(way, "location")
            other = each.bar + whole(way.find("location/measures"))
            if location is None or not 0 <= other <= sheet.size:
                continue
            if firsts[other] - firsts[each.bar] == other - each.bar and offsets.keys().isdisjoint((each.bar, other)):
                continue
            offset = clock.event(each).offset
            own_bar, own_offset = after_split(each.bar, offset)
            other_bar, other_offset = after_split(other, offset + fraction(child(location, "fractions")))
            set_way(location, other_bar - own_bar, other_offset - own_offset)


def _empty_stretches(measure: Element, edges: Sequence[Fraction]) -> list[Element]:
    """The bar, and after it one more for each inner edge."""
    stretches = [measure]
    for _ in edges[2:]:
        stretches.append(etree.Element("Measure", measure.attrib))
        stretches[-1].tail = measure.tail
        stretches[-2].addnext(stretches[-1])
    for stretch, (start, stop) in zip(stretches, pairwise(edges), strict=True):
        stretch.set("len", spelt(stop - start))
    return stretches


def _share_signs(signs: Signs, stretches: Sequence[Element], barlines: Mapping[Fraction, set[str]]) -> None:
    """What acts at the end of the bar goes to its last stretch. A Fine rather stands over the end repeat inside it."""
    measure, last = stretches[0], stretches[-1]
    closed = [each for each, kinds in zip(stretches, barlines.values(), strict=False) if kinds & CLOSING_BARLINES]
    ends_anyway = child(measure, "endRepeat") is not None or child(measure, "Jump") is not None
    for sign in list(measure.iterchildren(*_AT_THE_END, "Marker")):
        roles = signs.roles(sign) if sign.tag == "Marker" else []
        if Fine in roles and closed and not ends_anyway:
            closed[0].insert(0, sign)
        elif sign.tag != "Marker" or Fine in roles or ToCoda in roles:
            last.insert(0, sign)


def _add_repeats(stretches: Sequence[Element], barlines: Mapping[Fraction, set[str]]) -> None:
    """Only the top staff says how a bar is repeated and counted."""
    for (before, after), subtypes in zip(pairwise(stretches), barlines.values(), strict=True):
        after.insert(0, text_element("irregular", "1"))
        if subtypes & CLOSING_BARLINES:
            before.insert(0, text_element("endRepeat", "2"))
        if subtypes & OPENING_BARLINES:
            after.insert(0, text_element("startRepeat", None))


def _share_events(
    events: Mapping[Element, Event],
    holders: Sequence[Element],
    edges: Sequence[Fraction],
    ticks: tuple[int, int] | None = None,
) -> None:
    """Deal one voice out to the stretches. For version 2, `ticks` are those before the bar and of a whole note."""
    inner, cursors = edges[1:-1], list(edges[:-1])
    closing = _before_barlines(events, inner)
    for element in events:
        holders[0].remove(element)
    for element, event in events.items():
        is_inner_barline = element.tag == "BarLine" and event.offset in inner
        if element.tag in MOVES or (is_inner_barline and text_of(element, "subtype") in REPEAT_BARLINES):
            continue
        stretch = bisect_right(inner, event.offset)
        if is_inner_barline or element in closing:
            stretch -= 1
        if event.offset != cursors[stretch]:
            holders[stretch].append(_move(cursors[stretch], event.offset, ticks))
        holders[stretch].append(element)
        cursors[stretch] = event.end


def _before_barlines(events: Mapping[Element, Event], inner: Sequence[Fraction]) -> set[Element]:
    """What stands at a split, but belongs to the music before it."""
    closing = {each for each, event in events.items() if each.tag == "endTuplet" and event.offset in inner}
    for barline, event in events.items():
        if barline.tag == "BarLine" and event.offset in inner:
            for each in barline.itersiblings("*", preceding=True):
                if each.tag in TIMED or each.tag in MOVES:
                    break
                closing.update([each] if each.tag in _BEFORE_A_BARLINE else [])
    return closing


def _move(now: Fraction, wanted: Fraction, ticks: tuple[int, int] | None) -> Element:
    if ticks:
        return text_element("tick", str(ticks[0] + int(wanted * ticks[1])))
    location = text_element("location", None)
    location.append(text_element("fractions", spelt(wanted - now)))
    return location
