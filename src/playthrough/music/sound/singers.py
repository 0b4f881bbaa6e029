"""Singers who share a part, as sopranos and altos share a staff in a hymn."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from statistics import fmean

from playthrough.music.formats.notes import INSTANT
from playthrough.music.formats.parts import choose_part
from playthrough.music.sound.walk import Struck

_SINGERS = "SATB"  # from the top
_SPELLINGS = {
    "S": "s sop sopr sopran soprano sopranos soprani",
    "A": "a alt alto altos alti contralto",
    "T": "t ten tenor tenors tenore tenori ténor",
    "B": "b bass basses basso bassi basse",
    "SA": "sa women",
    "TB": "tb men",
    "SATB": "satb",
    "": "and und et e y",
}
_MEANINGS = {word: singers for singers, words in _SPELLINGS.items() for word in words.split()}
_LONGEST_CHORD = 32  # of the notes begun earlier, only so many are looked at


def singers_in(name: str) -> str:
    """The initials of the singers that a name lists, from the top: `SA` for "Soprano Alto". None if it says more."""
    words = re.findall(r"\w+", name.casefold())
    if not all(word in _MEANINGS for word in words):
        return ""
    named = "".join(_MEANINGS[word] for word in words)
    return "".join(singer for singer in _SINGERS if singer in named)


def choose_singer(names: Sequence[str], wanted: str | int) -> tuple[int, str]:
    """The index of the part that is meant, and the initial of a singer if only one of those who share it is."""
    singer = singers_in(str(wanted))
    holders = [part for part, name in enumerate(names) if len(singer) == 1 and singer in singers_in(name)]
    if len(holders) == 1 and len(singers_in(names[holders[0]])) > 1 and wanted not in names:
        return holders[0], singer
    return choose_part(names, wanted), ""


def find_singers(struck: Sequence[Struck], names: Sequence[str]) -> None:
    """Give each note of a part that singers share the initials of those who sing it."""
    shared = {part: singers for part, name in enumerate(names) if len(singers := singers_in(name)) > 1}
    by_part: defaultdict[int, list[Struck]] = defaultdict(list)
    for each in struck if shared else ():
        by_part[each.note.part].append(each)
    for part, singers in shared.items():
        heights = _heights(by_part[part])
        for _, in_bar in groupby(by_part[part], key=lambda each: each.visit):
            _divide(list(in_bar), singers, heights)


def _divide(notes: Sequence[Struck], singers: str, heights: Mapping[Hashable, float]) -> None:
    """A bar with a voice for each singer is divided by its voices, and any other by its chords."""
    voices = sorted(dict.fromkeys(each.note.voice for each in notes), key=heights.__getitem__, reverse=True)
    if len(voices) == len(singers):
        for each in notes:
            each.singers = singers[voices.index(each.note.voice)]
    else:
        for each, initials in zip(notes, _by_pitch(notes, singers), strict=True):
            each.singers = initials


def _heights(notes: Sequence[Struck]) -> dict[Hashable, float]:
    """The mean pitch of each voice. Voices that cross for a while keep their singers."""
    pitches: defaultdict[Hashable, list[int]] = defaultdict(list)
    for each in notes:
        pitches[each.note.voice].append(each.note.pitch)
    return {voice: fmean(own) for voice, own in pitches.items()}


def _by_pitch(notes: Sequence[Struck], singers: str) -> Iterator[str]:
    """The singers divide each chord from the top, and sing a single note together. `notes` are in order of time."""
    for index, each in enumerate(notes):
        near = notes[max(index - _LONGEST_CHORD, 0) : index + _LONGEST_CHORD]
        held = {other.note.pitch for other in near if other.start - INSTANT < each.start < other.end - INSTANT}
        chord = sorted(held | {each.note.pitch}, reverse=True)
        place = chord.index(each.note.pitch)
        first = place * len(singers) // len(chord)
        yield singers[first : max((place + 1) * len(singers) // len(chord), first + 1)]
