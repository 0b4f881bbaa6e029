"""Give each hearing its verse."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from playthrough.music.cuts.verses import singers, verses_sung
from playthrough.music.formats.musescore.edits import Edits
from playthrough.music.formats.musescore.structure import Sheet
from playthrough.music.formats.musescore.syntax import child, whole
from playthrough.music.formats.xml import Element
from playthrough.music.order import PlayOrder

Syllable = tuple[int, int] | None  # its voice and line; an empty one makes no verse
Moves = dict[Syllable, int | None]  # the line to which such syllables move, or None if they go

_VOICES = 4
_START = re.compile(rb"<Lyrics(?=[\s/>])")
_LINE = re.compile(rb"<no>[^<]*</no>\s*")


class Verses:
    """Verses are cut out of a bar's markup, since in a song nearly every bar would else be copied as a tree."""

    def __init__(self, edits: Edits) -> None:
        self._edits, self._staves = edits, _syllables(edits.sheet)

    def choose(self, staff: int, markups: list[bytes]) -> None:
        """Change the bars of one staff, which are given visit by visit."""
        bars, order = self._staves.get(staff, {}), self._edits.order
        for visit, moves in _moves(order, bars).items():
            bar = order.bars[visit]
            head, *pieces = _START.split(markups[visit])
            if _are_alike(pieces, bars[bar]):
                markups[visit] = b"".join([head, *_moved(pieces, bars[bar], moves)])
            else:
                self._edits.report(bar, "the verses here cannot be told apart, so all stay; save it from MuseScore")


def _are_alike(pieces: Sequence[bytes], syllables: Sequence[Syllable]) -> bool:
    """Old markup in a comment, or a syllable inside another, upsets the count."""
    whole_ones = (piece.count(b"</Lyrics>") == 1 for piece, each in zip(pieces, syllables, strict=True) if each)
    return len(pieces) == len(syllables) and all(whole_ones)


def _moved(pieces: Sequence[bytes], syllables: Sequence[Syllable], moves: Moves) -> Iterator[bytes]:
    """Each piece runs from the name in one syllable's start tag to the next syllable."""
    for piece, syllable in zip(pieces, syllables, strict=True):
        if syllable not in moves:
            yield b"<Lyrics" + piece
        elif (line := moves[syllable]) is None:
            yield piece.partition(b"</Lyrics>")[2].lstrip()
        else:
            yield b"<Lyrics" + _LINE.sub(b"<no>%d</no>" % line if line else b"", piece, 1)


def _syllables(sheet: Sheet) -> dict[int, dict[int, list[Syllable]]]:
    """By staff and bar, in written order. There are none to choose from if all stand on the first line."""
    lines = {element.getparent(): whole(element) for _, _, element in sheet.find("no")}
    staves: defaultdict[int, dict[int, list[Syllable]]] = defaultdict(dict)
    chord, voice = None, 0
    for staff, bar, lyric in sheet.find("Lyrics") if lines else ():
        if (parent := lyric.getparent()) is not chord and parent is not None:
            chord, voice = parent, _voice_of(parent)
        text = child(lyric, "text")
        is_sung = text is not None and ((text.text or "").strip() or len(text))
        staves[staff].setdefault(bar, []).append((voice, lines.get(lyric, 0)) if is_sung else None)
    return staves


def _voice_of(chord: Element) -> int:
    if (voice := chord.getparent()) is None or voice.tag != "voice":
        return whole(child(chord, "track")) % _VOICES
    return len(list(islice(voice.itersiblings("voice", preceding=True), _VOICES - 1)))


def _moves(order: PlayOrder, bars: dict[int, list[Syllable]]) -> dict[int, Moves]:
    """By visit, what changes in one staff."""
    used = {bar: set(filter(None, syllables)) for bar, syllables in bars.items()}
    lines_of: defaultdict[int, set[int]] = defaultdict(set)
    for voice, line in set[tuple[int, int]]().union(*used.values()):
        lines_of[voice].add(line)
    groups, moves = singers(lines_of), defaultdict[int, Moves](dict)
    for voices in groups:
        top = min(min(lines_of[voice]) for voice in voices) if len(groups) > 1 else 0
        lines = {bar: {line for voice, line in found if voice in voices} for bar, found in used.items()}
        for visit, verse in _kept(order, lines):
            for line in lines[order.bars[visit]]:
                if not line == verse == top:
                    moves[visit] |= {(voice, line): top if line == verse else None for voice in voices}
    return moves


def _kept(order: PlayOrder, lines: dict[int, set[int]]) -> Iterator[tuple[int, int]]:
    """The visits on which one verse is sung, and that verse."""
    sung = verses_sung(order, lines)
    on_one_line = any(verse is not None for verse in sung)
    for visit, (bar, verse) in enumerate(zip(order.bars, sung, strict=True)):
        here = lines.get(bar, ())
        if len(here) > 1:
            on_one_line = verse is not None
        # A lone second verse, as under a second ending, moves up with its neighbours: hyphens keep to a line.
        if here and on_one_line:
            yield visit, min(here) if verse is None else verse
