"""Unfolding MuseScore files, file to file, against the floor."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, files_under
from benchmarks.measure import Row
from benchmarks.unfolding import against_floor


def real_scores(suffix: str) -> list[Path]:
    return sorted(set(files_under(SHARED_CORPUS, suffix)) - set(drills()))


def drills() -> list[Path]:
    """These are a few bars of one note each, so they show the fixed cost of a file."""
    return files_under(SHARED_CORPUS / "musescore-tests", ".mscx")


def run() -> Iterator[Row | str]:
    if not SHARED_CORPUS.is_dir():
        yield f"MuseScore {NO_SHARED}"
        return
    yield against_floor("MuseScore .mscx", real_scores(".mscx"), at_most=2)
    yield against_floor("MuseScore .mscz", real_scores(".mscz"), at_most=3)
    yield against_floor("MuseScore tiny test files", drills())
