import io
import random
import sys
from contextlib import suppress

import av
import numpy as np
import pytest

from playthrough import PlaythroughError
from playthrough.music.matching import performance
from playthrough.music.matching.audio import decoding
from playthrough.music.matching.audio.features import RATE
from tests.music.matching.recording import encoded, sound

NOTES = [(0.5, 60), (1.0, 64), (1.5, 67)]


def m4a(samples, rate):
    stream = io.BytesIO()
    with av.open(stream, "w", format="ipod") as container:
        track = container.add_stream("aac", rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        frame.rate, frame.pts = rate, 0
        container.mux([*track.encode(frame), *track.encode(None)])
    return stream.getvalue()


def saved(form, subtype, rate, channels=1):
    samples = sound(NOTES, rate=rate)
    return m4a(samples, rate) if form == "M4A" else encoded(np.tile(samples, (channels, 1)).T, form, subtype, rate)


def decode(data):
    return decoding.decode(io.BytesIO(data), lambda share: None)


FORMS = [
    ("WAV", "PCM_U8", 8_000),
    ("WAV", "PCM_24", 96_000, 6),
    ("WAV", "FLOAT", 11_025),
    ("AIFF", "PCM_16", 22_050, 2),
    ("FLAC", "PCM_16", 44_100, 2),
    ("MP3", "MPEG_LAYER_III", 44_100, 2),
    ("OGG", "VORBIS", 32_000),
    ("OGG", "OPUS", 48_000),
    ("M4A", None, 44_100),
]
WAV = saved("WAV", None, 8_000)
REFUSED = {
    "the file is empty": b"",
    "this is not a MIDI file, nor a recording": b"X:1\nK:C\nCDEF|\n",
    "the recording is empty": WAV[:44],
    "shorter than half a second": WAV[:2_000],
    "the recording is silent": encoded(np.full(3_000_000, 0.01)),
    "the recording is damaged": WAV[:30],
    "a sample is out of all range": encoded(np.full(8_000, np.nan), subtype="FLOAT"),
    "100 samples a second": encoded(np.ones(800), rate=100),
    "no readable index": saved("M4A", None, 44_100)[:3_000],
}


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_every_format_gives_the_same_sound_at_the_same_time(form):
    wanted = sound(NOTES, rate=RATE)
    assert np.corrcoef(decode(saved(*form))[: len(wanted) - 1], wanted[:-1])[0, 1] > 0.98


def test_blocks_join_without_a_seam(capfd):
    def tone(rate):
        return 0.5 * np.sin(2 * np.pi * 441.3 * np.arange(40 * rate) / rate)

    for form, error in (("WAV", 0.001), ("MP3", 0.05)):
        samples = decode(encoded(tone(16_000), form, rate=16_000))
        assert len(samples) == 40 * RATE
        assert np.abs(samples - tone(RATE))[RATE:-RATE].max() < error
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("cause", "data"), REFUSED.items(), ids=list(REFUSED))
def test_refusals_go_by_content(tmp_path, cause, data):
    (tmp_path / "take.mid").write_bytes(data)
    with pytest.raises(PlaythroughError, match=rf"take\.mid: .*{cause}"):
        performance.read(tmp_path / "take.mid", lambda share: None)


def test_a_long_recording_is_refused_before_it_is_decoded(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_MINUTES", 0.02)
    with pytest.raises(PlaythroughError, match=r"longer than the limit of 0\.02 minutes"):
        decoding.decode(io.BytesIO(WAV), pytest.fail)


def test_m4a_without_its_extra(monkeypatch):
    data = saved("M4A", None, 44_100)
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(PlaythroughError, match=r"pip install 'playthrough\[m4a\]'"):
        decode(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS[2:], ids=str)
def test_damage_is_decoded_or_refused(form):
    dice, whole = random.Random(0), saved(*form)
    for _ in range(12):
        data = bytearray(whole[: dice.choice([len(whole), dice.randrange(1, len(whole))])])
        for _ in range(3):
            data[dice.randrange(min(len(data), dice.choice([60, 10**6])))] = dice.randrange(256)
        with suppress(PlaythroughError):
            assert np.isfinite(decode(bytes(data))).all()
