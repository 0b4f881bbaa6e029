"""Leave in each played bar the lyrics that it sings."""

import re
from collections import defaultdict
from collections.abc import Sequence

from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.cuts.verses import Sung, choose_verses
from playthrough.music.formats.stencil import Stencil, split_at
from playthrough.music.formats.xml import escaped
from playthrough.music.order import PlayOrder

_NUMBER, _NAME = re.compile(rb' number="([^"]*)"'), re.compile(rb' name="([^"]*)"')
_HEIGHT = re.compile(rb' (?:default|relative)-y="[^"]*"')


def write_verses(lyrics: Lyrics, names: Sequence[str], order: PlayOrder, contents: list[bytes]) -> None:
    """Change the bars of one part, which are given visit by visit. `names` are those of its lines."""
    lines = {escaped(name).encode(): line for line, name in enumerate(names)}
    bars: dict[tuple[int, bytes], _Bar] = {}
    for visit, kept in choose_verses(order, lyrics).items():
        key = order.bars[visit], contents[visit]
        if key not in bars:
            bars[key] = _Bar(contents[visit], lyrics[order.bars[visit]], lines)
        contents[visit] = bars[key].with_only(kept, names)


class _Bar:
    """A bar's markup. Its lyrics are found by note and line, since a cut may have added or removed some."""

    def __init__(self, content: bytes, written: Sequence[Lyric], lines: dict[bytes, int]) -> None:
        pieces = split_at(b"lyric", content)
        known, own_lines = {(lyric.note, lyric.line) for lyric in written}, {lyric.line for lyric in written}
        self._holes: defaultdict[tuple[int | None, int], list[int]] = defaultdict(list)
        note = 0
        for hole, (before, markup) in enumerate(zip(pieces[::2], pieces[1::2], strict=False)):
            note += before.count(b"</note>") - before.count(b"<chord")
            if (line := lines.get(_name_in(markup.partition(b">")[0]), -1)) in own_lines:
                # One that is not known is the new end of an extender, and goes with its line.
                self._holes[note if (note, line) in known else None, line].append(hole)
        self._stencil = Stencil(pieces, {hole for holes in self._holes.values() for hole in holes})

    def with_only(self, kept: Sequence[Sung], names: Sequence[str]) -> bytes:
        filling = []
        for lyric, line in kept:
            for hole in (*self._holes.get((lyric.note, lyric.line), ()), *self._holes.get((None, lyric.line), ())):
                markup = self._stencil.syllables[hole]
                filling.append((hole, markup if line == lyric.line else _moved(markup, names[line])))
        return self._stencil.filled(filling)


def _name_in(tag: bytes) -> bytes:
    for pattern in (_NUMBER, _NAME):
        if (found := pattern.search(tag)) and found[1]:
            return found[1]
    return b"1"


def _moved(markup: bytes, name: str) -> bytes:
    """The lyric on another line, without the height that it had on its own."""
    tag, bracket, rest = markup.partition(b">")
    tag, value = _HEIGHT.sub(b"", tag), escaped(name).encode()
    if found := _NUMBER.search(tag) or _NAME.search(tag):
        return tag[: found.start(1)] + value + tag[found.end(1) :] + bracket + rest
    return tag.replace(b"<lyric", b'<lyric number="%s"' % value) + bracket + rest
