"""Match the MIDI performances as sound: `python -m benchmarks.rendered [CONDITION...]`.

Each is played by FluidSynth with its default sound font, and then spoilt as `CONDITIONS` says. The true bar starts
are taken to be those of the MIDI file's own match. It takes a few minutes for each condition.
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import soundfile

from benchmarks.corpus import NO_SHARED, PERFORMANCES, cases_in
from benchmarks.measure import Row
from benchmarks.recordings import within
from playthrough import PlaythroughError, music

RATE = 11_025
OPENING_APPLAUSE, HUSH, CLOSING_APPLAUSE = 8, 4, 20  # seconds


class Condition(NamedTuple):
    least_right: int
    cents: int = 0  # by playing it faster or slower
    reverberation: float = 0  # seconds to fall by 60 dB; with any, there are also noise and applause
    noise_down: int = 0  # dB


CONDITIONS = {"clean": Condition(37), "hall": Condition(33, -40, 1.5, 20), "harsh": Condition(33, 45, 3, 5)}


def render(midi):
    with TemporaryDirectory() as folder:
        wav = Path(folder, "played.wav")
        command = ["fluidsynth", "-niq", "-R0", "-C0", "-g0.6", f"-r{RATE}", "-F", wav, midi]
        subprocess.run(command, check=True, capture_output=True)
        return soundfile.read(wav, dtype="float32")[0].mean(axis=1)


def convolved(samples, response):
    count = len(samples) + len(response)
    size = 1 << count.bit_length()
    return np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response.astype(np.float32), size))[:count]


def applause(seconds, dice):
    count = seconds * RATE
    claps = convolved((dice.random(count) < 60 / RATE) * dice.random(count), np.exp(-np.arange(400) / 66))[:count]
    noise = np.convolve(claps * dice.standard_normal(count), np.exp(-np.arange(8) / 2), "same")
    return noise / noise.std()


def spoilt(samples, condition):
    """The samples in a hall, and the seconds before the piece begins."""
    if not condition.reverberation:
        return samples, 0
    dice = np.random.default_rng(0)
    count = int(condition.reverberation * RATE)
    response = dice.standard_normal(count) * 10 ** (-3 * np.arange(count) / count)
    response /= np.linalg.norm(response)
    response[0] = 1
    wet = convolved(samples, response)
    wet /= wet.std()
    parts = 1.5 * applause(OPENING_APPLAUSE, dice), np.zeros(HUSH * RATE), wet, 1.5 * applause(CLOSING_APPLAUSE, dice)
    concert = np.concatenate(parts)
    concert += dice.standard_normal(len(concert)) * 10 ** (-condition.noise_down / 20)
    return concert / np.abs(concert).max(), OPENING_APPLAUSE + HUSH


def bar_errors(case, score, samples, true_seconds, condition):
    """How late each bar is found, or None if the route is wrong."""
    samples, lead_in = spoilt(samples, condition)
    rate, wav = round(RATE * 2 ** (condition.cents / 1200)), io.BytesIO()
    soundfile.write(wav, samples, rate, format="WAV")
    try:
        match = score.match(wav.getvalue())
    except PlaythroughError as error:
        print(f"{case['performance']}, {condition}: {error.cause}")
        return None
    if list(match.route.order) != case["order"]:
        print(f"{case['performance']}, {condition}: gave {match.route}", *match.notes, sep="; ")
        return None
    return np.subtract(match.seconds, np.add(true_seconds, lead_in) * RATE / rate)


def main(names):
    if unknown := set(names) - set(CONDITIONS):
        sys.exit(f"no condition '{min(unknown)}'; choose from {', '.join(CONDITIONS)}")
    if not PERFORMANCES.is_dir():
        sys.exit(NO_SHARED)
    if not shutil.which("fluidsynth"):
        sys.exit("skipped: fluidsynth is not on the PATH")
    cases = cases_in(PERFORMANCES)
    results = {name: [] for name in names}
    for case in cases:
        score, midi = music.load(PERFORMANCES / case["score"]), PERFORMANCES / case["performance"]
        samples, true_seconds = render(midi), score.match(midi).seconds
        for name in names:
            results[name].append(bar_errors(case, score, samples, true_seconds, CONDITIONS[name]))
    for name, found in results.items():
        right = [errors for errors in found if errors is not None]
        errors = np.concatenate(right)
        detail = f"of {len(cases)}; bars within 100 ms: {within(errors, 0.1):.1f}%, 250 ms: {within(errors, 0.25):.1f}%"
        print(Row(f"rendered, {name}: routes right", len(right), detail, at_least=CONDITIONS[name].least_right))


if __name__ == "__main__":
    main(sys.argv[1:] or list(CONDITIONS))
