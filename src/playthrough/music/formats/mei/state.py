"""What holds until it is changed: clefs, keys, metres, transposition and the tempo of playback."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from playthrough.music.cuts.state import StateLog
from playthrough.music.formats.mei.durations import LAYER, Metre, note_value
from playthrough.music.formats.mei.structure import Box, Layout
from playthrough.music.formats.mei.syntax import (
    DEFINITIONS,
    ID,
    enclosing,
    is_played,
    name_of,
    number,
    played,
    played_children,
    staff_of,
    target,
)
from playthrough.music.formats.xml import Element


class Value(NamedTuple):
    """An element as a value that can be compared. Without a name it is an attribute, whose value is `text`."""

    name: str
    attributes: tuple[tuple[str, str], ...] = ()
    text: str = ""
    children: tuple["Value", ...] = ()


Key = tuple[str, str]  # a staff's number, empty for the whole score, and what is set
Change = tuple[Key, Value]
BPM: Key = ("", "midi.bpm")

# For each signature, its element's attributes as a definition spells them.
_SIGNATURES = {
    "clef": {f"clef.{each}": each for each in ("shape", "line", "dis", "dis.place")},
    "keySig": {"keysig": "sig", "key.sig": "sig", "key.mode": "mode", "key.pname": "pname"},
    "meterSig": {f"meter.{each}": each for each in ("count", "unit", "sym")},
}
_SETS = {"clef": "clef", "keySig": "keySig", "meterSig": "meterSig", "meterSigGrp": "meterSig"}
_SETS |= {name: name for name in ("instrDef", "label", "labelAbbr")}
_SETTINGS = ("lines", "trans.semi", "trans.diat", "ppq", "scale", "visible", "dur.default", "oct.default")
_UNDONE = {
    "keySig": Value("keySig", (("sig", "0"),)),
    **{name: Value("", text=text) for name, text in (("trans.semi", "0"), ("trans.diat", "0"), ("visible", "true"))},
    "scale": Value("", text="100%"),
}
_PLACING = frozenset({ID, "staff", "layer", "startid", "endid", "plist", "facs", "vgrp", "ho", "vo", "extender"})
_SOUNDING = frozenset({"note", "chord", "rest", "space", "mRest"})


class State:
    """One log for each movement. Whether a change precedes its bar's first note is told only for bars in `entered`."""

    def __init__(self, layout: Layout, entered: Container[int] = ()) -> None:
        self._layout, self._entered = layout, entered
        self.logs: dict[Box, StateLog[Key, Value]] = {}
        self.metres: list[Metre | None] = []
        self.tempos: defaultdict[int, list[tuple[Element, float]]] = defaultdict(list)
        self._inside: defaultdict[int, list[Element]] = defaultdict(list)
        for bar, element in layout.inside["state"]:
            self._inside[bar].append(element)
        self._metre: Metre | None = None
        self._bpm: Value | None = None
        for movement in layout.movements:
            self._read(movement)

    @cached_property
    def defaults(self) -> dict[Key, Value]:
        """What undoes a change in a bar where nothing was stated yet."""
        keys = {key for log in self.logs.values() for key in log.keys}
        return {key: _UNDONE[key[1]] for key in sorted(keys) if key[1] in _UNDONE}

    def _read(self, movement: Box) -> None:
        self._log = self.logs[movement] = StateLog()
        self._staves: dict[str, None] = {}
        if self._bpm:
            self._log.record(movement.first - 1, BPM, self._bpm, opening=False)
        self._record(movement.first - 1, self._definitions(movement.first, movement.head), opening=False)
        for bar in range(movement.first, movement.last + 1):
            written = self._layout.bars[bar]
            between = [item for box in written.boxes if box.first == bar and not box.is_frame for item in box.before]
            if between or written.before:
                self._record(bar, self._definitions(bar, between + written.before), opening=True)
            for element in filter(is_played, self._inside.get(bar, ())):
                if changes := list(self._changes(bar, element)):
                    self._record(bar, changes, opening=bar in self._entered and _opens_bar(element))
            self.metres.append(self._metre)

    def _record(self, bar: int, changes: Iterable[Change], *, opening: bool) -> None:
        for key, value in changes:
            self._log.record(bar, key, value, opening=opening)
            if key[1] == "meterSig" and key[0] == next(iter(self._staves), key[0]):
                self._metre = _metre(value)
            elif key == BPM:
                self._bpm = value

    def _definitions(self, bar: int, items: Iterable[Element]) -> Iterator[Change]:
        for item in items:
            if name := name_of(item):
                for definition in [item] if name in DEFINITIONS else played(item, DEFINITIONS):
                    yield from self._defined(bar, definition)

    def _defined(self, bar: int, definition: Element) -> Iterator[Change]:
        if name_of(definition) == "staffDef":
            yield from self._tempo(bar, definition)
            yield from _on_staves(definition, self._declare([definition]), is_staff=True)
            return
        inner = list(played(definition, frozenset({"staffDef"})))
        staves = self._declare(inner)
        if name_of(definition) != "staffGrp":
            yield from self._tempo(bar, definition)
            yield from _on_staves(definition, self._staves or ["1"], is_staff=False)
        for staff, each in zip(staves, inner, strict=True):
            yield from _on_staves(each, [staff], is_staff=True)

    def _declare(self, definitions: Iterable[Element]) -> list[str]:
        """The numbers of these staves, which from now on share what the whole score states."""
        staves = [each.get("n") or staff_of(each) or str(place) for place, each in enumerate(definitions, 1)]
        self._staves |= dict.fromkeys(staves)
        return staves

    def _changes(self, bar: int, element: Element) -> Iterator[Change]:
        name = name_of(element)
        if name == "tempo":
            yield from self._tempo(bar, element)
        elif name == "staffDef":
            yield from self._defined(bar, element)
        elif name in _SETS and _is_in_layer(element) and _says_something(value := _value_of(element)):
            yield (element.get("staff") or staff_of(element), _SETS[name]), value

    def _tempo(self, bar: int, element: Element) -> Iterator[Change]:
        bpm = number(element.get("midi.bpm"))
        if not bpm and (microseconds := number(element.get("midi.mspb"))):
            bpm = 60e6 / microseconds
        if not bpm and (beats := number(element.get("mm"))):
            unit = element.get("mm.unit") or str(self._metre[1] if self._metre else 4)
            bpm = beats * (note_value(unit, element.get("mm.dots")) or 1)
        if bpm:
            self.tempos[bar].append((element, bpm))
            yield BPM, Value("", text=f"{bpm:f}".rstrip("0").rstrip("."))


def _value_of(element: Element) -> Value:
    name = name_of(element)
    attributes = {str(k): str(v) for k, v in element.attrib.items() if k not in _PLACING and "tstamp" not in str(k)}
    attributes = {key: value for key, value in attributes.items() if not value.startswith("#")}
    if name in _SIGNATURES:
        attributes = {key: value for key, value in attributes.items() if key in _SIGNATURES[name].values()}
    text = " ".join("".join(map(str, element.itertext("*"))).split())
    children = tuple(map(_value_of, element.iterchildren("*"))) if name in ("keySig", "meterSigGrp") else ()
    return Value(name, tuple(sorted(attributes.items())), text, children)


def _only(value: Value, *names: str) -> tuple[tuple[str, str], ...]:
    return tuple(each for each in value.attributes if each[0] in names)


def _says_something(signature: Value) -> bool:
    return signature.name not in _SIGNATURES or bool(
        signature.children or _only(signature, "shape", "sig", "count", "sym")
    )


def _on_staves(definition: Element, staves: Collection[str], *, is_staff: bool) -> list[Change]:
    return [((staff, name), value) for name, value in _stated(definition, is_staff=is_staff) for staff in staves]


def _stated(definition: Element, *, is_staff: bool) -> Iterator[tuple[str, Value]]:
    given = dict(definition.attrib)
    for name, spellings in _SIGNATURES.items():
        if spellings.keys().isdisjoint(given):
            continue
        value = Value(name, tuple(sorted({own: given[key] for key, own in spellings.items() if key in given}.items())))
        if _says_something(value):
            yield name, value
    yield from ((name, Value("", text=given[name])) for name in _SETTINGS if name in given)
    for child in played_children(definition):
        name = name_of(child)
        if name in _SETS and (is_staff or _SETS[name] in _SIGNATURES) and _says_something(value := _value_of(child)):
            yield _SETS[name], value


def _is_in_layer(signature: Element) -> bool:
    return enclosing(signature, "layer") is not None and enclosing(signature, "meterSigGrp") is None


def _opens_bar(element: Element) -> bool:
    if (layer := enclosing(element, "layer")) is not None:
        return next(played(layer, _SOUNDING | {name_of(element)}), None) is element
    if (start := target(element, "startid")) and (measure := enclosing(element, "measure")) is not None:
        layers = (layer for staff in takewhile(_is_not_a_mark, measure) for layer in played(staff, LAYER))
        firsts = (event for layer in layers for event in islice(played(layer, _SOUNDING), 1))
        return any(each.get(ID) == start for event in firsts for each in event.iter("*"))
    return (number(element.get("tstamp")) or 0) <= 1


def _is_not_a_mark(element: Element) -> bool:
    """Marks follow the staves of their bar."""
    return element.get("startid") is None


def _metre(value: Value) -> Metre | None:
    if value.children:
        return _group_metre(value)
    given = dict(value.attributes)
    count = sum(number(each) or 0 for each in given.get("count", "").split("+"))
    unit = number(given.get("unit")) or 0
    if count >= 1 and unit >= 1:
        return int(count), int(unit)
    return {"common": (4, 4), "cut": (2, 2)}.get(given.get("sym", ""))


def _group_metre(group: Value) -> Metre | None:
    """A mixed metre adds its parts up; of alternating ones the first counts."""
    parts = [metre for each in group.children if (metre := _metre(each))]
    if not parts or dict(group.attributes).get("func") != "mixed":
        return parts[0] if parts else None
    unit = max(each for _, each in parts)
    return sum(count * unit // each for count, each in parts), unit
