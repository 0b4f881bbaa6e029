"""Tempo marks, dynamics, techniques and chord symbols: read for the rules, and written again after a cut."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.chord_symbols import chord_symbols_at_cuts
from playthrough.music.cuts.dynamics import levels_at_cuts
from playthrough.music.cuts.markings import Form, Marking, Markings, Reminder, Reminders, may_count, needless
from playthrough.music.cuts.state import StateLog
from playthrough.music.cuts.techniques import techniques_at_cuts
from playthrough.music.cuts.tempo import tempo_may_differ, tempos_at_cuts
from playthrough.music.formats.abc.directions import parted
from playthrough.music.formats.abc.restating import field
from playthrough.music.formats.abc.state import TEMPO, Key, opening_state
from playthrough.music.formats.abc.structure import Kind, Token, Tune, Voice
from playthrough.music.formats.abc.timing import Clock
from playthrough.music.order import PlayOrder
from playthrough.music.signs import MovementEnd
from playthrough.music.words.expression import is_chord_symbol, level_of
from playthrough.music.words.passes import read_passes

Role = Literal["tempo", "chord", "words", "dynamic", "hairpin"]
Openings = dict[int, list[Token]]  # by visit
Needless = dict[int, list[str]]  # by visit, the markings that go, as they are written

_FORMS: dict[Role, Form] = {"words": "words", "hairpin": "line"}
_HAIRPINS = ("<(", ">(", "crescendo(", "diminuendo(")
_QUOTED = re.compile(r'"([^"]*)"')


class Item(NamedTuple):
    """A marking as it is written."""

    role: Role
    voice: int
    onset: int  # the characters of music before it in its bar
    source: str
    text: str
    speed: float | None = None


Places = list[tuple[int, Item]]


def openings(tune: Tune, logs: Sequence[StateLog[Key, str]], order: PlayOrder) -> tuple[list[Openings], list[Needless]]:
    """For each voice, what a bar needs before its first note, and what it need not say again.

    The lead voice takes the tempo.
    """
    found: list[Openings] = [defaultdict(list) for _ in tune.voices]
    idle: list[Needless] = [defaultdict(list) for _ in tune.voices]
    if order.is_straight:
        return found, idle
    places = [list(_items(voice, number, logs[number])) for number, voice in enumerate(tune.voices)]
    if not any(places) and not order.roadmap.boundaries_with(MovementEnd):  # the header's tempo holds throughout
        return found, idle
    lead = next(number for number, voice in enumerate(tune.voices) if voice is tune.lead)
    tempos = _tempos(tune, lead, places, order)
    levels = [levels_at_cuts(order, _markings(own, "dynamic", "hairpin", "words")) for own in places]
    for visit, marking in (each for answers in (tempos, *levels) for each in needless(order, answers)):
        idle[marking.ref.voice][visit].append(marking.ref.source)
    _add_tempos(found, lead, tempos)
    for own, own_levels, own_openings in zip(places, levels, found, strict=True):
        for visit, token in _of_one_voice(own, order, own_levels) if own else ():
            own_openings[visit].append(token)
    return found, idle


def _tempos(
    tune: Tune, lead: int, places: Sequence[Sequence[tuple[int, Item]]], order: PlayOrder
) -> Mapping[int, Reminders[Item]]:
    header = opening_state(tune, tune.lead)
    stated = [(-1, _tempo_item(header[TEMPO], lead, 0, header))] if TEMPO in header else []
    # At one moment the first voice's tempo holds, so it comes last.
    everywhere = stated + [place for own in reversed(places) for place in own]
    markings = _markings(everywhere, "tempo", "words")
    return tempos_at_cuts(order, markings) if tempo_may_differ(order, markings.bars) else {}


def _add_tempos(found: Sequence[Openings], lead: int, tempos: Mapping[int, Reminders[Item]]) -> None:
    for visit, tempo in tempos.items():
        for reminder in dict.fromkeys(tempo.needed):
            if reminder.model.ref.role == "tempo":
                found[lead][visit].insert(0, _tempo_field(reminder))
            else:
                found[reminder.model.ref.voice][visit].append(_annotation(reminder))


def _of_one_voice(
    places: Places, order: PlayOrder, levels: Mapping[int, Reminders[Item]]
) -> Iterator[tuple[int, Token]]:
    for visit, chord in chord_symbols_at_cuts(order, _markings(places, "chord")).items():
        yield from ((visit, Token(Kind.WORDS, each.model.ref.source)) for each in chord.needed)
    for visit, techniques in techniques_at_cuts(order, _markings(places, "words")).items():
        yield from ((visit, _annotation(each)) for each in techniques.needed)
    for visit, level in levels.items():
        for each in level.needed:
            delimiter = "!" if each.model.reworded else each.model.ref.source[0]
            yield visit, Token(Kind.WORDS, f"{delimiter}{each.text}{delimiter}")


def _markings(places: Iterable[tuple[int, Item]], *roles: Role) -> Markings[Item]:
    return Markings([(bar, item) for bar, item in places if item.role in roles], _read, lambda _, item: item.onset)


def _read(item: Item) -> Marking[Item]:
    return Marking(item, _FORMS.get(item.role, "sign"), item.text, item.speed)


def _items(voice: Voice, number: int, log: StateLog[Key, str]) -> Iterator[tuple[int, Item]]:
    for bar in sorted(voice.changed | voice.worded):
        onset = 0
        for token in voice.bar(bar).tokens:
            if token.kind is Kind.NOTES:
                onset += len(token.text)
            elif token.name == "Q" and token.value:
                yield bar, _tempo_item(token.value, number, onset, log.opening(bar))
            elif token.kind is Kind.WORDS and (meaning := _meaning(token.value)):
                yield bar, Item(meaning[0], number, onset, token.value, meaning[1])


@lru_cache(maxsize=1024)
def _meaning(source: str) -> tuple[Role, str] | None:
    """The role and the text of a quoted text or a decoration."""
    if source.startswith('"'):
        placing, text = parted(source)
        if not placing and is_chord_symbol(text):
            return "chord", text
        return ("words", text) if may_count(text) else None
    name = source[1:-1]
    if name in _HAIRPINS:
        return "hairpin", ""
    return ("dynamic", name) if (name.isalpha() or read_passes(name)) and level_of(name) else None


def _tempo_item(value: str, voice: int, onset: int, state: dict[Key, str]) -> Item:
    try:
        speed = Clock(state | {TEMPO: value}).tempo()
    except PlaythroughError:  # a wrong length is copied like any other text
        speed = None
    return Item("tempo", voice, onset, value, " ".join(_QUOTED.findall(value)), speed)


def _tempo_field(reminder: Reminder[Item]) -> Token:
    """An old mark that counts in unit lengths is given in quarter notes, since the unit may have changed."""
    beats = _QUOTED.sub("", reminder.model.ref.source).strip()
    if not reminder.value:
        beats = ""
    elif "/" not in beats or reminder.value != reminder.model.value:
        beats = f"1/4={reminder.value:g}"
    return field("Q", f'"{reminder.text}" {beats}'.strip() if reminder.text else beats)


def _annotation(reminder: Reminder[Item]) -> Token:
    placing, _ = parted(reminder.model.ref.source)
    return Token(Kind.WORDS, f'"{placing or "^"}{reminder.text}"')
