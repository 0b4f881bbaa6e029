"""Tempo marks, dynamics, techniques and chord symbols: read for the rules, and written again after a cut."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from playthrough.music.cuts.chord_symbols import chord_symbols_at_cuts
from playthrough.music.cuts.dynamics import levels_at_cuts
from playthrough.music.cuts.markings import Marking, Markings, Reminder, Reminders, needless
from playthrough.music.cuts.techniques import techniques_at_cuts
from playthrough.music.cuts.tempo import tempo_may_differ, tempos_at_cuts
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.structure import Layout
from playthrough.music.formats.mei.syntax import is_played, make, n_of, name_of, number, target
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder
from playthrough.music.words.expression import is_bare_level, is_chord_symbol

Places = list[tuple[int, Element]]
Rule = Callable[[PlayOrder, Markings[Element]], Mapping[int, Reminders[Element]]]

_KEPT = ("place", "label", "chordref")
_METRONOME = ("mm", "mm.unit", "mm.dots")


def restate_markings(edits: Edits) -> set[int]:
    """Returns the visits that get a tempo mark with a speed."""
    places: defaultdict[str, Places] = defaultdict(list)
    for bar, element in edits.layout.inside["markings"]:
        places[name_of(element)].append((bar, element))
    instruments = dict(_keyboard_staves(edits.layout)) if places.keys() - {"tempo", "harm"} else {}
    _restate(edits, levels_at_cuts, places["dynam"] + places["hairpin"] + places["dir"], instruments)
    _restate(edits, techniques_at_cuts, places["dir"], instruments)
    chords = [(bar, each) for bar, each in places["harm"] if is_chord_symbol(_text(each))]
    _restate(edits, chord_symbols_at_cuts, chords, {})
    return _restate_tempos(edits, places["tempo"] + places["dir"])


def _restate(edits: Edits, rule: Rule, places: Places, instruments: Mapping[str, str]) -> None:
    """Ask a rule for each instrument. `instruments` gives the first staff of those that have several."""

    def read(element: Element) -> Marking[Element] | None:
        return _read(element, edits.layout.staff_marked(element), None)

    by_instrument: defaultdict[str, Places] = defaultdict(list)
    for bar, element in places:
        staves = edits.layout.staff_marked(element).split() or [""]
        for instrument in {instruments.get(staff, staff) for staff in staves}:
            by_instrument[instrument].append((bar, element))
    for instrument, own in sorted(by_instrument.items()):
        answers = rule(edits.order, _markings(edits, own, read))
        if rule is levels_at_cuts:
            _remove_needless(edits, answers)
        for visit, reminders in answers.items():
            for reminder in reminders.needed:
                staves = [
                    each for each in str(reminder.model.staff).split() if instruments.get(each, each) == instrument
                ]
                mark = _mark(
                    reminder, ("val",) if reminder.text == reminder.model.text and not reminder.model.reworded else ()
                )
                edits.add(visit, mark, {"staff": " ".join(staves) or None, "tstamp": "1"})


def _restate_tempos(edits: Edits, places: Places) -> set[int]:
    """A speed in a `<scoreDef>` counts here, but is restated with the other definitions."""
    speeds = {element: speed for marks in edits.state.tempos.values() for element, speed in marks}
    defined = [
        (bar, each) for bar, marks in edits.state.tempos.items() for each, _ in marks if name_of(each) != "tempo"
    ]

    def read(element: Element) -> Marking[Element] | None:
        return _read(element, edits.layout.staff_marked(element) or "1", speeds.get(element))

    with_speed: set[int] = set()
    if not tempo_may_differ(edits.order, [bar for bar, _ in defined + places]):
        return with_speed
    tempos = tempos_at_cuts(edits.order, _markings(edits, defined + places, read))
    _remove_needless(edits, tempos)
    for visit, tempo in tempos.items():
        for reminder in tempo.needed:
            if name_of(reminder.model.ref) in ("tempo", "dir"):
                speed = f"{reminder.value:f}".rstrip("0").rstrip(".") if reminder.value else None
                placing = {"staff": str(reminder.model.staff), "tstamp": "1"}
                edits.add(visit, _mark(reminder, _METRONOME), {**placing, "midi.bpm": speed})
                with_speed |= {visit} if speed else set()
    return with_speed


def _remove_needless(edits: Edits, answers: Mapping[int, Reminders[Element]]) -> None:
    for visit, marking in needless(edits.order, answers):
        if name_of(marking.ref) in ("tempo", "dir", "dynam"):
            edits.remove(visit, marking.ref)


def _markings(edits: Edits, places: Places, read: Callable[[Element], Marking[Element] | None]) -> Markings[Element]:
    def onset_of(bar: int, element: Element) -> float:
        if (start := target(element, "startid")) and (event := edits.named(bar).get(start)) is not None:
            return float(edits.beat(bar, event)) - 1
        return max((number(element.get("tstamp")) or 1) - 1, 0)

    return Markings(places, read, onset_of)


def _read(element: Element, staff: str, speed: float | None) -> Marking[Element] | None:
    if not is_played(element):
        return None
    match name_of(element):
        case "hairpin":
            return Marking(element, "line")
        case "dir":
            return Marking(element, "words", _text(element), None, staff)
        case "dynam" | "tempo" | "harm":
            return Marking(element, "sign", _text(element), speed, staff)
    return Marking(element, "sign", "", speed)


def _text(element: Element) -> str:
    text = "".join(map(str, element.itertext("*"))) if len(element) else element.text or ""
    return " ".join(text.split())


def _mark(reminder: Reminder[Element], also: Iterable[str]) -> Element:
    """A new element of the model's kind, with plain text."""
    model = reminder.model.ref
    kind = "dynam" if reminder.model.reworded and is_bare_level(reminder.text) else name_of(model)
    mark = make(model, kind, {name: value for name in (*_KEPT, *also) if (value := model.get(name))})
    mark.text = reminder.text or None
    return mark


def _keyboard_staves(layout: Layout) -> Iterator[tuple[str, str]]:
    """Braced staves without names of their own are one instrument; each is given with the first."""
    groups = (each for movement in layout.movements for item in movement.head for each in item.iter("{*}staffGrp"))
    for group in groups:
        if group.get("symbol") == "brace" or group.find("{*}grpSym[@symbol='brace']") is not None:
            staves = group.findall("{*}staffDef")
            if not any(each.get("label") or each.find("{*}label") is not None for each in staves):
                yield from ((n_of(each), n_of(staves[0])) for each in staves)
