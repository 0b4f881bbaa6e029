"""The `w:` lines of a voice as lyrics, and the rows that each played bar sings."""

from collections.abc import Iterator, Mapping, Sequence

from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.cuts.verses import Sung, choose_verses
from playthrough.music.formats.abc.lyrics import SKIP, Row, align
from playthrough.music.formats.abc.structure import Tune
from playthrough.music.order import PlayOrder

Words = Mapping[int, Sequence[Row]]  # by bar


def read_lyrics(tune: Tune, *, stacked: bool) -> list[Lyrics]:
    least = 2 if stacked else 1
    sung = (v for v in tune.voices if any(each.name == "w" and len(each.rows) >= least for each in v.underlays))
    return [_as_lyrics(align(voice, "w", strict=tune.entry.strict).bars) for voice in sung]


def rows_sung(order: PlayOrder, words: Words) -> dict[int, list[Row]]:
    """The rows of each visit that has other words than its bar."""
    if all(len(rows) < 2 for rows in words.values()):
        return {}
    chosen = choose_verses(order, _as_lyrics(words))
    return {visit: _as_rows(kept, words[order.bars[visit]]) for visit, kept in chosen.items()}


def _as_lyrics(words: Words) -> Lyrics:
    return {bar: list(_lyrics_in(words[bar])) for bar in sorted(words)}


def _lyrics_in(rows: Sequence[Row]) -> Iterator[Lyric]:
    for line, row in enumerate(rows):
        for note, item in enumerate(row):
            if item != SKIP:
                goes_on = item.endswith("-") and not item.endswith("\\-")
                text = item.replace("\\-", "-").replace("~", " ").strip("-_")
                yield Lyric(note, note, 0, line, text, not goes_on)


def _as_rows(kept: Sequence[Sung], written: Sequence[Row]) -> list[Row]:
    rows: list[Row] = [[] for _ in range(max((each.line for each in kept), default=-1) + 1)]
    for lyric, line in kept:
        row = rows[line]
        row += [SKIP] * (lyric.note + 1 - len(row))
        row[lyric.note] = written[lyric.line][lyric.note]
    return rows
