"""Unfolding MEI, file to file, against the floor."""

from collections.abc import Iterator

from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, files_under
from benchmarks.measure import Row
from benchmarks.unfolding import against_floor


def run() -> Iterator[Row | str]:
    if not SHARED_CORPUS.is_dir():
        yield f"MEI {NO_SHARED}"
        return
    yield against_floor("MEI", files_under(SHARED_CORPUS, ".mei"), at_most=2)
