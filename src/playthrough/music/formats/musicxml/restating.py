"""The directions, sounds and chord symbols that a bar needs at its start after a cut."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lxml import etree

from playthrough.music.cuts.chord_symbols import chord_symbols_at_cuts
from playthrough.music.cuts.cut import cuts
from playthrough.music.cuts.dynamics import levels_at_cuts
from playthrough.music.cuts.markings import Marking, Markings, Reminder, Reminders, needless
from playthrough.music.cuts.pass_words import Wording
from playthrough.music.cuts.techniques import techniques_at_cuts
from playthrough.music.cuts.tempo import tempos_at_cuts
from playthrough.music.formats.musicxml.durations import Onsets
from playthrough.music.formats.musicxml.dynamics import dynamic_markings, level_mark
from playthrough.music.formats.musicxml.pass_words import Rewording
from playthrough.music.formats.musicxml.state import State
from playthrough.music.formats.musicxml.structure import Parts
from playthrough.music.formats.musicxml.survey import Survey
from playthrough.music.formats.musicxml.syntax import child_holding, copy_for_elsewhere, direction_like
from playthrough.music.formats.musicxml.techniques import Playback
from playthrough.music.formats.musicxml.tempo import tempo_mark, tempo_markings
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

Openings = dict[int, tuple[bytes, ...]]  # by visit; as markup, so that visits which need the same are edited once
Needless = dict[int, tuple[Rewording, ...]]  # by visit, the directions that go

_CHORD_PARTS = ("root-step", "root-alter", "kind", "bass-step", "bass-alter", "degree-value", "degree-alter")


def openings(score: Parts, states: Sequence[State], order: PlayOrder) -> tuple[list[Openings], list[Needless]]:
    """For each part, what its bars need after a cut, and what they need not say again."""
    found: list[Openings] = [defaultdict(tuple) for _ in score.parts]
    idle: list[Needless] = [defaultdict(tuple) for _ in score.parts]
    if order.is_straight:
        return found, idle
    onsets = [Onsets(part, state) for part, state in zip(score.parts, states, strict=True)]
    tempos = tempos_at_cuts(order, tempo_markings([part.found for part in score.parts], onsets))
    for visit, marking in needless(order, tempos):
        idle[marking.ref.part][visit] += _silenced(marking.ref.holder, unless="dynamics")
    for visit, tempo in tempos.items():
        for reminder in tempo.needed:
            found[reminder.model.ref.part][visit] += (etree.tostring(tempo_mark(reminder)),)
    for part, own_onsets, own, own_idle in zip(score.parts, onsets, found, idle, strict=True):
        levels = levels_at_cuts(order, dynamic_markings(part.found, own_onsets))
        for visit, level in needless(order, levels):
            own_idle[visit] += _silenced(child_holding(level.ref), unless="words")
        for visit, element in _of_one_part(score.root, part.found, own_onsets, order, levels):
            own[visit] += (etree.tostring(element),)
    return found, idle


def _silenced(holder: Element, unless: str) -> tuple[Rewording, ...]:
    """The change that takes a direction out, unless it also prints something else."""
    if holder.tag != "direction" or next(holder.iter(unless), None) is not None:
        return ()
    return (Rewording(len(list(holder.itersiblings("direction", preceding=True))), Wording("")),)


def _of_one_part(
    root: Element, found: Survey, onsets: Onsets, order: PlayOrder, levels: Mapping[int, Reminders[Element]]
) -> Iterator[tuple[int, Element]]:
    yield from _techniques(root, found, onsets, order)
    for visit, level in levels.items():
        yield from ((visit, level_mark(reminder)) for reminder in level.needed)
    for visit, chord in chord_symbols_at_cuts(order, Markings(found["harmony"], _read_chord, onsets.of)).items():
        yield from ((visit, _chord_mark(reminder)) for reminder in chord.needed)


def _techniques(root: Element, found: Survey, onsets: Onsets, order: PlayOrder) -> Iterator[tuple[int, Element]]:
    """Words and their playback. The first sound goes with the first words, where programs look for it."""
    words = techniques_at_cuts(order, Markings(found["words"], _read_words, onsets.of))
    playback = Playback(root, found, onsets, order)
    for cut in cuts(order) if words or playback.changes else ():
        directions = [_words_mark(each) for each in words[cut.visit].needed] if cut.visit in words else []
        played = playback.restated(cut)
        if directions and played and played[0].tag == "sound":
            directions[0].append(played.pop(0))
        yield from ((cut.visit, element) for element in (*directions, *played))


def _read_words(words: Element) -> Marking[Element]:
    return Marking(words, "words", words.text or "")


def _words_mark(reminder: Reminder[Element]) -> Element:
    words = copy_for_elsewhere(reminder.model.ref)
    words.text = reminder.text
    return direction_like(child_holding(reminder.model.ref), [words])


def _read_chord(harmony: Element) -> Marking[Element] | None:
    """A harmony without a root is an analysis."""
    if harmony.find("root") is None:
        return None
    return Marking(harmony, "sign", " ".join((each.text or "").strip() for each in harmony.iter(*_CHORD_PARTS)))


def _chord_mark(reminder: Reminder[Element]) -> Element:
    harmony = copy_for_elsewhere(reminder.model.ref)
    etree.strip_elements(harmony, "offset")
    return harmony
