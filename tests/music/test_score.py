"""The Python interface does all that the commands do."""

import json
import re
from pathlib import Path

import pytest

from playthrough import PlaythroughError, music


@pytest.fixture
def song(examples):
    return examples / "music" / "song.musicxml"


@pytest.mark.parametrize("options", [{}, {"repeats": "none"}, {"times": {3: 3}}])
def test_a_route_as_the_order_gives_what_its_options_gave(song, options):
    score = music.load(song)
    for route in (score.route(**options), music.load(song).route(**options)):
        assert bytes(score.unfold(order=route)) == bytes(score.unfold(**options))
        assert score.timeline(order=route).rows == score.timeline(**options).rows
        assert score.map(order=route).as_svg() == score.map(**options).as_svg()


def test_a_route_knows_its_piece_in_a_book():
    book = music.load(b"X:1\nK:C\nC|D:|\n\nX:2\nK:C\nE|F|G:|\n")
    assert book.route(order=book.route(piece=2)).order == (1, 2, 3, 1, 2, 3)


def test_a_route_of_a_longer_piece_is_refused(song):
    with pytest.raises(PlaythroughError, match="there is no bar 3"):
        music.load(b"X:1\nK:C\nC|D:|\n").route(order=music.load(song).route())


def test_like_takes_a_match_a_file_or_bytes(run, song):
    score, midi = music.load(song), song.with_suffix(".mid")
    printed = run("music", "unfold", song, "--like", midi, "-o", "-").stdout_bytes
    for like in (score.match(midi), midi, midi.read_bytes()):
        assert bytes(score.unfold(like=like)) == printed
        assert score.timeline(like=like).seconds == pytest.approx(score.match(midi).end)


def test_json_and_pages_are_values(run, song):
    def printed(*words):
        return json.loads(run("music", *words, "--json").stdout).items()

    score, midi = music.load(song), song.with_suffix(".mid")
    assert score.timeline().as_json().items() == printed("timeline", song)
    assert score.match(midi).as_json().items() <= printed("match", song, midi)
    assert score.routes().as_json(score.routes()).items() <= printed("routes", song)
    assert score.map().as_svg() + "\n" == run("music", "map", song, "-o", "-").stdout


def test_a_timeline_shows_as_a_table_in_which_labels_stay_text(song):
    marked = song.read_bytes().replace(b'<measure number="2"', b'<measure number="&lt;b&gt;"')
    timeline = music.load(marked).timeline()
    assert timeline._repr_html_().count("<tr>") == len(timeline.rows) + 1
    assert "<td>&lt;b&gt;</td>" in timeline._repr_html_()


def test_the_library_names_options_and_the_command_names_flags(run):
    book = "X:1\nK:C\nC|D:|\n\nX:2\nK:C\nE|F:|\n"
    with pytest.raises(PlaythroughError, match="choose one with the `piece` option"):
        music.load(book.encode()).route()
    assert "choose one with --piece" in run("music", "map", "-", input=book).stderr


def test_commands_touch_nothing_private():
    sources = (Path(music.__file__).parent / "cli").glob("*.py")
    assert [
        found
        for source in sources
        for found in re.findall(r"(?<!self)\._(?!replace)[a-z]\w*", source.read_text("utf-8"))
    ] == []
