"""Verses: the text spines to the right of one spine of notes, or the strophes of one text spine."""

from collections import defaultdict
from functools import lru_cache

from playthrough.music.formats.kern.edits import Edits
from playthrough.music.formats.kern.records import DATA
from playthrough.music.formats.kern.signs import Piece
from playthrough.music.formats.kern.spines import Layout, Spine
from playthrough.music.formats.verses import verses_sung
from playthrough.music.route import Path

_TEXT = ("**text", "**silbe")
_NO_SYLLABLE = (".", "|", "%")  # the last two mark a held syllable and a rest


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


def choose_verses(piece: Piece, path: Path, edits: Edits) -> set[Spine]:
    """Put each hearing's verse in the first text column, and empty the others. Returns the spines that changed."""
    if not any(spine.kind in _TEXT for spine in piece.spines):
        return set()
    records = piece.records
    lines = [records.of_kind(DATA, bar.first, bar.stop) for bar in piece.bars]
    sung: defaultdict[Spine, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for bar, data in enumerate(lines):
        for line in data:
            for singer, columns in _verse_columns(records.layouts[line]).items():
                tokens = records.tokens(line)
                sung[singer][bar].update(n for n, column in enumerate(columns) if tokens[column] not in _NO_SYLLABLE)
    changed: set[Spine] = set()
    for singer, verses in sung.items():
        for visit, verse in enumerate(verses_sung(path, verses)):
            if verse is None:
                continue
            for line in lines[path.bars[visit]]:
                if columns := _verse_columns(records.layouts[line]).get(singer, []):
                    _keep(edits.row(visit, line), columns, verse)
                    changed.update(records.layouts[line][column] for column in columns)
    return changed


def _keep(tokens: list[str], columns: list[int], verse: int) -> None:
    kept = tokens[columns[verse]] if verse < len(columns) else "."
    for column in columns:
        tokens[column] = "."
    tokens[columns[0]] = kept
