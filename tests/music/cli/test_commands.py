import json

import pytest

from playthrough.archive import pack
from tests.music.formats.musicxml.scores import END, FINAL, START, note, score_text, words

C = note()


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_score(name, bars, numbers=None):
        (tmp_path / name).write_text(score_text(bars, numbers=numbers))
        return name

    return write_score


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_people_read_labels_and_programs_read_positions(run, write):
    write("a.xml", [note(length=1), C + END], numbers=[0, 1])
    assert run("music", "order", "a.xml").stdout == "0-1, 0-1\n"
    assert records(run("music", "order", "a.xml", "--json")) == [{"file": "a.xml", "piece": 1, "order": [1, 2, 1, 2]}]


def test_a_label_that_is_not_unique_is_shown_and_asked_for_by_position(run, write):
    write("a.xml", [C, C + FINAL, C, C + END], numbers=[1, 2, 1, 2])
    assert run("music", "order", "a.xml").stdout == "@1-@4, @3-@4\n"
    assert "@2 or @4" in run("music", "order", "a.xml", "--order", "2").stderr
    assert run("music", "order", "a.xml", "--skip-repeat", "2").stdout == "@1-@4\n"
    assert run("music", "order", "a.xml", "--times", "@4=1").stdout == "@1-@4\n"


@pytest.mark.parametrize(
    ("flags", "status", "shown"),
    [
        (["--repeats", "none"], 0, "1-2"),
        (["--order", "2, 1 - 2"], 0, "2, 1-2"),
        (["--order", "2-1"], 1, "runs backwards"),
        (["--order", "7"], 1, "there is no bar 7; the bars are 1-2"),
        (["--order", "1", "--repeats", "none"], 2, "leave out --repeats"),
        (["--times", "1"], 2, "BAR=N"),
        (["--times", "1=0"], 1, "from 1 to 10,000"),
        (["--piece", "2"], 1, "there is no piece 2"),
        (["--expansion", "long"], 1, "no expansion 'long'"),
    ],
)
def test_route_flags(run, write, flags, status, shown):
    result = run("music", "order", write("a.xml", [C + END, C]), *flags)
    assert result.exit_code == status
    assert shown in result.output


def test_one_bad_file_does_not_stop_the_rest(run, write):
    result = run("music", "order", "--json", "missing.xml", write("a.xml", [C]))
    assert result.exit_code == 1
    assert records(result) == [
        {"file": "missing.xml", "error": "missing.xml: no such file or directory"},
        {"file": "a.xml", "piece": 1, "order": [1]},
    ]


def test_check_fails_on_an_error_and_when_strict_on_a_warning(run, write):
    write("error.xml", [C + words("D.S.")])
    write("warning.xml", [START + C])
    failed = run("music", "check", "error.xml", "--json")
    (problem,) = records(failed)[0]["problems"]
    assert failed.exit_code == 1
    assert problem | {"message": ""} == {"code": "no-segno", "severity": "error", "bar": 1, "label": "1", "message": ""}
    assert [run("music", "check", "warning.xml", *flag).exit_code for flag in ([], ["--strict"])] == [0, 1]


def test_unfold_warns_and_strict_refuses(run, write, tmp_path):
    write("a.xml", [START + C])
    assert run("music", "unfold", "a.xml", "-o", "b.xml", "--strict").exit_code == 1
    assert not (tmp_path / "b.xml").exists()
    assert "[repeat-not-closed]" in run("music", "unfold", "a.xml", "-o", "b.xml").stderr
    assert (tmp_path / "b.xml").exists()


def test_a_stated_order_plays_a_broken_roadmap(run, write):
    assert run("music", "unfold", write("a.xml", [C + words("D.S.")]), "--order", "1, 1").stdout.count("<measure") == 2


def test_nothing_is_replaced_unasked(run, write, tmp_path):
    write("a.xml", [C + END])
    (tmp_path / "b.xml").write_text("mine")
    assert "--force" in run("music", "unfold", "a.xml", "-o", "b.xml").stderr
    assert (tmp_path / "b.xml").read_text() == "mine"
    assert run("music", "unfold", "a.xml", "-o", "b.xml", "--force").exit_code == 0
    assert "is an input" in run("music", "unfold", "a.xml", "-o", "a.xml", "--force").stderr


def test_pipes(run):
    played = run("music", "unfold", "-", input=score_text([C + END])).stdout
    assert run("music", "order", "-", input=played).stdout == "1-2\n"


def test_control_characters_in_a_score_are_shown_and_not_obeyed(run, write):
    assert "\\x9b31m" in run("music", "check", write("a.xml", [C + words("repeat &#x9b;31m")])).stdout


def test_leaving_an_archive_behind_is_not_done_in_silence(run, examples, tmp_path):
    members = {"a.mscx": (examples / "music" / "round.mscx").read_bytes(), "score_style.mss": b"<museScore/>"}
    (tmp_path / "a.mscz").write_bytes(pack((name, [data]) for name, data in members.items()))
    assert "style cannot be kept" in run("music", "unfold", tmp_path / "a.mscz", "-o", tmp_path / "b.mscx").stderr
    assert "warning" not in run("music", "unfold", tmp_path / "a.mscz", "-o", tmp_path / "b.mscz").stderr


def test_the_help_of_unfold_groups_its_options(run):
    shown = run("music", "unfold", "--help").stdout
    assert shown.index("The route:") < shown.index("--skip-repeat") < shown.index("Verses:") < shown.index("--sing ")
