"""Unfolding XML scores from file to file, against the floor."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import floor
from benchmarks.measure import Row, median_seconds
from playthrough import music


def unfold(source: Path, target: Path, **options) -> None:
    music.load(source).unfold(**options).save(target, overwrite=True)


def against_floor(name: str, sources: Sequence[Path], at_most: float | None = None, rounds: int = 15) -> Row:
    """Both sides write a new file each time: replacing one makes some file systems wait for the disk."""
    with tempfile.TemporaryDirectory() as folder:
        numbers = count()

        def convert_all(convert: Callable[[Path, Path], None]) -> None:
            for source in sources:
                convert(source, Path(folder) / f"{next(numbers)}{source.suffix}")

        ours, least = median_seconds([partial(convert_all, each) for each in (unfold, floor.copy)], rounds)
    detail = f"{len(sources)} scores: " * (len(sources) > 1) + f"{ours * 1000:.1f} ms, floor {least * 1000:.1f} ms"
    return Row(f"{name}: time against the floor", ours / least, detail, at_most)
