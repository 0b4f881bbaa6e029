"""Matching real recordings: routes and bar starts, speed against synctoolbox, and the memory of a long one."""

import json
import os
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from benchmarks.corpus import NO_SHARED, SHARED_CORPUS, cases_in
from benchmarks.match import strains
from benchmarks.measure import Row, peak_megabytes
from playthrough import music
from playthrough.music.matching.midi.reading import read_performance
from playthrough.music.sound.onsets import struck_notes

RECORDINGS = SHARED_CORPUS.with_name("recordings")
PEER_PYTHON = Path(os.environ.get("SYNCTOOLBOX_PYTHON") or Path(sys.prefix, "synctoolbox", "bin", "python"))
COMPARED = ("bach-bwv1002-6-garner.mp3", "bach-bwv1002-7-garner.mp3", "bach-bwv1003-4-kim.opus")
LONG_MINUTES, LONG_RATE = 15, 44_100


def run():
    yield long_recording()
    if not RECORDINGS.is_dir():
        yield f"recordings {NO_SHARED}"
        return
    cases = cases_in(RECORDINGS)
    own(cases[0])  # imports
    results = [(case, *own(case)) for case in cases]
    right = [(case, match) for case, match, _ in results if list(match.route.order) == case["order"]]
    yield Row("recordings: routes right", len(right), f"of {len(cases)}", at_least=len(cases))
    errors = np.concatenate([np.subtract(match.seconds, case["seconds"]) for case, match in right if "seconds" in case])
    for limit, target in ((0.1, 90), (0.25, 97)):
        measure = f"recordings: % of bar starts within {limit * 1000:.0f} ms"
        yield Row(measure, within(errors, limit), f"of {len(errors):,}", at_least=target)
    if PEER_PYTHON.exists():
        yield against_synctoolbox([each for each in results if Path(each[0]["performance"]).name in COMPARED])
    else:
        yield f"synctoolbox skipped: there is no {PEER_PYTHON}"


def within(errors, limit):
    return 100 * float(np.mean(np.abs(errors) <= limit))


def own(case):
    """The match, and the CPU seconds from the two files to it."""
    start = time.process_time()
    match = music.load(RECORDINGS / case["score"]).match(RECORDINGS / case["performance"])
    return match, time.process_time() - start


def against_synctoolbox(results):
    jobs = "\n".join(json.dumps(peer_job(case)) for case, _, _ in results)
    command = [PEER_PYTHON, "-I", Path(__file__).with_name("synctoolbox_peer.py")]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, input=jobs, capture_output=True, text=True, check=True, env=one_thread)
    answers = json.loads(done.stdout)
    ours, theirs = sum(cpu for _, _, cpu in results), sum(answer["cpu"] for answer in answers)
    truth = np.concatenate([case["seconds"] for case, _, _ in results])
    own_errors = np.concatenate([match.seconds for _, match, _ in results]) - truth
    peer_errors = np.concatenate([answer["barlines"] for answer in answers]) - truth
    detail = f"{ours:.1f} s against {theirs:.1f} s"
    detail += f"; within 100 ms: {within(own_errors, 0.1):.0f}% against {within(peer_errors, 0.1):.0f}%"
    return Row("recordings: times faster than synctoolbox, which is given the route", theirs / ours, detail, at_least=5)


def peer_job(case):
    """The notes along the true route, at the recording's mean tempo."""
    routed = music.load(RECORDINGS / case["score"])._book.play({})
    notes, timing = struck_notes(routed), routed.document.timing(0)
    bars = [position - 1 for position in case["order"]]
    starts = list(accumulate((float(timing[bar].length) for bar in bars[:-1]), initial=0.0))
    pace = (case["seconds"][-1] - case["seconds"][0]) / starts[-1]
    played = [
        ((start + note.offset) * pace, note.length * pace, note.pitch)
        for start, bar in zip(starts, bars, strict=True)
        for note in notes[bar]
    ]
    return {"audio": str(RECORDINGS / case["performance"]), "notes": played, "barlines": [at * pace for at in starts]}


def long_recording():
    """A made-up piece of 80 repeats, in stereo at the rate of a CD."""
    with TemporaryDirectory() as folder:
        score, midi, order = strains(Path(folder), 80)
        seconds, pitches = read_performance(midi.read_bytes())
        seconds *= (LONG_MINUTES * 60 - 1) / seconds[-1]
        lengths = np.diff(np.rint(seconds * LONG_RATE).astype(int), append=LONG_MINUTES * 60 * LONG_RATE)
        clock = np.arange(lengths.max()) / LONG_RATE
        tones = {
            pitch: np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * clock) * np.exp(-8 * clock) / 2
            for pitch in set(pitches)
        }
        recording = Path(folder, "long.wav")
        with soundfile.SoundFile(recording, "w", LONG_RATE, 2) as file:
            for pitch, length in zip(pitches, lengths, strict=True):
                file.write(np.tile(tones[pitch][:length, None], 2))
        code = f"from playthrough import music\nmatch = music.load({score.file!r}).match({str(recording)!r})"
        megabytes = peak_megabytes(f"{code}\nassert list(match.route.order) == {order}")
    return Row(f"recordings: peak MB for {LONG_MINUTES} minutes", megabytes, f"{len(order)} bars", at_most=600)
