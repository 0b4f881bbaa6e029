"""The same files through the other programs: time and peak memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import NO_MUSIC21, music21_corpus
from benchmarks.measure import Row
from benchmarks.musicxml import BEETHOVEN, HAYDN, scores
from benchmarks.runner import PEERS, ask, why_missing

TARGETS = {"music21": 100, "Verovio": 5, "partitura": 25}


def run() -> Iterator[Row | str]:
    if not (corpus := music21_corpus()):
        yield NO_MUSIC21
        return
    yield from filter(None, map(why_missing, PEERS))
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in scores(corpus, Path(scratch)).items():
            for peer in ("lxml floor", *(peer for peer in PEERS if not why_missing(peer))):
                (ours,), (theirs,) = (ask(program, "unfold", [source], rounds=15) for program in ("playthrough", peer))
                if "crash" in theirs:
                    yield f"{name}: {peer} failed ({theirs['crash']})"
                    continue
                detail = "; ".join(f"{each['seconds']:.3f} s, {each['megabytes']:.0f} MB" for each in (theirs, ours))
                target = TARGETS.get(peer) if name in (HAYDN, BEETHOVEN) or peer == "partitura" else None
                yield Row(
                    f"{name}: time of {peer} against ours", theirs["seconds"] / ours["seconds"], detail, None, target
                )
