"""Dynamics, techniques in words and chord symbols: read for the rules, and written again after a cut."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape

from playthrough.music.cuts.chord_symbols import chord_symbols_at_cuts
from playthrough.music.cuts.dynamics import levels_at_cuts
from playthrough.music.cuts.markings import Marking, Markings, Reminder, Reminders, needless
from playthrough.music.cuts.techniques import techniques_at_cuts
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.durations import Clock
from playthrough.music.formats.musescore.edits import Edit, Edits, anew
from playthrough.music.formats.musescore.pass_words import naming_text
from playthrough.music.formats.musescore.state import top_staves
from playthrough.music.formats.musescore.structure import Found
from playthrough.music.formats.musescore.syntax import text_of

Reader = Callable[[Found], Marking[Found] | None]

TEXTS = ("StaffText", "SystemText", "Expression")
PLACING = ("offset", "pos", "track")
_CHORD_PARTS = ("root", "name", "extension", "base", "bass", "function")
_ROMAN_NUMERALS = "1"  # a harmonyType


def markings_of(clock: Clock, places: Iterable[Found], read: Reader) -> Markings[Found]:
    def onset_of(_: int, found: Found) -> float:
        found = _in_voice(found)
        return 0.0 if clock.side(found) == "start" else float(clock.event(found).offset)

    return Markings([(found.bar, found) for found in places], read, onset_of)


def _in_voice(found: Found) -> Found:
    """The element as it stands among the notes: a line in its `<Spanner>`, a chord symbol in its diagram."""
    parent = found.element.getparent()
    return found._replace(element=parent) if parent is not None and parent.tag in ("Spanner", "FretDiagram") else found


def _by_group(edits: Edits, groups: Sequence[int], places: Iterable[Found], read: Reader) -> Iterator[Markings[Found]]:
    """The markings of each group of staves; `groups` gives each staff's."""
    by_group: defaultdict[int, list[Found]] = defaultdict(list)
    for found in places:
        by_group[groups[found.staff]].append(found)
    return (markings_of(edits.clock, own, read) for own in by_group.values())


def add_at_start(edits: Edits, visit: int, reminder: Reminder[Found], markup: str) -> None:
    edits.once(reminder.model.ref.staff, visit, Edit("first", None, markup))


def drop_needless(edits: Edits, answers: Mapping[int, Reminders[Found]]) -> None:
    for visit, marking in needless(edits.order, answers):
        edits.once(marking.ref.staff, visit, Edit("drop", marking.ref.element))


def staff_text(words: str) -> str:
    return f"<StaffText><text>{escape(words)}</text></StaffText>"


def read_text(found: Found) -> Marking[Found]:
    return Marking(found, "words", naming_text(found.element) or words_of(found.element), staff=found.staff)


def technique_reminders(edits: Edits) -> dict[int, list[Reminder[Found]]]:
    if not (texts := edits.sheet.find(*TEXTS, "PlayTechAnnotation")):
        return {}
    reminders: defaultdict[int, list[Reminder[Found]]] = defaultdict(list)
    for markings in _by_group(edits, top_staves(edits.sheet), texts, read_text):
        for visit, techniques in techniques_at_cuts(edits.order, markings).items():
            reminders[visit] += techniques.needed
    return reminders


def restate_levels(edits: Edits) -> None:
    if not (dynamics := edits.sheet.find("Dynamic", "HairPin", *TEXTS)):
        return
    for markings in _by_group(edits, top_staves(edits.sheet), dynamics, _read_dynamic):
        levels = levels_at_cuts(edits.order, markings)
        drop_needless(edits, levels)
        for visit, level in levels.items():
            for reminder in level.needed:
                add_at_start(edits, visit, reminder, _level_mark(reminder))


def _read_dynamic(found: Found) -> Marking[Found]:
    if found.element.tag == "HairPin":
        return Marking(found, "line")
    if found.element.tag != "Dynamic":
        return read_text(found)
    if named := naming_text(found.element):
        return Marking(found, "sign", named, None, found.staff)
    subtype = text_of(found.element, "subtype")
    return Marking(
        found, "sign", words_of(found.element) if subtype == "other-dynamics" else subtype, None, found.staff
    )


def _level_mark(reminder: Reminder[Found]) -> str:
    """A level that is not a copy has no velocity, so MuseScore gives it the usual one."""
    if reminder.text == reminder.model.text and not reminder.model.reworded:
        return anew(reminder.model.ref.element, *PLACING)
    return f"<Dynamic><subtype>{reminder.text}</subtype></Dynamic>"


def restate_chord_symbols(edits: Edits) -> None:
    if not edits.sheet.has("root", "function"):  # an analysis may have thousands of numerals, and no chord symbol
        return
    chords = edits.sheet.find_where("Harmony", lambda each: text_of(each, "harmonyType") != _ROMAN_NUMERALS)
    for markings in _by_group(edits, range(len(edits.sheet.staves)), chords, _read_chord):
        for visit, chord in chord_symbols_at_cuts(edits.order, markings).items():
            for reminder in chord.needed:
                add_at_start(edits, visit, reminder, anew(_in_voice(reminder.model.ref).element, *PLACING))


def _read_chord(found: Found) -> Marking[Found]:
    return Marking(found, "sign", " ".join(each.text or "" for each in found.element.iter(*_CHORD_PARTS)))
