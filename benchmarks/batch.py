"""Every MusicXML score of the music21 corpus."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.corpus import NO_MUSIC21, files_under, music21_corpus
from benchmarks.measure import Row, median_seconds
from benchmarks.runner import PEERS, ask, why_missing

# The peers would need about an hour for all of it; EVERY=1 asks for that.
EVERY = int(os.environ.get("EVERY", "20"))


def run() -> Iterator[Row | str]:
    if not (corpus := music21_corpus()):
        yield NO_MUSIC21
        return
    files = files_under(corpus, ".mxl", ".xml", ".musicxml")
    yield _workers(corpus, files)
    yield _beside("lxml floor", files, f"all {len(files)} scores")
    for peer in PEERS:
        yield why_missing(peer) or _beside(peer, files[::EVERY], f"{len(files[::EVERY])} of the scores")


def _workers(corpus: Path, files: Sequence[Path]) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            copy = Path(scratch, "in", file.relative_to(corpus))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        command = [
            sys.executable,
            "-m",
            "playthrough",
            "music",
            "unfold",
            "in",
            "--out-dir",
            "out",
            "--force",
            "--jobs",
        ]
        jobs = [
            partial(subprocess.run, [*command, count], cwd=scratch, check=True, capture_output=True) for count in "12"
        ]
        one, two = median_seconds(jobs, 5)
    return Row(
        f"all {len(files)} scores: two workers against one", one / two, f"{two:.1f} s, {one:.1f} s", at_least=1.6
    )


def _beside(peer: str, files: Sequence[Path], which: str) -> Row:
    """Times are summed over the files that both finish."""
    answers = zip(ask(peer, "unfold", files), ask("playthrough", "unfold", files), strict=True)
    finished = [pair for pair in answers if not any("crash" in answer for answer in pair)]
    theirs, ours = (sum(pair[side]["seconds"] for pair in finished) for side in (0, 1))
    peaks = [max(pair[side]["megabytes"] for pair in finished) for side in (0, 1)]
    detail = f"{theirs:.1f} s, {peaks[0]:.0f} MB; {ours:.2f} s, {peaks[1]:.0f} MB; {len(files) - len(finished)} crashes"
    return Row(f"{which}: time of {peer} against ours", theirs / ours, detail)
