"""Print the accidental that a note had through its tie, once that tie is gone."""

from playthrough.music.cuts.ties import accidentals_due
from playthrough.music.formats.mei.edits import Edits
from playthrough.music.formats.mei.pitches import signature_of, stated_alteration
from playthrough.music.formats.mei.syntax import ID, staff_of, target
from playthrough.music.formats.xml import Element

_ACCIDENTALS = {-3: "tf", -2: "ff", -1: "f", 0: "n", 1: "s", 2: "x", 3: "ts"}
_LONGEST_TIE = 16  # bars


def show_accidental(edits: Edits, visit: int, note: Element) -> None:
    """Print the accidental of a note that is no longer tied in, and of a later one that it would reach."""
    bar = edits.order.bars[visit]
    state = edits.state.logs[edits.layout.bars[bar].movement].opening(bar)
    in_key = signature_of(state.get((staff_of(note), "keySig"))).get(note.get("pname", "").upper(), 0)
    held = _tied_alteration(edits, bar, note)
    notes = [(note, in_key if held is None else held)]
    for later in (each for each in _notes_like(edits, bar, note) if each is not note):
        implied = notes[-1][1] if _is_tied_on(edits, bar, notes[-1][0]) else in_key
        stated = stated_alteration(later, "accid.ges")
        notes.append((later, implied if stated is None else stated))
    readings = [(alteration, stated_alteration(each, "accid") is not None) for each, alteration in notes]
    for index in accidentals_due(in_key, readings):
        each, alteration = notes[index]
        holder = next(each.iterchildren("{*}accid"), each)
        edits.set(visit, holder, {"accid": _ACCIDENTALS[alteration], "accid.ges": None})


def _is_tied_on(edits: Edits, bar: int, note: Element) -> bool:
    starts = {target(tie, "startid") for tie in edits.layout.bars[bar].measure.iter("{*}tie")}
    return note.get("tie") in ("i", "m") or note.get(ID) in starts


def _tied_alteration(edits: Edits, bar: int, note: Element) -> int | None:
    """What a note says of its sound, or else the notes from which it is tied. None leaves it to the key."""
    if (own := stated_alteration(note, "accid.ges")) is not None:
        return own
    for earlier in range(bar - 1, max(bar - _LONGEST_TIE, 0) - 1, -1):
        notes = _notes_like(edits, earlier, note)
        stated = (stated_alteration(each, name) for each in reversed(notes) for name in ("accid.ges", "accid"))
        if (found := next((each for each in stated if each is not None), None)) is not None:
            return found
        if not (notes and _is_held_throughout(edits, earlier, notes[0])):
            break
    return None


def _is_held_throughout(edits: Edits, bar: int, note: Element) -> bool:
    """Whether this note fills its layer, as the middle one of a long tie does."""
    return any(len(events) == 1 and note in events[0].iter() for events in edits.events(bar).values())


def _notes_like(edits: Edits, bar: int, note: Element) -> list[Element]:
    """The notes of a bar on the same staff, and the same line or space, in order of time."""
    staff, place = staff_of(note), (note.get("pname"), note.get("oct"))
    events = [event for (own, _), layer in edits.events(bar).items() if own == staff for event in layer]
    notes = [
        each for event in events for each in event.iter("{*}note") if (each.get("pname"), each.get("oct")) == place
    ]
    return sorted(notes, key=edits.ruler(bar).offset_of)
