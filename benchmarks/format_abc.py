"""Unfolding ABC, file to file, against music21 and abc2midi."""

import compileall
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.corpus import NO_MUSIC21, files_under, music21_corpus
from benchmarks.measure import Row, median_seconds
from playthrough import music


def groups(corpus: Path) -> dict[str, list[Path]]:
    books = files_under(corpus, ".abc")
    return {
        "a book": [each for each in books if each.name == "americanfifeopus.abc"],
        "a tune a file": [each for each in books if each.parent.name == "ryansMammoth"][::25],
    }


def run() -> Iterator[Row | str]:
    if not (corpus := music21_corpus()):
        yield f"ABC {NO_MUSIC21}"
        return
    for name, sources in groups(corpus).items():
        yield _compared(name, sources)
    yield _whole_book(corpus / "oneills1850")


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


def _whole_book(folder: Path) -> Row | str:
    """Whole commands, in CPU time. abc2midi also reads every note, and writes a MIDI file for each tune."""
    if not shutil.which("abc2midi"):
        return "ABC against abc2midi skipped: needs abc2midi"
    compileall.compile_dir(Path(music.__file__).parents[1], quiet=1)  # as pip does on installing a wheel
    book = b"\n".join(each.read_bytes() for each in files_under(folder, ".abc"))
    program = Path(sys.executable).with_name("playthrough")
    commands = [[program, "music", "unfold", "book.abc", "-o", "result.abc"], ["abc2midi", "book.abc"]]
    rounds = [[_cpu_seconds(command, book) for command in commands] for _ in range(7)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    detail = f"{len(music.load(book).pieces):,} tunes, {ours:.2f} s against {theirs:.2f} s"
    return Row("ABC: O'Neill's 1850 as one book, CPU time against abc2midi", ours / theirs, detail, at_most=3)


def _cpu_seconds(command: list[str | Path], book: bytes) -> float:
    """The user and system time of a command, in a new folder that holds only the book."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "book.abc").write_bytes(book)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=folder, capture_output=True, check=False)  # a faulty tune gives a status of 1
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if len(list(Path(folder).iterdir())) == 1:
            raise RuntimeError(f"{command[0]} wrote nothing")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
