"""Unfolding MEI, file to file, against lxml reading and writing the same files."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from benchmarks.measure import Row, median_seconds
from playthrough import music

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "music" / "corpus"


def run() -> Iterator[Row | str]:
    sources = sorted(CORPUS.rglob("*.mei"))
    if not sources:
        yield "MEI skipped: needs the scores in ../shared/music/corpus"
        return
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.mei"

        def floor() -> None:
            for source in sources:
                result.write_bytes(
                    etree.tostring(etree.fromstring(source.read_bytes()).getroottree(), encoding="UTF-8")
                )

        def unfold() -> None:
            for source in sources:
                music.load(source).unfold().save(result, overwrite=True)

        ours, least = median_seconds([unfold, floor], rounds=15)
    detail = f"{len(sources)} scores, {ours * 1000:.0f} ms against {least * 1000:.0f} ms"
    yield Row("MEI unfolding, as a multiple of the lxml floor", ours / least, detail, at_most=3)
