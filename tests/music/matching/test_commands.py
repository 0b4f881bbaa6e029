import io
import json
import random
import subprocess
import sys

import pytest

from playthrough import music
from tests.music.matching.making import perform, piece, save
from tests.music.matching.recording import encoded, sound

TAKEN = [1, 2, 4, 5, 6, 7, 8, 5, 6, 9, 10]


@pytest.fixture
def song(examples):
    return examples / "music" / "song.musicxml"


@pytest.fixture
def take(examples):
    return examples / "music" / "song.mid"


def test_match_as_json(run, song, take):
    record = json.loads(run("music", "match", song, take, "--json").stdout)
    assert (record["file"], record["performance"], record["order"]) == (str(song), str(take), TAKEN)
    assert len(record["seconds"]) == len(TAKEN)
    assert [(each["kind"], each["bar"], each["times"]) for each in record["choices"]] == [
        ("repeat", 3, 1),
        ("jump", 8, 1),
    ]


def test_match_reads_standard_input(run, song, take):
    assert run("music", "match", song, "-", input=take.read_bytes()).stdout.startswith("1-2, 4-8, 5-6, 9-10\n")


def test_remarks_are_warnings(run, song, tmp_path):
    take = save(tmp_path / "take.mid", perform(music.load(song)._book.play({}), "1-3, 1-2, 4-5", shift=2)[0])
    result = run("music", "match", song, take)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "1-3, 1-2, 4-5")
    assert result.stderr.splitlines() == [
        f"warning: {take}: the performance is 2 semitones higher than the score",
        f"warning: {take}: the performance breaks off in bar 5",
    ]


def test_another_piece(run, song, tmp_path):
    take = save(tmp_path / "take.mid", perform(piece(". . . . . ."), "1-6")[0])
    result = run("music", "match", song, take, "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["error"].startswith(f"{take}: this seems to be another piece")


def test_a_tune_of_a_book(run, examples, tmp_path):
    book, take = examples / "music" / "tunes.abc", tmp_path / "tune.mid"
    run("music", "unfold", book, "--piece", 1, "--repeats", "none", "-o", take)
    matched = run("music", "match", book, take, "--piece", 1, "--json")
    ordered = run("music", "order", book, "--piece", 1, "--repeats", "none", "--json")
    assert json.loads(matched.stdout)["order"] == json.loads(ordered.stdout)["order"]


def test_unfold_like(run, song, take, tmp_path):
    assert run("music", "unfold", song, "--like", take, "-o", tmp_path / "played.musicxml").exit_code == 0
    again = music.load(tmp_path / "played.musicxml").match(take)
    assert (str(again.route), again.choices) == ("1-11", ())
    assert again.seconds == music.load(song).match(take).seconds


def test_timeline_like(song, take):
    score = music.load(song)
    timeline, match = score.timeline(like=take), score.match(take)
    assert [(row.position, row.start_seconds) for row in timeline.rows] == list(zip(TAKEN, match.seconds, strict=True))
    assert timeline.seconds == pytest.approx(match.end)


def test_routes_as_json(run, song):
    record = json.loads(run("music", "routes", song, "--fit", "0:50", "--tempo", "48", "--json").stdout)
    assert (record["count"], record["shortest"], record["longest"]) == (4, 45, 70)
    assert [each["times"] for each in record["routes"][0].pop("decisions")] == [1, 0]
    assert record["routes"] == [{"order": [1, 2, 4, 5, 6, 7, 8, 9, 10], "ranges": "1-2, 4-10", "seconds": 45}]


def test_many_routes_are_counted_and_a_few_listed(run, tmp_path):
    (tmp_path / "long.abc").write_text("X:1\nM:4/4\nL:1/4\nK:C\n" + "|:CDEF:|\n" * 40)
    result = run("music", "routes", tmp_path / "long.abc")
    lines = result.stdout.splitlines()
    assert (lines[0], len(lines)) == ("1,099,511,627,776 routes, from 1:20 to 2:40", 42)
    assert "120 is assumed" in result.stderr
    assert run("music", "routes", tmp_path / "long.abc", "--limit", "0").stdout.splitlines() == lines[:1]


@pytest.mark.parametrize("flags", [["--fit", "soon"], ["--fit", "1:00", "--limit", "3"], ["--limit", "-1"]])
def test_wrong_usage(run, song, flags):
    assert run("music", "routes", song, *flags).exit_code == 2


@pytest.fixture
def recording(examples):
    return examples / "music" / "song.ogg"


def test_a_recording_gives_the_same_answer_as_midi(run, song, take, recording):
    played, heard = (json.loads(run("music", "match", song, each, "--json").stdout) for each in (take, recording))
    assert heard.pop("seconds") == pytest.approx(played.pop("seconds"), abs=0.1)
    assert heard.pop("end") == pytest.approx(played.pop("end"), abs=0.3)
    assert heard == played | {"performance": str(recording)}


def test_like_takes_a_recording(run, song, recording, tmp_path):
    assert run("music", "unfold", song, "--like", recording, "-o", tmp_path / "played.musicxml").exit_code == 0
    assert str(music.load(tmp_path / "played.musicxml").match(recording).route) == "1-11"
    timeline = run("music", "timeline", song, "--like", "-", input=recording.read_bytes())
    assert timeline.stdout == run("music", "timeline", song, "--like", recording).stdout
    assert "0:25." in timeline.stdout


@pytest.mark.parametrize("name", ["song.mid", "song.ogg"])
def test_a_performance_may_be_bytes_or_a_stream(song, name):
    score, path = music.load(song), song.with_name(name)
    after_a_prefix = io.BytesIO(b"skip" + path.read_bytes())
    after_a_prefix.read(4)
    with path.open("rb") as stream:
        matches = [score.match(source).as_json() for source in (path, path.read_bytes(), stream, after_a_prefix)]
        assert not stream.closed
    assert matches == matches[:1] * 4


@pytest.mark.parametrize("name", ["dance.krn", "hill-song.mei", "round.mscx", "tunes.abc"])
def test_every_format_follows_a_recording(examples, name):
    score = music.load(examples / "music" / name)
    routed = score._book.play({"piece": 1})
    match = score.match(encoded(sound(perform(routed, routed.order.bars)[0])), piece=1)
    assert (match.route.order, match.notes) == (tuple(bar + 1 for bar in routed.order.bars), ())


def test_a_damaged_mp3_gets_one_line(song, tmp_path):
    whole = encoded(sound([(0, 60), (9, 64)]), "MP3")
    (tmp_path / "take.mp3").write_bytes(whole[:1_000] + random.Random(0).randbytes(50_000))
    command = [sys.executable, "-m", "playthrough", "music", "match", song, tmp_path / "take.mp3"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"error: {tmp_path / 'take.mp3'}: ")
