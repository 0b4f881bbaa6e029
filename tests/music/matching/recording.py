"""Made-up recordings of the notes that `making.perform` gives."""

import io
from functools import cache

import numpy as np
import soundfile

RATE = 8_000


@cache
def _tone(pitch, rate):
    seconds = np.arange(int(0.6 * rate)) / rate
    hertz = 440 * 2 ** ((pitch - 69) / 12)
    partials = [np.sin(2 * np.pi * n * hertz * seconds) / n**1.5 for n in range(1, 6) if n * hertz < rate / 2]
    return 0.1 * sum(partials) * np.exp(-7 * seconds) * np.minimum(seconds * 200, 1)


def sound(notes, *, cents=0, rate=RATE):
    """Samples of a plucked instrument."""
    samples = np.zeros(int((max(notes)[0] + 1) * rate))
    for seconds, pitch in notes:
        tone, start = _tone(pitch + cents / 100, rate), round(seconds * rate)
        samples[start : start + len(tone)] += tone
    return samples


def applause(seconds):
    dice = np.random.default_rng(seconds)
    count = seconds * RATE
    claps = np.convolve(dice.random(count) < 60 / RATE, np.exp(-np.arange(200) / 50), "same")
    return 0.1 * claps * dice.standard_normal(count)


def in_a_hall(samples):
    """With a second of reverberation, and hiss 20 dB down."""
    dice = np.random.default_rng(0)
    echo = dice.standard_normal(RATE) * 10 ** (-3 * np.arange(RATE) / RATE)
    count = len(samples) + RATE
    wet = np.fft.irfft(np.fft.rfft(samples, count) * (1 + np.fft.rfft(echo / np.linalg.norm(echo), count)), count)
    return wet / 2 + dice.standard_normal(count) * wet.std() / 20


def encoded(samples, form="WAV", subtype=None, rate=RATE):
    stream = io.BytesIO()
    soundfile.write(stream, samples, rate, subtype, format=form)
    return stream.getvalue()
