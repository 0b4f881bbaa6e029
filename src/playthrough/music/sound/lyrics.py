"""The syllables that are sung along a route."""

from collections import defaultdict
from collections.abc import Iterator

from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.cuts.passes import time_through
from playthrough.music.cuts.verses import sung_aloud
from playthrough.music.formats.notes import INSTANT, Notes, Syllable
from playthrough.music.limits import refuse_many_notes
from playthrough.music.order import PlayOrder


def sung(order: PlayOrder, notes: Notes) -> Iterator[tuple[int, Syllable]]:
    """Each syllable with its visit: for each singer, those of one verse."""
    refuse_many_notes(sum(len(notes.syllables[bar]) for bar in order.bars))
    for lyrics in _by_part(notes):
        for visit, lyric in sung_aloud(order, lyrics):
            yield visit, notes.syllables[order.bars[visit]][lyric.ref]
    for visit, bar in enumerate(order.bars):
        time = order.verse(visit) or time_through(order, visit)
        yield from ((visit, each) for each in notes.syllables[bar] if time in each.passes)


def _by_part(notes: Notes) -> list[Lyrics]:
    """The syllables that name no pass of their own."""
    parts: defaultdict[int, dict[int, list[Lyric]]] = defaultdict(dict)
    for bar, syllables in enumerate(notes.syllables):
        for ref, each in enumerate(syllables):
            if not each.passes:
                note = round(each.offset / INSTANT)
                lyric = Lyric(ref, note, each.voice, each.line, each.text, each.ends_word, each.language)
                parts[each.part].setdefault(bar, []).append(lyric)
    return list(parts.values())
