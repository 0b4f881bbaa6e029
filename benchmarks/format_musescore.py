"""Unfolding MuseScore files, file to file, against the floor."""

from collections.abc import Iterator

from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, files_under
from benchmarks.measure import Row
from benchmarks.unfolding import against_floor


def run() -> Iterator[Row | str]:
    if not SHARED_CORPUS.is_dir():
        yield f"MuseScore {NO_SHARED}"
        return
    drills = files_under(SHARED_CORPUS / "musescore-tests", ".mscx")
    for suffix in (".mscx", ".mscz"):
        scores = [each for each in files_under(SHARED_CORPUS, suffix) if each not in drills]
        yield against_floor(f"MuseScore {suffix}", scores, at_most=2 if suffix == ".mscx" else 3)
    # These are a few bars of one note each, so they show the fixed cost of a file.
    yield against_floor("MuseScore tiny test files", drills)
