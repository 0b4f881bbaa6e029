"""The syllables that are sung along a route."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping

from playthrough.music.cuts.passes import time_through
from playthrough.music.cuts.verses import singers, verses_sung
from playthrough.music.formats.notes import Notes, Syllable, is_heard
from playthrough.music.limits import refuse_many_notes
from playthrough.music.order import PlayOrder

Bars = defaultdict[int, list[Syllable]]


def sung(order: PlayOrder, notes: Notes) -> Iterator[tuple[int, Syllable]]:
    """Each syllable with its visit: for each singer, those of one verse."""
    refuse_many_notes(sum(len(notes.syllables[bar]) for bar in order.bars))
    for bars in _by_singer(notes):
        lines = {bar: {each.line for each in syllables if not each.passes} for bar, syllables in bars.items()}
        for visit, verse in enumerate(_verses(order, lines)):
            time = time_through(order, visit)
            for each in bars.get(order.bars[visit], ()):
                if is_heard(each.passes, time) if each.passes else each.line == verse:
                    yield visit, each


def _by_singer(notes: Notes) -> list[Bars]:
    lines: defaultdict[int, defaultdict[Hashable, set[int]]] = defaultdict(lambda: defaultdict(set))
    for syllables in notes.syllables:
        for each in syllables:
            lines[each.part][each.voice].add(each.line)
    groups = [(part, group) for part, voices in lines.items() for group in singers(voices)]
    singer_of = {(part, voice): index for index, (part, group) in enumerate(groups) for voice in group}
    found: list[Bars] = [defaultdict(list) for _ in groups]
    for bar, syllables in enumerate(notes.syllables):
        for each in syllables:
            found[singer_of[each.part, each.voice]][bar].append(each)
    return found


def _verses(order: PlayOrder, lines: Mapping[int, Collection[int]]) -> Iterator[int | None]:
    """One line for each visit. A page may keep several verses, but a singer takes that of the hearing."""
    for bar, hearing, verse in zip(order.bars, order.hearings, verses_sung(order, lines), strict=True):
        here = sorted(lines.get(bar, ()))
        yield here[(hearing - 1) % len(here)] if verse is None and here else verse
