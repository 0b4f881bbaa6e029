"""Unfolding MuseScore files, file to file, against lxml reading and writing the same files."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from lxml import etree

from benchmarks.measure import Row, median_seconds
from playthrough import music

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "music" / "corpus"


def _rewritten(data: bytes) -> bytes:
    return etree.tostring(etree.fromstring(data).getroottree(), encoding="UTF-8")


def _copy(source: Path, result: Path) -> None:
    if source.suffix == ".mscx":
        result.write_bytes(_rewritten(source.read_bytes()))
        return
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, _rewritten(old.read(name)) if name.endswith(".mscx") else old.read(name))


def _row(name: str, suffix: str, sources: Sequence[Path], at_most: float | None) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        # A new file each time: replacing one makes some file systems wait for the disk.
        results = (Path(folder) / f"{number}{suffix}" for number in count())

        def floor() -> None:
            for source in sources:
                _copy(source, next(results))

        def unfold() -> None:
            for source in sources:
                music.load(source).unfold().save(next(results))

        ours, least = median_seconds([unfold, floor], rounds=15)
    detail = f"{len(sources)} scores, {ours * 1000:.0f} ms against {least * 1000:.0f} ms"
    return Row(f"MuseScore {name}, as a multiple of the lxml floor", ours / least, detail, at_most=at_most)


def run() -> Iterator[Row | str]:
    if not CORPUS.is_dir():
        yield "MuseScore skipped: needs the scores in ../shared/music/corpus"
        return
    drills = sorted((CORPUS / "musescore-tests").glob("*.mscx"))
    for suffix in (".mscx", ".mscz"):
        yield _row(f"{suffix} unfolding", suffix, sorted(set(CORPUS.rglob(f"*{suffix}")) - set(drills)), 3)
    # These are a few bars of one note each, so they show the fixed cost of a file.
    yield _row("tiny test files", ".mscx", drills, None)
