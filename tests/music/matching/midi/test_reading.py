import random
from contextlib import suppress

import pytest

from playthrough import PlaythroughError
from playthrough.music.matching import performance
from playthrough.music.matching.midi import reading

NOTES = bytes.fromhex("00 90 3c 40  60 3c 00  00 3e 40  60 80 3e 00  00 90 40 40")  # a quarter note is 0x60 ticks


def chunk(name, data):
    return name + len(data).to_bytes(4) + data


def file(*tracks, kind=1, division=b"\0\x60"):
    header = chunk(b"MThd", kind.to_bytes(2) + len(tracks).to_bytes(2) + division)
    return header + b"".join(chunk(b"MTrk", track + b"\0\xff\x2f\0") for track in tracks)


@pytest.fixture
def read(tmp_path):
    def notes(data):
        (tmp_path / "take.mid").write_bytes(data)
        seconds, pitches = performance.read(tmp_path / "take.mid", lambda share: None)
        return list(zip(seconds.round(3).tolist(), pitches.tolist(), strict=True))

    return notes


SAME = {
    "plain": file(NOTES, kind=0),
    "doubled in unison": file(NOTES, NOTES),
    "with drums": file(NOTES, bytes.fromhex("10 99 24 40")),
    "wrapped in RIFF": b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + file(NOTES),
    "with a maker's chunk": file(NOTES)[:14] + chunk(b"XFIH", b"abc") + file(NOTES)[14:],
    "padded": file(NOTES) + b"\x1a" * 50,
    "with a key that does not exist": file(bytes.fromhex("00 ff 59 02 10 ff") + NOTES),
    "timed in frames": file(NOTES, division=bytes([256 - 24, 8])),
    "tracks in sequence": file(NOTES[:7], b"\0\x90" + NOTES[8:], kind=2),
}
REFUSED = {
    "the file is empty": b"",
    "this is not a MIDI file": b"some text",
    "track 1: the MIDI file is cut short": file(NOTES)[:-6],
    "track 2: the MIDI data is damaged": file(NOTES, b"\0\x3c\x40"),
    "a number has no end": file(b"\xff" * 100_000),
    "a pause is longer": file(b"\xff" * 20 + NOTES),
    "holds no notes": file(bytes.fromhex("10 99 24 40")),
    "no length for a tick": file(NOTES, division=b"\0\0"),
    "limit of 2 MB": file(NOTES) + bytes(reading.MAX_MIDI_BYTES),
}


@pytest.mark.parametrize("data", SAME.values(), ids=list(SAME))
def test_ways_to_save_the_same_notes(read, data):
    assert read(data) == [(0, 60), (0.5, 62), (1, 64)]


@pytest.mark.parametrize("event", ["ff 08 01 41", "ff 60 00", "ff 58 01 04", "f0 02 7e f7", "f7 01 f8"])
def test_the_delay_before_any_event_counts(read, event):
    assert read(file(bytes.fromhex(f"60 {event}") + NOTES)) == [(0.5, 60), (1, 62), (1.5, 64)]


def test_a_tempo_holds_for_all_tracks(read):
    assert read(file(bytes.fromhex("60 ff 51 03 0f 42 40"), NOTES)) == [(0, 60), (0.5, 62), (1.5, 64)]


@pytest.mark.parametrize(("cause", "data"), REFUSED.items(), ids=list(REFUSED))
def test_refusals(read, cause, data):
    with pytest.raises(PlaythroughError, match=rf"take\.mid: .*{cause}"):
        read(data)


def test_too_many_notes(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_NOTES", 2)
    with pytest.raises(PlaythroughError, match="limit of 2 notes"):
        read(file(NOTES))


def test_damage_is_read_in_order_or_refused(read):
    metas = bytes.fromhex("00 ff5103 07a120  00 ff5804 04021808  00 ff5902 0000  00 ff5405 0100000000  00 f0 02 7e f7")
    dice = random.Random(0)
    for _ in range(600):
        data = bytearray(file(metas, NOTES))
        for _ in range(dice.randint(1, 3)):
            data[dice.randrange(len(data))] = dice.choice([0, 1, 0x7F, 0xFF, dice.randrange(256)])
        with suppress(PlaythroughError):
            seconds = [at for at, _ in read(bytes(data))]
            assert 0 <= seconds[0] <= seconds[-1] < float("inf")
