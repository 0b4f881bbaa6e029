"""The sound as a value, as a MIDI file, and from the command."""

import json
from io import BytesIO
from itertools import accumulate

import mido
import pytest

from playthrough import music
from playthrough.errors import PlaythroughError
from playthrough.music.formats.parts import Part, choose_part, part_names

DUET = """X:1
T:Duett für zwei
M:6/8
L:1/8
Q:3/8=60
V:1 name="Soprano"
V:2 name="Alto"
K:C
V:1
G |: !ff!c3 d3 | e3 d2 :| G |[M:2/4][Q:1/4=60] c4 |]
w: Ü-ber * * * * all
V:2
E |: !pp!E3 F3 | G3 F2 :| F |[M:2/4] E4 |]
"""


def score(text=DUET):
    return music.load(text.encode(), name="duet.abc")


def tune(body, header="M:4/4\nL:1/4\n"):
    return score(f"X:1\n{header}K:C\n{body}\n")


def read(sound):
    return mido.MidiFile(file=BytesIO(bytes(sound)), charset="utf-8")


def events(track, kind):
    ticks = accumulate(message.time for message in track)
    return [(tick / 960, message) for tick, message in zip(ticks, track, strict=True) if message.type == kind]


def starts_in_seconds(file):
    messages = list(file)
    times = accumulate(message.time for message in messages)
    return [time for time, message in zip(times, messages, strict=True) if message.type == "note_on"]


def test_a_track_a_part_with_its_name_and_instrument():
    file = read(score().sound())
    assert [track.name for track in file.tracks] == ["Duett für zwei", "Soprano", "Alto"]
    programs = [message for track in file.tracks for _, message in events(track, "program_change")]
    assert [(each.channel, each.program) for each in programs] == [(0, 52), (1, 52)]
    assert [each.text for _, each in events(file.tracks[1], "lyrics")] == ["Ü", "ber ", "ber ", "all "]


def test_tempos_metres_and_markers():
    conductor = read(score().sound()).tracks[0]
    assert [(at, round(mido.tempo2bpm(each.tempo))) for at, each in events(conductor, "set_tempo")] == [
        (0, 90),
        (12, 60),
    ]
    metres = [(at, each.numerator, each.denominator) for at, each in events(conductor, "time_signature")]
    assert metres == [(0, 1, 8), (0.5, 6, 8), (3.5, 5, 8), (6, 6, 8), (12, 2, 4)]
    markers = [(at, each.text) for at, each in events(conductor, "marker")]
    assert markers == [(0, "bars 1-3, 1st time"), (6, "bars 2-5, 2nd time, 1st from 4")]


@pytest.mark.parametrize("tempo", [None, 2, 133.3, "3/8=116", 10_000])
def test_the_seconds_are_the_timelines(tempo):
    sound, timeline = score().sound(tempo=tempo), score().timeline(tempo=tempo)
    assert sound.seconds == timeline.seconds
    assert {round(row.start_seconds, 6) for row in timeline.rows} <= {note.start for note in sound.notes}
    assert read(sound).length == pytest.approx(timeline.seconds, abs=1e-3)
    assert starts_in_seconds(read(sound)) == pytest.approx([note.start for note in sound.notes], abs=1e-3)


def test_the_pause_between_movements_is_kept():
    chord = "<Chord><durationType>whole</durationType><Note><pitch>60</pitch></Note></Chord>"
    bar = f"<Measure>{{}}<voice>{chord}</voice></Measure>"
    bars = bar.format("<LayoutBreak><subtype>section</subtype></LayoutBreak>") + bar.format("")
    sound = music.load(f"<museScore version='3.01'><Score><Staff>{bars}</Staff></Score></museScore>".encode()).sound()
    assert [(note.start, note.end) for note in sound.notes] == [(0, 2), (5, 7)]
    assert starts_in_seconds(read(sound)) == pytest.approx([0, 5])


@pytest.mark.parametrize(("tempo", "quarters"), [("3/8=116", 174), (" 1/2 = 60.5", 121), ("96", 96), (96, 96)])
def test_a_tempo_may_name_its_beat(tempo, quarters):
    assert score().timeline(tempo=tempo).seconds == score().timeline(tempo=quarters).seconds
    assert score().routes(tempo=tempo).longest == score().routes(tempo=quarters).longest


@pytest.mark.parametrize("tempo", ["fast", "3/0=60", "3/8=", "0/8=60", "1/1=9999", "nan", 0, True])
def test_a_tempo_that_is_none_is_refused(tempo):
    with pytest.raises(PlaythroughError, match="tempo must be"):
        score().sound(tempo=tempo)


def test_a_soft_part_brought_forward_is_louder_than_a_loud_one():
    plain, sound = score().sound(), score().sound(part="alto")
    soprano, alto = ([note.loudness for note in sound.notes if note.part == part] for part in (0, 1))
    assert min(alto) > max(soprano) + 20
    assert alto[0] > alto[1]
    assert [note[:3] for note in sound.notes] == [note[:3] for note in plain.notes]


NAMES = part_names([Part("Violin I"), Part("Violin II"), Part("Horn"), Part("Horn"), Part("Clarinet in B♭"), Part()])


@pytest.mark.parametrize(
    ("wanted", "index"), [("violin i", 0), ("Horn 2", 3), ("clar", 4), ("clarinet in Bb", 4), (2, 1), ("6", 5)]
)
def test_choosing_a_part(wanted, index):
    assert choose_part(NAMES, wanted) == index


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("Violin", "several parts fit 'Violin'; choose from Violin I, Violin II$"),
        ("Tuba", "no part 'Tuba'; the parts are Violin I, Violin II, Horn 1, Horn 2, Clarinet in B♭, Part 6$"),
        ("", "no part ''"),
        (0, "no part '0'"),
    ],
)
def test_a_part_that_is_not_clear_is_refused(wanted, message):
    with pytest.raises(PlaythroughError, match=message):
        choose_part(NAMES, wanted)


def test_voices_in_unison_share_a_key():
    track = read(tune("C4 & C C z2 |").sound()).tracks[1]
    assert [at for at, _ in events(track, "note_on")] == [0, 1]
    assert [at for at, _ in events(track, "note_off")] == [1, 4]


def test_many_parts_keep_their_instruments_and_off_the_drum_channel():
    voices = "".join(f"V:{number}\n%%MIDI program {number % 17}\nC4|\n" for number in range(20))
    outputs = {}
    for track in read(tune(voices).sound()).tracks[1:]:
        [(_, change)] = events(track, "program_change")
        port = sum(each.port for _, each in events(track, "midi_port"))
        assert change.channel != 9
        assert outputs.setdefault((port, change.channel), change.program) == change.program
    assert len(outputs) == 17


def test_sounds_join_with_gaps():
    duet, solo = score().sound(), tune("c4|", "T:Solo\nM:4/4\nL:1/4\nV:1 name=Alto\n").sound()
    joined = music.Sound.join([duet, solo, duet], gap=2.5, title="Recital")
    assert joined.seconds == 2 * duet.seconds + solo.seconds + 5
    assert [part.name for part in joined.parts] == ["Soprano", "Alto"]
    assert (duet.seconds + 2.5, "Solo") in joined.markers
    assert (duet.seconds + 2.5, duet.seconds + 4.5, 72, 80, 1) in joined.notes
    assert starts_in_seconds(read(joined)) == pytest.approx([note.start for note in joined.notes], abs=1e-3)
    with pytest.raises(PlaythroughError, match="the gap must be"):
        music.Sound.join([duet], gap=-1)


def test_json():
    record = json.loads(json.dumps(score().sound().as_json()))
    assert record["parts"][1] == {"name": "Alto", "instrument": "choir aahs", "program": 52, "drums": False}
    assert record["notes"][-1] == {"start": 8, "end": 10, "pitch": 72, "loudness": 112, "part": 0}


@pytest.fixture
def duet(tmp_path):
    (tmp_path / "duet.abc").write_text(DUET, "utf-8")
    return tmp_path / "duet.abc"


def test_the_command_writes_what_python_gives(run, duet):
    output = duet.with_name("alto.MID")
    result = run("music", "unfold", duet, "-o", output, "--part", "Alto", "--tempo", "3/8=50", "--repeats", "none")
    assert (result.exit_code, result.stderr) == (0, f"wrote {output}: 5 bars written, 5 played\n")
    assert output.read_bytes() == bytes(score().sound(part="Alto", tempo=75, repeats="none"))
    assert "exists" in run("music", "unfold", duet, "-o", output).stderr


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["-o", "a.mid", "--part", "Tenor"], 1, "duet.abc: there is no part 'Tenor'; the parts are Soprano, Alto"),
        (["-o", "a.mid", "--tempo", "quick"], 2, "as in 96 or 3/8=116"),
        (["-o", "a.abc", "--tempo", "90"], 2, "--tempo is for"),
        (["-o", "a.mid", "--verses", "all"], 2, "--verses is for"),
        (["--out-dir", "out", "--part", "Alto"], 2, "--part is for"),
    ],
)
def test_the_command_refuses(run, duet, monkeypatch, flags, status, message):
    monkeypatch.chdir(duet.parent)
    result = run("music", "unfold", duet, *flags)
    assert result.exit_code == status
    assert message in result.stderr
    assert list(duet.parent.iterdir()) == [duet]


def test_an_assumed_tempo_is_told_and_strict_refuses_a_warning(run, duet):
    duet.write_text("X:1\nL:1/4\nK:C\nC4 | !segno! D4 |]\n")
    assert "[unused-sign]" in run("music", "unfold", duet, "-o", duet.with_suffix(".mid"), "--strict").stderr
    assert not duet.with_suffix(".mid").exists()
    assert "--tempo" in run("music", "unfold", duet, "-o", duet.with_suffix(".mid")).stderr
