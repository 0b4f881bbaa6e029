"""The same files through the other programs: time and peak memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import floor
from benchmarks.corpus import NO_MUSIC21, music21_corpus
from benchmarks.measure import Row
from benchmarks.musicxml import BEETHOVEN, HAYDN, scores
from benchmarks.runner import PEERS, ask, why_missing

TARGETS = {"music21": 100, "Verovio": 7, "partitura": 25}


def run() -> Iterator[Row | str]:
    if not (corpus := music21_corpus()):
        yield NO_MUSIC21
        return
    yield from filter(None, map(why_missing, PEERS))
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in scores(corpus, Path(scratch)).items():
            for peer in ("lxml floor", *(peer for peer in PEERS if not why_missing(peer))):
                has_target = (name in (HAYDN, BEETHOVEN) and peer != "Verovio") or peer == "partitura"
                yield _compared(name, source, peer, TARGETS.get(peer) if has_target else None)
            if name in (HAYDN, BEETHOVEN) and not why_missing("Verovio"):
                floor.copy(source, plain := Path(scratch) / "plain.musicxml")
                yield _compared(name, plain, "Verovio", TARGETS["Verovio"])


def _compared(name: str, source: Path, peer: str, target: float | None) -> Row | str:
    (ours,), (theirs,) = (ask(program, "unfold", [source], rounds=15) for program in ("playthrough", peer))
    if "crash" in theirs:
        return f"{name}: {peer} failed ({theirs['crash']})"
    detail = "; ".join(f"{each['seconds']:.3f} s, {each['megabytes']:.0f} MB" for each in (theirs, ours))
    ratio = theirs["seconds"] / ours["seconds"]
    return Row(f"{name} {source.suffix}: time of {peer} against ours", ratio, detail, at_least=target)
