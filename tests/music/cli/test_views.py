import json
import shutil

import pytest

from playthrough import music

OUTPUTS = {"map": "out.svg", "timeline": "out.csv", "measure-map": "out.json"}
each_command = pytest.mark.parametrize(("command", "name"), OUTPUTS.items())


@each_command
def test_a_file_is_replaced_only_when_asked(run, song, tmp_path, command, name):
    output = tmp_path / name
    output.write_text("mine")
    assert (run("music", command, song, "-o", output).exit_code, output.read_text()) == (1, "mine")
    assert run("music", command, song, "-o", output, "--force").exit_code == 0
    assert output.read_text("utf-8") == run("music", command, song, "-o", "-").stdout


@each_command
def test_the_source_is_never_replaced(run, song, tmp_path, command, name):
    source = shutil.copy(song, tmp_path / name)
    result = run("music", command, source, "-o", source, "--force")
    assert (result.exit_code, source.read_bytes()) == (1, song.read_bytes())
    assert "this file is an input" in result.stderr


@pytest.mark.parametrize("command", OUTPUTS)
def test_an_unknown_suffix_is_wrong_usage(run, song, command):
    result = run("music", command, song, "-o", "out.png")
    assert result.exit_code == 2
    assert "must end in" in result.stderr


@each_command
def test_only_the_map_is_made_of_a_roadmap_with_an_error(run, cases, tmp_path, command, name):
    result = run("music", command, cases / "broken-ds-without-segno.musicxml", "-o", tmp_path / name)
    assert (result.exit_code, (tmp_path / name).exists()) == (1, command == "map")
    assert "[no-segno]" in result.stderr


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_book_asks_for_its_piece(run, command):
    book = "X:1\nK:C\nC|D|]\n\nX:2\nK:C\nE|F:|\n"
    assert "--piece" in run("music", command, "-", input=book).stderr
    assert run("music", command, "-", "--piece", 2, input=book).exit_code == 0


def test_timeline_json(run, song):
    record = json.loads(run("music", "timeline", song, "--json", "--tempo", 60, "--repeats", "none").stdout)
    rows = record.pop("rows")
    assert record == {"file": str(song), "piece": 1, "quarters": 44, "seconds": 44, "assumed_tempo": None}
    assert [row["position"] for row in rows] == list(music.load(song).route(repeats="none").order)


def test_timeline_says_which_tempo_it_assumes(run):
    result = run("music", "timeline", "-", input="X:1\nL:1/4\nK:C\nCDEF|G4:|\n")
    assert result.stdout.splitlines()[-1] == "4 bars, 16 quarter notes, ending at 0:08.00"
    assert "120 quarter notes a minute is assumed" in result.stderr


@pytest.mark.parametrize("flags", [["--tempo", 60, "--like", "a.mid"], ["--json", "-o", "a.csv"]])
def test_timeline_flags_that_clash(run, song, flags):
    assert run("music", "timeline", song, *flags).exit_code == 2


def test_measure_map_is_one_array(run, song):
    assert json.loads(run("music", "measure-map", song).stdout) == music.load(song).measure_map()


def test_a_tune_without_bars_has_no_map(run):
    result = run("music", "map", "-", "--piece", 2, input="X:1\nK:C\nC|D|]\n\nX:2\nK:C\n")
    assert (result.exit_code, result.stderr) == (1, "error: -: tune 2, line 5: there are no bars to draw\n")


def test_the_picture_in_the_manual_is_current(run, song, examples):
    picture = examples.parent / "docs/images/route.svg"
    assert picture.read_text("utf-8") == run("music", "map", song, "-o", "-").stdout, f"draw {song} again"
