"""Whether our MIDI file has the notes that an outside program plays from the unfolded score.

`python -m benchmarks.sound_agreement [--list] [FORMAT...]` goes through the corpus. Two notes agree if they have the
same pitch and begin within a 64th note of each other. The share is of the notes of whichever side has more in a file.
"""

import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import mido

from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, known_orders
from benchmarks.measure import Row
from benchmarks.sound_peers import PLAYERS, SUFFIXES, played, with_implied_accidentals, without_ornaments
from playthrough import music

TOLERANCE = 1 / 16  # of a quarter note

Onsets = dict[int, list[float]]  # by pitch, in quarter notes


class Verdict(NamedTuple):
    file: str
    same: int
    ours: int
    theirs: int


def onsets(midi: bytes) -> Onsets:
    """Notes in unison count once, since programs differ in whether they double them."""
    file = mido.MidiFile(file=BytesIO(midi), clip=True)
    ticks = defaultdict(set)
    for track in file.tracks:
        now = 0
        for message in track:
            now += message.time
            if message.type == "note_on" and message.velocity:
                ticks[message.note].add(now)
    return {pitch: [tick / file.ticks_per_beat for tick in sorted(own)] for pitch, own in ticks.items()}


def count_same(ours: Onsets, theirs: Onsets) -> int:
    same = 0
    for pitch, times in ours.items():
        others, index = theirs.get(pitch, []), 0
        for time in times:
            while index < len(others) and others[index] < time - TOLERANCE:
                index += 1
            if index < len(others) and others[index] <= time + TOLERANCE:
                same, index = same + 1, index + 1
    return same


def plain_score(path: Path, form: str) -> music.Score:
    unzipped = music.load(path)._book.document.unzipped()
    return music.load(without_ornaments(unzipped, form), name=path.stem + SUFFIXES[form])


def verdicts(form: str, prepare: Callable[[bytes], bytes] = bytes) -> Iterator[Verdict]:
    scores = {case["file"]: plain_score(case["path"], form) for case in known_orders() if case["format"] == form}
    midi_files = played({name: prepare(bytes(score.unfold())) for name, score in scores.items()}, form)
    for name, score in scores.items():
        ours = onsets(bytes(score.sound()))
        theirs = onsets(midi_files[name].read_bytes()) if midi_files[name].exists() else {}
        yield Verdict(name, count_same(ours, theirs), *(sum(map(len, each.values())) for each in (ours, theirs)))


def run(forms: tuple[str, ...] = tuple(PLAYERS), *, listing: bool = False) -> Iterator[Row | str]:
    if not SHARED_CORPUS.exists():
        yield NO_SHARED
        return
    for form in forms:
        yield from _rows(f"{form}: % of notes as {PLAYERS[form]} plays them", list(verdicts(form)), listing)
        if form == "mei":
            found = list(verdicts(form, with_implied_accidentals))
            yield from _rows("mei: the same, with Verovio told what the key signature implies", found, listing)


def _rows(measure: str, found: list[Verdict], listing: bool) -> Iterator[Row | str]:
    same, total = sum(each.same for each in found), sum(max(each.ours, each.theirs) for each in found)
    differing = [each for each in found if not each.same == each.ours == each.theirs]
    detail = f"{total:,} notes; all of them in {len(found) - len(differing)} of {len(found)} files"
    yield Row(measure, 100 * same / total, detail, at_least=97)
    if listing:
        yield from (f"    {each.file}: {each.same} of our {each.ours} and their {each.theirs}" for each in differing)


if __name__ == "__main__":
    if not (shutil.which("abc2midi") and shutil.which("mscore3")):
        sys.exit("this needs abc2midi and mscore3 on the PATH")
    for line in run(
        tuple(each for each in PLAYERS if each in sys.argv) or tuple(PLAYERS), listing="--list" in sys.argv
    ):
        print(line, flush=True)
