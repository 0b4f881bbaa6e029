"""Unfolding MEI, file to file, against the floor."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import floor
from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, files_under
from benchmarks.measure import Row, median_seconds
from playthrough import music


def against_floor(name: str, sources: Sequence[Path], at_most: float | None = None) -> Row:
    """Both sides write a new file each time: replacing one makes some file systems wait for the disk."""
    with tempfile.TemporaryDirectory() as folder:
        numbers = count()

        def convert_all(convert: Callable[[Path, Path], None]) -> None:
            for source in sources:
                convert(source, Path(folder) / f"{next(numbers)}{source.suffix}")

        ours, least = median_seconds([partial(convert_all, each) for each in (_unfold, floor.copy)], rounds=15)
    detail = f"{len(sources)} scores, {ours * 1000:.0f} ms against {least * 1000:.0f} ms"
    return Row(f"{name}, as a multiple of the lxml floor", ours / least, detail, at_most=at_most)


def _unfold(source: Path, target: Path) -> None:
    music.load(source).unfold().save(target)


def run() -> Iterator[Row | str]:
    if not SHARED_CORPUS.is_dir():
        yield f"MEI {NO_SHARED}"
        return
    yield against_floor("MEI unfolding", files_under(SHARED_CORPUS, ".mei"), at_most=3)
