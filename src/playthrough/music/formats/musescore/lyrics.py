"""Read the lyrics of each staff, and leave in each played bar those that it sings."""

import re
from collections import defaultdict
from functools import cache
from itertools import islice
from weakref import WeakKeyDictionary

from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.formats.musescore.directions import words_of
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, whole
from playthrough.music.formats.stencil import Stencil, split_at
from playthrough.music.formats.xml import Element

_VOICES = 4
_READ = WeakKeyDictionary[Sheet, dict[int, Lyrics]]()  # both the warnings and the writer ask
_LINE = re.compile(rb"<no>[^<]*</no>\s*")


def read_lyrics(sheet: Sheet, *, stacked: bool) -> dict[int, Lyrics]:
    """By staff. A lyric's `ref` is its place among those of its bar; an empty one is left out."""
    if stacked and not sheet.has("no"):
        return {}
    if sheet not in _READ:
        _READ[sheet] = _read(sheet)
    return _READ[sheet]


def _read(sheet: Sheet) -> dict[int, Lyrics]:
    voice_of = cache(_voice_of)
    staves: defaultdict[int, defaultdict[int, list[Lyric]]] = defaultdict(lambda: defaultdict(list))
    chord, place, voice, note, ref = None, None, 0, 0, 0
    for staff, bar, element in sheet.find_many("Lyrics"):
        ref = ref + 1 if (staff, bar) == place else 0
        place = staff, bar
        if (parent := element.getparent()) is not chord and parent is not None:
            chord, note = parent, ref
            voice = whole(child(parent, "track")) % _VOICES if sheet.flat else voice_of(parent.getparent())
        line, text, ends_word = _syllable(element)
        if text.strip():
            staves[staff][bar].append(Lyric(ref, note, voice, line, text, ends_word))
    return {staff: dict(bars) for staff, bars in staves.items()}


def _syllable(lyric: Element) -> tuple[int, str, bool]:
    """Its line, its text, and whether that ends a word."""
    line, text, ends_word = 0, "", True
    for each in lyric:
        tag = each.tag
        if tag == "text":
            text = words_of(lyric).strip() or "\u203f" if len(each) else each.text or ""  # else it is a lone symbol
        elif tag == "no":
            line = whole(each)
        elif tag == "syllabic":
            ends_word = each.text not in ("begin", "middle")
    return line, text, ends_word


def _voice_of(voice: Element | None) -> int:
    if voice is None:
        return 0
    return len(list(islice(voice.itersiblings("voice", preceding=True), _VOICES - 1)))


class Verses:
    """Gives each visit its own verse of the stacked lyrics."""

    def __init__(self, edits: Edits) -> None:
        self._edits, self._staves = edits, read_lyrics(edits.sheet, stacked=True)

    def choose(self, staff: int, markups: list[bytes]) -> None:
        """Change the bars of one staff, which are given visit by visit."""
        if staff not in self._staves:
            return
        from playthrough.music.cuts.verses import choose_verses

        order = self._edits.order
        stencils: dict[tuple[int, bytes], Stencil[bytes] | None] = {}
        for visit, kept in choose_verses(order, self._staves[staff]).items():
            key = order.bars[visit], markups[visit]
            if key not in stencils:
                stencils[key] = self._stencil(staff, *key)
            if stencil := stencils[key]:
                filling = ((lyric.ref, _on_line(stencil.syllables[lyric.ref], line)) for lyric, line in kept)
                markups[visit] = stencil.filled(filling)

    def _stencil(self, staff: int, bar: int, markup: bytes) -> Stencil[bytes] | None:
        """None if the syllables in the markup are not those that were read, as when one stands inside another."""
        pieces = split_at(b"Lyrics", markup)
        if len(pieces) // 2 == len(list(self._edits.sheet.bars[staff][bar].iter("Lyrics"))):
            return Stencil(pieces, {lyric.ref for lyric in self._staves[staff][bar]})
        self._edits.report(bar, "the verses here cannot be told apart, so all stay; save it from MuseScore")
        return None


def _on_line(markup: bytes, line: int) -> bytes:
    """A syllable only ever moves up, and the first line has no number."""
    return _LINE.sub(b"<no>%d</no>" % line if line else b"", markup, count=1)
