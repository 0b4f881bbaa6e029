"""Unfolding ABC, file to file, against music21."""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.corpus import NO_MUSIC21, files_under, music21_corpus
from benchmarks.measure import Row, median_seconds
from playthrough import music


def run() -> Iterator[Row | str]:
    if not (corpus := music21_corpus()):
        yield f"ABC {NO_MUSIC21}"
        return
    books = files_under(corpus, ".abc")
    groups = {
        "a book": [each for each in books if each.name == "americanfifeopus.abc"],
        "a tune a file": [each for each in books if each.parent.name == "ryansMammoth"][::25],
    }
    for name, sources in groups.items():
        yield _compared(name, sources)


def _compared(name: str, sources: list[Path]) -> Row:
    from music21 import converter, exceptions21, stream

    def peer() -> None:
        """music21 cannot write ABC, so it only reads and expands. A tune that it refuses costs it nothing more."""
        for source in sources:
            parsed = converter.parse(source, forceSource=True, storePickle=False)
            for tune in parsed.scores if isinstance(parsed, stream.Opus) else [parsed]:
                with suppress(exceptions21.Music21Exception):
                    tune.expandRepeats()

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):

        def unfold() -> None:
            for source in sources:
                music.load(source).unfold().save(Path(folder) / "result.abc", overwrite=True)

        ours, theirs = median_seconds([unfold, peer], rounds=3)
    tunes = sum(len(music.load(source).pieces) for source in sources)
    detail = f"{tunes} tunes, {ours * 1000:.0f} ms against {theirs * 1000:.0f} ms"
    return Row(f"ABC unfolding, times faster than music21 ({name})", theirs / ours, detail, at_least=50)
