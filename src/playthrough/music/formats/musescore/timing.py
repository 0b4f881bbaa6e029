"""Bar lengths, tempos and the notes that are struck."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from playthrough.music.formats.document import BarTime, Onset
from playthrough.music.formats.musescore.anchors import look_of, spanners_of_kind
from playthrough.music.formats.musescore.bar_repeats import read_bar_repeats
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, text_of, unreadable, whole
from playthrough.music.formats.xml import Element

# An octave line's subtype is a name, or in older files its index here.
_SHIFTS = {"8va": 12, "8vb": -12, "15ma": 24, "15mb": -24, "22ma": 36, "22mb": -36}
_SHIFTS |= {str(index): shift for index, shift in enumerate(_SHIFTS.values())}
_USUAL_PAUSE = 3.0  # seconds after a section

Shift = tuple[Fraction, Fraction, int]


def bar_times(clock: Clock) -> list[BarTime]:
    sheet = clock.sheet
    tempos: defaultdict[int, dict[Fraction, float]] = defaultdict(dict)
    for each in sheet.find("Tempo"):
        # The file holds quarter notes a second, to six figures.
        if tempo := round(60 * _amount(each.element, "tempo", 0), 2):
            offset = min(max(clock.event(each).offset, Fraction(0)), sheet.length(each.bar))
            tempos[each.bar][4 * offset] = tempo
    pauses = {bar - 1: _amount(element, "pause", _USUAL_PAUSE) for bar, element in sheet.section_breaks.items()}
    return [
        BarTime(4 * sheet.length(bar), sheet.metres[bar], sorted(tempos[bar].items()), pauses.get(bar, 0.0))
        for bar in range(sheet.size)
    ]


def _amount(parent: Element, tag: str, default: float) -> float:
    text = text_of(parent, tag)
    try:
        amount = float(text or default)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < 10_000:
        raise unreadable(parent, text, f"a {tag}")
    return amount


def bar_onsets(clock: Clock) -> list[list[Onset]]:
    sheet = clock.sheet
    held = _held_notes(sheet)
    shifts = _octave_shifts(clock)
    similes = read_bar_repeats(sheet)
    found: list[list[Onset]] = [[] for _ in range(sheet.size)]
    for staff in filter(lambda staff: _is_pitched_and_its_own(sheet, staff), range(len(sheet.staves))):
        for bar, onsets in enumerate(found):
            model = similes[staff, bar].model if (staff, bar) in similes else bar
            onsets += _struck(clock, staff, model, held, shifts.get((staff, model), []))
    return [sorted(onsets) for onsets in found]


def _is_pitched_and_its_own(sheet: Sheet, staff: int) -> bool:
    """A linked staff, such as a tablature, shows the notes of another."""
    part, definition = sheet.definitions[staff]
    return child(definition, "linkedTo") is None and not whole(part.find("Instrument/useDrumset"))


def _held_notes(sheet: Sheet) -> set[Element | None]:
    return {line.stop.element.getparent() for line in spanners_of_kind(sheet, "Tie") if line.stop}


def _struck(clock: Clock, staff: int, bar: int, held: set[Element | None], shifts: list[Shift]) -> Iterator[Onset]:
    for element, event in clock.events(staff, bar).items():
        if element.tag == "Chord":
            shift = sum(semitones for start, stop, semitones in shifts if start <= event.offset < stop)
            for note in element.iterchildren("Note"):
                if note not in held and whole(child(note, "play"), 1) and (pitch := child(note, "pitch")) is not None:
                    yield Onset(4 * float(event.offset), min(max(whole(pitch) + shift, 0), 127))


def _octave_shifts(clock: Clock) -> dict[tuple[int, int], list[Shift]]:
    """A note under an octave line is stored at the pitch where it is drawn."""
    shifts: dict[tuple[int, int], list[Shift]] = {}
    for line in spanners_of_kind(clock.sheet, "Ottava"):
        if line.start and line.stop and (look := look_of(line)) is not None:
            semitones = _SHIFTS.get(text_of(look, "subtype") or "8va", 0)
            for bar in range(line.start.bar, line.stop.bar + 1):
                start = clock.event(line.start).offset if bar == line.start.bar else Fraction(0)
                stop = clock.event(line.stop).offset if bar == line.stop.bar else clock.sheet.length(bar)
                here = shifts.setdefault((line.start.staff, bar), [])
                if len(here) < 16:  # more cannot be drawn, and would only slow a damaged file down
                    here.append((start, stop, semitones))
    return shifts
