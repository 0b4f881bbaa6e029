"""One MusicXML file, from file to file: against the floor, at other sizes, and as a whole command."""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks import floor
from benchmarks.corpus import NO_MUSIC21, music21_corpus
from benchmarks.measure import Row, median_seconds, peak_megabytes
from benchmarks.unfolding import against_floor, unfold
from playthrough import music

CHORALE, HAYDN, BEETHOVEN, TENFOLD = "chorale", "Haydn", "Beethoven", "Beethoven x10"
_FILES = {
    CHORALE: "bach/bwv8.6.mxl",
    HAYDN: "haydn/opus74no1/movement1.mxl",
    BEETHOVEN: "beethoven/opus59no2/movement1.mxl",
}


def scores(corpus: Path, scratch: Path) -> dict[str, Path]:
    """The three files as they are shipped, and the last with its bars ten times over."""
    files = {name: corpus / file for name, file in _FILES.items()}
    tree = floor.parse(files[BEETHOVEN])
    for part in tree.getroot().iterchildren("part"):
        part.extend([deepcopy(bar) for bar in part.findall("measure") * 9])
        for number, bar in enumerate(part.iterchildren("measure"), 1):
            bar.set("number", str(number))
    floor.write(tree, scratch / "tenfold.mxl")
    return files | {TENFOLD: scratch / "tenfold.mxl"}


def run() -> Iterator[Row | str]:
    if not (corpus := music21_corpus()):
        yield NO_MUSIC21
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        files = scores(corpus, scratch)
        for name, zipped in files.items():
            floor.copy(zipped, plain := scratch / "plain.musicxml")
            for source in (zipped, plain):
                target, rounds = _target(name, source.suffix), 7 if name == TENFOLD else 21
                yield against_floor(f"{name} {source.suffix}", [source], target, rounds)
            if name != CHORALE:
                yield _memory(name, plain, scratch)
        yield _repeat_count(files[HAYDN], scratch)
        yield _whole_command(files[CHORALE], scratch)


def _target(name: str, suffix: str) -> float:
    if name == CHORALE:
        return 2.5
    return 1.5 if suffix == ".musicxml" else 2


def _memory(name: str, source: Path, scratch: Path) -> Row:
    target = scratch / "result.musicxml"
    held = peak_megabytes(f"from lxml import etree; tree = etree.parse({str(source)!r})")
    saving = f"music.load({str(source)!r}).unfold().save({str(target)!r}, overwrite=True)"
    ours, result = peak_megabytes(f"from playthrough import music; {saving}"), target.stat().st_size / 1e6
    detail = f"{ours:.0f} MB, result {result:.0f} MB, lxml {held:.0f} MB"
    return Row(f"{name}: peak memory less the result, against lxml", (ours - result) / held, detail, at_most=1.5)


def _repeat_count(source: Path, scratch: Path) -> Row:
    order = music.load(source).route().order
    closing = next(bar for bar, following in pairwise(order) if following < bar)
    jobs = [partial(unfold, source, scratch / "result.mxl", times={closing: times}) for times in (10, 100)]
    few, many = median_seconds(jobs, 5)
    return Row(f"{HAYDN}: a repeat 100 times against 10", many / few, f"{many:.2f} s, {few:.2f} s", at_most=10)


def _whole_command(source: Path, scratch: Path) -> Row:
    compileall.compile_dir(Path(music.__file__).parents[1], quiet=1)  # as pip does on installing a wheel
    program = Path(sys.executable).with_name("playthrough")
    commands = [
        [program, "music", "unfold", source, "-o", scratch / "result.mxl", "--force"],
        [sys.executable, "-c", "import lxml.etree"],
    ]
    ours, least = median_seconds([partial(subprocess.run, c, check=True, capture_output=True) for c in commands], 31)
    detail = f"{ours * 1000:.0f} ms, import {least * 1000:.0f} ms"
    return Row(f"{CHORALE}: the whole command against importing lxml", ours / least, detail, at_most=2.3)
