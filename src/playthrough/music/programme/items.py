"""From the items that a user names to their pieces."""

import os
from collections.abc import Iterable, Iterator

from playthrough.errors import PlaythroughError
from playthrough.files import StrPath
from playthrough.music.batch.sources import find_sources
from playthrough.music.score import Score, load

Source = StrPath | Score
Item = Source | tuple[Source, int | str]


def chosen_pieces(items: Iterable[Item]) -> Iterator[tuple[Score, int | str | None]]:
    """Each score with the piece that is asked of it, or None for all. A book that is named again is read once."""
    loaded: dict[str, Score] = {}
    for item in items:
        source, piece = item if isinstance(item, tuple) else _split(item)
        if isinstance(source, Score):
            yield source, piece
            continue
        if not isinstance(source, str | os.PathLike):
            raise PlaythroughError(f"an item is a file, FILE#PIECE or a Score, not {type(source).__name__}")
        for file, _ in find_sources([source]):
            if file not in loaded:
                loaded[file] = load(file)
            yield loaded[file], piece


def _split(item: Source) -> tuple[Source, str | None]:
    """`FILE#PIECE`. A file's name may hold a # too, as in `Prelude in F#.mscz`, and so may a title."""
    if not isinstance(item, str) or os.path.exists(item):
        return item, None
    splits = [(item[:at], item[at + 1 :]) for at, character in enumerate(item) if character == "#"]
    found = next((each for each in splits if each[0] == "-" or os.path.exists(each[0])), None)
    return found or (item, None)
