"""Verses: the text spines to the right of one spine of notes, or the strophes of one text spine."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from playthrough.music.cuts.verses import verses_sung
from playthrough.music.formats.kern.edits import Edits
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout, Spine
from playthrough.music.formats.kern.structure import Bar
from playthrough.music.formats.kern.syntax import DATA, Records
from playthrough.music.order import PlayOrder

_TEXT = ("**text", "**silbe")
_NO_SYLLABLE = frozenset(".|%")  # the last two mark a held syllable and a rest


@lru_cache(maxsize=64)
def _verse_columns(layout: Layout) -> dict[Spine, list[int]]:
    """For each spine of notes with several verses, their columns."""
    verses: defaultdict[Spine, list[int]] = defaultdict(list)
    singer = None
    for column, spine in enumerate(layout):
        if spine.has_notes:
            singer = spine
        elif singer and spine.kind in _TEXT:
            verses[singer].append(column)
    return {singer: columns for singer, columns in verses.items() if len(columns) > 1}


class _Run(NamedTuple):
    """Lines of data in one bar that have the same spines."""

    lines: list[int]
    layout: Layout
    verses: dict[Spine, list[int]]


def choose_verses(piece: Piece, order: PlayOrder, edits: Edits) -> set[Spine]:
    """Put each hearing's verse in the first text column, and empty the others. Returns the spines that changed."""
    if not any(spine.kind in _TEXT for spine in piece.spines):
        return set()
    runs = [list(_runs(piece.records, bar)) for bar in piece.bars]
    changed: set[Spine] = set()
    for singer, verses in _sung(piece.records, runs).items():
        for visit, verse in enumerate(verses_sung(order, verses)):
            if verse is None:
                continue
            for run in runs[order.bars[visit]]:
                if columns := run.verses.get(singer):
                    changed.update([run.layout[column] for column in columns])
                    for line in run.lines:
                        _keep(edits.row(visit, line), columns, verse)
    return changed


def _runs(records: Records, bar: Bar) -> Iterator[_Run]:
    for layout, lines in groupby(records.of_kind(DATA, bar.first, bar.stop), records.layouts.__getitem__):
        if verses := _verse_columns(layout):
            yield _Run(list(lines), layout, verses)


def _sung(records: Records, runs: Sequence[Sequence[_Run]]) -> Mapping[Spine, Mapping[int, set[int]]]:
    """For each singer and bar, the verses that have a syllable there."""
    sung: defaultdict[Spine, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for bar, own in enumerate(runs):
        for run in own:
            tokens = list(zip(*map(records.tokens, run.lines), strict=True))
            for singer, columns in run.verses.items():
                sung[singer][bar] |= {n for n, at in enumerate(columns) if not _NO_SYLLABLE.issuperset(tokens[at])}
    return sung


def _keep(tokens: list[str], columns: list[int], verse: int) -> None:
    kept = tokens[columns[verse]] if verse < len(columns) else "."
    for column in columns:
        tokens[column] = "."
    tokens[columns[0]] = kept
