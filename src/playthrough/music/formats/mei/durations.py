"""How long the layers of a bar last, in quarter notes. Asked only near signs and cuts, or for a timeline."""

from collections.abc import Iterator
from functools import cached_property

from playthrough.errors import PlaythroughError
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import ID, enclosing, name_of, number, played, played_children, target
from playthrough.music.formats.xml import Element
from playthrough.music.limits import MAX_NESTING

Metre = tuple[int, int]

LAYER = frozenset({"layer"})
_VALUES = {"maxima": 32.0, "long": 16.0, "breve": 8.0} | {str(2**power): 4 / 2**power for power in range(12)}
_EVENTS = frozenset({"note", "chord", "rest", "space", "tabGrp"})
_WHOLE_BARS = frozenset({"mRest", "mSpace", "mRpt", "mRpt2", "multiRpt"})
_MOST_DOTS = 8
_LONGEST_BAR = 1e6


def quarters(metre: Metre | None) -> float:
    return 4.0 if metre is None else 4 * metre[0] / metre[1]


def note_value(dur: str | None, dots: str | None) -> float | None:
    value = _VALUES.get((dur or "").strip())
    return value * (2 - 0.5 ** min(number(dots) or 0, _MOST_DOTS)) if value and dots else value


def bars_rested(measure: Element) -> int:
    """How many bars a `<measure>` stands for."""
    return max((int(number(each.get("num")) or 1) for each in measure.iter("{*}multiRest")), default=1)


class Ruler:
    """Measures one bar."""

    def __init__(self, layout: Layout, measure: Element, metre: Metre | None) -> None:
        self._layout, self._measure, self._metre = layout, measure, metre
        self._spans = {target(each, "startid"): each for each in measure.iterchildren("{*}tupletSpan")}
        self._open_spans: dict[str, float] = {}
        self._copied: dict[Element, float] = {}
        self._offsets: dict[Element, float] = {}
        self._depth = 0
        self._rests = False

    @cached_property
    def length(self) -> float:
        return self.length_up_to(_LONGEST_BAR)

    def length_up_to(self, enough: float) -> float:
        """The longest staff, or the first that is long enough.

        One with a whole-bar rest is as long as the others, so that an upbeat stays short.
        """
        lengths = []
        for staff in played(self.original(self._measure), frozenset({"staff"})):
            self._rests = False
            longest = max(map(self._layer, played(self.original(staff), LAYER)), default=0.0)
            lengths.append(0.0 if self._rests else longest)
            if lengths[-1] >= enough:
                break
        return min(max(lengths, default=0.0) or quarters(self._metre), _LONGEST_BAR)

    def offset_of(self, event: Element) -> float:
        """When something in a layer begins."""
        if event not in self._offsets and (layer := enclosing(event, "layer")) is not None:
            self._open_spans = {}
            self._place(layer, 0.0, 1.0)
        return min(self._offsets.get(event, 0.0), _LONGEST_BAR)

    def events(self, layer: Element) -> Iterator[tuple[Element, float, float]]:
        """Each note, chord, rest or sign of a layer, with its start and end. A copy gives its original."""
        self._open_spans, now = {}, 0.0
        for event, length in self._lengths(layer, 1.0, ()):
            yield event, now, now + length
            now = min(now + length, _LONGEST_BAR)

    def _lengths(self, element: Element, scale: float, within: tuple[Element, ...]) -> Iterator[tuple[Element, float]]:
        element = self.original(element) if element.get("dur") is None else element
        if element in within or len(within) > 4 * MAX_NESTING:
            yield element, 0.0
        elif name_of(element) in _EVENTS or not len(element):
            yield element, min(scale * self._length(element), _LONGEST_BAR)
        else:
            for child in played_children(element):
                yield from self._lengths(child, scale * _scale(element), (*within, element))

    def _place(self, element: Element, start: float, scale: float) -> float:
        """Note when an element and all in it begin. Returns when it ends."""
        self._offsets.update(dict.fromkeys(element.iter(), start))
        if name_of(element) in _EVENTS or not len(element):
            return start + scale * self._length(element)
        for child in played_children(element):
            start = self._place(child, start, scale * _scale(element))
        return start

    def _layer(self, layer: Element) -> float:
        self._open_spans = {}
        return self._length(layer)

    def _length(self, element: Element) -> float:
        name = name_of(element)
        if name in _EVENTS and (value := self._written_value(element)):
            return value * self._span_scale(element) if element.get("grace") is None else 0.0
        if len(element):
            return _scale(element) * sum(map(self._length, played_children(element))) if name != "note" else 0.0
        self._rests |= name in _WHOLE_BARS
        if name == "multiRest":
            return quarters(self._metre) * (number(element.get("num")) or 1)
        if name == "halfmRpt":
            return quarters(self._metre) / 2
        if name == "beatRpt":
            return (number(element.get("beatdef")) or 1) * 4 / (self._metre[1] if self._metre else 4)
        return self._copy_length(element) if name else 0.0

    def _written_value(self, event: Element) -> float | None:
        if (dur := event.get("dur")) is None:
            return max(map(self._length, event.iterchildren("{*}note")), default=None)
        value = note_value(dur, event.get("dots"))
        return value * _ratio(event) if value and event.get("numbase") else value

    def _span_scale(self, event: Element) -> float:
        if not self._spans:
            return 1.0
        names = [name for each in event.iter("*") if (name := each.get(ID))]
        self._open_spans |= {target(s, "endid"): _ratio(s) for n in names if (s := self._spans.get(n)) is not None}
        scale = 1.0
        for ratio in list(self._open_spans.values())[:MAX_NESTING]:
            scale *= ratio
        for name in names:
            self._open_spans.pop(name, None)
        return scale

    def original(self, element: Element) -> Element:
        """What an empty element with `@copyof` stands for."""
        for _ in range(MAX_NESTING):
            if len(element) or not (name := target(element, "copyof")):
                break
            element = self._layout.by_id.get(name, element)
        return element

    def _copy_length(self, element: Element) -> float:
        original = self.original(element)
        if original is element:
            return 0.0
        if original not in self._copied:
            self._copied[original], self._depth = 0.0, self._depth + sum(1 for _ in element.iterancestors())
            if self._depth > 8 * MAX_NESTING:
                raise PlaythroughError("copies of copies are nested too deeply", place=f"line {element.sourceline}")
            self._copied[original] = self._length(original)
            self._depth -= sum(1 for _ in element.iterancestors())
        return self._copied[original]


def _ratio(tuplet: Element) -> float:
    count = number(tuplet.get("num")) or 0
    if count < 1:
        return 1.0
    usual = 3 if count in (2, 4) else 2 ** (int(count).bit_length() - 1)
    return (number(tuplet.get("numbase")) or usual) / count


def _scale(group: Element) -> float:
    match name_of(group):
        case "tuplet":
            return _ratio(group)
        case "fTrem":  # both notes are written with the length of the whole tremolo
            return 0.5
        case "graceGrp":
            return 0.0
    return 1.0
