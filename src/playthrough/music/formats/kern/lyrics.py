"""Verses: the text spines to the right of one spine of notes, or the strophes of one text spine."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from playthrough.music.cuts.lyrics import Lyric, Lyrics
from playthrough.music.cuts.verses import Sung, choose_verses
from playthrough.music.formats.kern.edits import Edits
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout, Spine
from playthrough.music.formats.kern.structure import Bar
from playthrough.music.formats.kern.syntax import DATA, Records
from playthrough.music.order import PlayOrder

_TEXT = ("**text", "**silbe")
_NULL, _HELD, _REST = ".", "|", "%"


@lru_cache(maxsize=64)
def _verse_columns(layout: Layout) -> dict[Spine, list[int]]:
    """For each spine of notes that has words, the columns of its verses."""
    verses: defaultdict[Spine, list[int]] = defaultdict(list)
    singer = None
    for column, spine in enumerate(layout):
        if spine.has_notes:
            singer = spine
        elif singer and spine.kind in _TEXT:
            verses[singer].append(column)
    return dict(verses)


class _Run(NamedTuple):
    """Lines of data in one bar that have the same spines."""

    lines: list[int]
    layout: Layout
    verses: dict[Spine, list[int]]


def read_lyrics(piece: Piece, *, stacked: bool) -> dict[Spine, Lyrics]:
    """By the spine of notes that sings them. A lyric's `ref` and `note` are the line of its record."""
    if not any(spine.kind in _TEXT for spine in piece.spines):
        return {}
    found: defaultdict[Spine, dict[int, list[Lyric]]] = defaultdict(dict)
    runs = [(index, run) for index, bar in enumerate(piece.bars) for run in _runs(piece.records, bar)]
    singers = {singer for _, run in runs for singer, columns in run.verses.items() if len(columns) > 1 or not stacked}
    for bar, run in runs if singers else ():
        rows = [(line, piece.records.tokens(line)) for line in run.lines]
        for singer, columns in run.verses.items():
            if singer in singers and (lyrics := _lyrics_in(rows, columns)):
                found[singer].setdefault(bar, []).extend(lyrics)
    return dict(found)


def _runs(records: Records, bar: Bar) -> Iterator[_Run]:
    for layout, lines in groupby(records.of_kind(DATA, bar.first, bar.stop), records.layouts.__getitem__):
        if verses := _verse_columns(layout):
            yield _Run(list(lines), layout, verses)


def _lyrics_in(rows: Sequence[tuple[int, Sequence[str]]], columns: Sequence[int]) -> list[Lyric]:
    """`rows` are lines of data, each with its tokens."""
    lyrics = []
    for line, tokens in rows:
        for verse, column in enumerate(columns):
            if (token := tokens[column]) not in (_NULL, _REST):
                lyrics.append(Lyric(line, line, 0, verse, "" if token == _HELD else token, not token.endswith("-")))
    return lyrics


def keep_verses(piece: Piece, order: PlayOrder, staves: Mapping[Spine, Lyrics], edits: Edits) -> set[Spine]:
    """Put what each visit sings in the first text columns, and empty the others. Returns the spines that changed."""
    changed: set[Spine] = set()
    runs = cache(lambda bar: list(_runs(piece.records, piece.bars[bar])))
    for singer, lyrics in staves.items():
        for visit, kept in choose_verses(order, lyrics).items():
            by_record: defaultdict[int, list[Sung]] = defaultdict(list)
            for each in kept:
                by_record[each.lyric.ref].append(each)
            for run in runs(order.bars[visit]):
                if columns := run.verses.get(singer):
                    changed.update([run.layout[column] for column in columns])
                    for line in run.lines:
                        _keep(edits.row(visit, line), columns, by_record[line])
    return changed


def _keep(tokens: list[str], columns: Sequence[int], kept: Sequence[Sung]) -> None:
    written = tokens.copy()
    for column in columns:
        tokens[column] = _NULL
    if written[columns[0]] == _REST:
        tokens[columns[0]] = _REST
    for lyric, line in kept:
        if line < len(columns):
            tokens[columns[line]] = written[columns[lyric.line]]
