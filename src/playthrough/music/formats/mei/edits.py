"""What must change in the bars as played. Changes name elements of the source, and are made on a copy."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy

from playthrough.music.cuts.cut import cuts
from playthrough.music.formats.mei.durations import LAYER, Ruler, quarters
from playthrough.music.formats.mei.ids import Copies
from playthrough.music.formats.mei.markup import without_ids
from playthrough.music.formats.mei.state import State
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import ID, n_of, name_of, played
from playthrough.music.formats.xml import Element, insert, remove
from playthrough.music.limits import refuse_large_result
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding

Attributes = Mapping[str, str | None]  # None takes an attribute away
_EVENTS = frozenset({"note", "chord", "rest", "space", "mRest"})
_BYTES_AN_EDIT = 500


class Edits:
    """The changes to the written bars, visit by visit."""

    def __init__(self, layout: Layout, order: PlayOrder, copies: Copies, texts: Sequence[str]) -> None:
        self.texts = texts  # the written bars, serialised: a search there spares a walk through the notes
        self.layout, self.order, self.copies = layout, order, copies
        self.cuts = cuts(order)
        self.state = State(layout, {cut.entered for cut in self.cuts if cut.entered is not None})
        self.findings: list[Finding] = []
        self._changes: defaultdict[int, list[tuple[Element, Callable[[Element], object]]]] = defaultdict(list)
        self._count = 0
        self._rulers: dict[int, Ruler] = {}
        self._events: dict[int, dict[tuple[str, str], list[Element]]] = {}
        self._named: dict[int, dict[str, Element]] = {}

    def change(self, visit: int, element: Element, action: Callable[[Element], object]) -> None:
        self._count += 1
        refuse_large_result(self._count * _BYTES_AN_EDIT)
        self._changes[visit].append((element, action))

    def change_always(self, bar: int, element: Element, action: Callable[[Element], object]) -> None:
        for visit in self.order.visits.get(bar, ()):
            self.change(visit, element, action)

    def remove(self, visit: int, element: Element) -> None:
        self.change(visit, element, remove)

    def set(self, visit: int, element: Element, attributes: Attributes) -> None:
        self.change(visit, element, lambda copy: _assign(copy, attributes))

    def add(self, visit: int, model: Element, attributes: Attributes) -> None:
        """Put a new element, like `model`, at the end of a bar."""

        def append(measure: Element) -> None:
            insert(measure, len(measure), _assign(without_ids(model), attributes))

        self.change(visit, self.layout.bars[self.order.bars[visit]].measure, append)

    def changed(self, visit: int) -> Collection[str]:
        """The names of the elements that change."""
        return {name_of(element) for element, _ in self._changes.get(visit, ())}

    def applied(self, visit: int, copy: Element | None = None) -> Element | None:
        """The bar with its changes, or None if it has none. A `copy` to change may lack elements that do not change."""
        if not (changes := self._changes.pop(visit, None)):
            return None
        measure = self.layout.bars[self.order.bars[visit]].measure
        copy = deepcopy(measure) if copy is None else copy
        tags = {str(element.tag) for element, _ in changes}
        twins = dict(zip(measure.iter(*tags), copy.iter(*tags), strict=True))
        for element, action in changes:
            action(twins[element])
        return copy

    def ruler(self, bar: int) -> Ruler:
        if bar not in self._rulers:
            self._rulers[bar] = Ruler(self.layout, self.layout.bars[bar].measure, self.state.metres[bar])
        return self._rulers[bar]

    def fill(self, bar: int) -> float:
        """A bar's length as a share of its metre."""
        metre = self.state.metres[bar]
        return 1.0 if metre is None else self.ruler(bar).length_up_to(quarters(metre)) / quarters(metre)

    def beat(self, bar: int, event: Element | None = None) -> str:
        """The timestamp of an event, or of the closing barline."""
        metre = self.state.metres[bar]
        offset = self.ruler(bar).length if event is None else self.ruler(bar).offset_of(event)
        return f"{1 + offset * (metre[1] if metre else 4) / 4:.5f}".rstrip("0").rstrip(".")

    def start_at(self, visit: int, event: Element) -> Attributes:
        if name := event.get(ID):
            return {"startid": self.copies.pinned(name, visit), "tstamp": None}
        return {"startid": None, "tstamp": self.beat(self.order.bars[visit], event)}

    def end_at(self, visit: int, event: Element, barlines: int) -> Attributes:
        if name := event.get(ID):
            return {"endid": self.copies.pinned(name, visit), "tstamp2": None}
        return {"endid": None, "tstamp2": f"{barlines}m+{self.beat(self.order.bars[visit], event)}"}

    def events(self, bar: int) -> dict[tuple[str, str], list[Element]]:
        """The notes, chords and rests of each layer, by the numbers of staff and layer."""
        if bar not in self._events:
            self._events[bar] = {
                (n_of(staff), n_of(layer)): list(played(layer, _EVENTS))
                for staff in played(self.layout.bars[bar].measure, frozenset({"staff"}))
                for layer in played(staff, LAYER)
            }
        return self._events[bar]

    def named(self, bar: int) -> dict[str, Element]:
        """The notes, chords and rests of a bar, by id."""
        if bar not in self._named:
            events = self.layout.bars[bar].measure.iter(*(f"{{*}}{name}" for name in _EVENTS))
            self._named[bar] = {name: each for each in events if (name := each.get(ID))}
        return self._named[bar]


def is_sounding(event: Element) -> bool:
    return name_of(event) in ("note", "chord")


def _assign(element: Element, attributes: Attributes) -> Element:
    for name, value in attributes.items():
        if value is None:
            element.attrib.pop(name, "")
        else:
            element.set(name, value)
    return element
