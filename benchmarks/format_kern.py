"""Humdrum kern, file to file, against music21 on the scores with repeats in its own corpus."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import NO_MUSIC21, music21_corpus
from benchmarks.measure import Row, median_seconds
from playthrough import music

SCORES = ("bach/bwv277.krn", "bach/bwv366.krn", "chopin/mazurka06-2.krn", "beethoven/opus18no1/movement3.krn")


def run():
    if not (corpus := music21_corpus()):
        yield f"kern {NO_MUSIC21}"
        return
    import music21

    def peer(source):
        """music21 cannot write kern, and gives up on some repeats; both only shorten its time."""
        score = music21.converter.parse(source, forceSource=True, storePickle=False)
        with suppress(music21.repeat.ExpanderException):
            score.expandRepeats()

    sources = [corpus / name for name in SCORES]
    numbers = count()
    with TemporaryDirectory() as folder:

        def own(source):
            music.load(source).unfold().save(Path(folder, f"{next(numbers)}.krn"))

        own(sources[0])  # the writer is imported on first use
        pairs = [median_seconds([lambda s=source: own(s), lambda s=source: peer(s)], rounds=3) for source in sources]
    ours, theirs = map(sum, zip(*pairs, strict=True))
    least = min(slow / fast for fast, slow in pairs)
    detail = f"{len(sources)} scores: {ours * 1000:.0f} ms against {theirs:.1f} s; {least:.0f} times at the least"
    yield Row("kern: times faster than music21", theirs / ours, detail, at_least=50)
