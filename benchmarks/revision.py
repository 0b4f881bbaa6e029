"""The working tree against an earlier revision: `python -m benchmarks.revision REVISION`.

Ratios from two runs of the other benchmarks differ too much to show a small loss. Here each side has a process of its
own, the two take turns at each job, and the median of the rounds' ratios counts.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import floor, format_abc, format_kern, format_musescore, musicxml
from benchmarks.corpus import PERFORMANCES, SHARED_CORPUS, cases_in, files_under, music21_corpus
from benchmarks.history import ROOT, source_at
from benchmarks.measure import Row, seconds_of
from benchmarks.unfolding import unfold
from playthrough import music

ROUNDS = 41


def unfold_all(folder: Path, *sources: str) -> None:
    for number, source in enumerate(map(Path, sources)):
        unfold(source, folder / f"{number}{source.suffix}")


def match(folder: Path, score: str, performance: str) -> None:
    music.load(score).match(performance)


def command(folder: Path, source: str) -> None:
    arguments = ["-m", "playthrough", "music", "unfold", source, "-o", folder / "result.mxl"]
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def serve() -> None:
    """Answer each job on standard input with its seconds."""
    jobs = {job.__name__: job for job in (unfold_all, match, command)}
    for line in sys.stdin:
        name, *files = json.loads(line)
        with tempfile.TemporaryDirectory() as folder:
            seconds = seconds_of(partial(jobs[name], Path(folder), *files))
        print(seconds, flush=True)


def start(source: Path) -> subprocess.Popen:
    compileall.compile_dir(source, quiet=1)
    arguments = [sys.executable, "-c", "from benchmarks.revision import serve; serve()"]
    environment = os.environ | {"PYTHONPATH": str(source)}
    return subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def ratio(sides: Sequence[subprocess.Popen], job: str, files: Sequence[Path], rounds: int = ROUNDS) -> float:
    def seconds(side: subprocess.Popen) -> float:
        print(json.dumps([job, *map(str, files)]), file=side.stdin, flush=True)
        return float(side.stdout.readline())

    _with_imports, *times = [list(map(seconds, sides)) for _ in range(rounds + 1)]
    return statistics.median(now / before for before, now in times)


def scores(corpus: Path, scratch: Path) -> Iterator[tuple[str, list[Path]]]:
    for name, zipped in musicxml.scores(corpus, scratch).items():
        if name != musicxml.TENFOLD:
            floor.copy(zipped, plain := scratch / f"{name}.musicxml")
            yield from ((f"{name} {each.suffix}", [each]) for each in (zipped, plain))
    yield "every 20th MusicXML score", files_under(corpus, ".mxl", ".xml", ".musicxml")[::20]
    yield from ((f"MuseScore {suffix}", format_musescore.real_scores(suffix)) for suffix in (".mscx", ".mscz"))
    yield "MuseScore tiny test files", format_musescore.drills()
    yield "MEI", files_under(SHARED_CORPUS, ".mei")
    yield "kern", [corpus / name for name in format_kern.SCORES]
    yield from ((f"ABC, {name}", files) for name, files in format_abc.groups(corpus).items())


def rows(sides: Sequence[subprocess.Popen], corpus: Path, scratch: Path) -> Iterator[Row]:
    groups = dict(scores(corpus, scratch))
    for name, files in groups.items():
        yield Row(name, ratio(sides, "unfold_all", files))
    yield Row("the whole command", ratio(sides, "command", groups[f"{musicxml.CHORALE} .mxl"]))
    cases = cases_in(PERFORMANCES)
    pairs = [[PERFORMANCES / case["score"], PERFORMANCES / case["performance"]] for case in cases]
    ratios = [ratio(sides, "match", pair, rounds=3) for pair in pairs]
    yield Row("matching MIDI, median", statistics.median(ratios), f"{min(ratios):.2f} to {max(ratios):.2f}")


def main(revision: str) -> None:
    corpus = music21_corpus()
    if not corpus or not SHARED_CORPUS.is_dir():
        sys.exit("this needs the corpus of the music21 package, and the third-party scores in ../shared")
    with tempfile.TemporaryDirectory() as folder:
        if not (source := source_at(revision, Path(folder))):
            sys.exit(f"revision {revision} is not in this clone")
        with start(source) as before, start(ROOT / "src") as now:
            print(f"Times as long as {revision}:")
            for row in rows([before, now], corpus, Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2] or ["HEAD"])
