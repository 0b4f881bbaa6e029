import re
import shutil
import subprocess

import pytest

from playthrough import PlaythroughError, music
from tests.music.programme.test_cases import CASES


def tune(body, header="M:6/8\nK:G"):
    return music.load(f"X:1\nT:Tune\nL:1/8\n{header}\n{body}\n".encode())


def music_of(programme):
    body = programme.as_abc().decode().partition("\nK:")[2].partition("\n")[2]
    return re.sub(r"T:.*|\[\w:[^\]]*\]|\s", "", body)


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("GAB G2|]", "D|GAB G3|]", "GABG2D|GABG3|]"),
        ("GAB G3|]", "D|GAB G3|]", "GABG2D|GABG3|]"),
        ("GAB [GB]3|]", "DE|GAB G3|]", "GAB[GB]DE|GABG3|]"),
        ("GAB G3|GAB G2|]", "GAB G3|]", "GABG3|GABG2z||GABG3|]"),
        ("GAB GAB|]", "D|GAB G3|]", "GABGAB||GABG3|]"),
        ("GAB GA<B|]", "D|GAB G3|]", "GABGA<B||GABG3|]"),
        ("GAB ^C3|]", "C|GAB G3|]", "GAB^C2[|]C|GABG3|]"),
        ("D|GAB G3:|", "G6|]", "D|GABG2D|GABG3||G6|]"),
    ],
)
def test_an_upbeat_joins_without_a_spare_beat(first, second, joined):
    assert music_of(music.Programme([tune(first), tune(second)])) == joined


def test_each_tune_sounds_as_it_does_alone():
    tunes = [
        tune("|:F6:|", "M:6/8\nQ:3/8=100\n%%MIDI transpose 2\nK:G"),
        tune("|:F2B2:|\nw:la li", "M:2/4\nL:1/4\nK:F"),
        tune("F3|]", "M:3/8\nQ:1/4=60\nK:C"),
    ]
    programme = music.Programme(tunes)
    joined = music.load(programme.as_abc()).sound()
    assert [note.pitch for note in joined.notes] == [note.pitch for each in tunes for note in each.sound().notes]
    assert joined.seconds == pytest.approx(programme.seconds)
    assert [each.text for each in joined.lyrics] == [each.text for each in tunes[1].sound().lyrics]


def test_voices_go_on_in_the_next_tune_whatever_they_are_called():
    duet = tune("V:1\n|:c6:|\nV:2 clef=bass\n|:C,6:|")
    joined = music.load(music.Programme([duet, tune("V:S\nd6|]\nV:B\nD6|]")]).as_abc()).sound()
    assert sorted((note.part, note.pitch) for note in joined.notes) == [
        (0, 72),
        (0, 72),
        (0, 74),
        (1, 48),
        (1, 48),
        (1, 62),
    ]
    with pytest.raises(PlaythroughError, match="same number of voices"):
        music.Programme([duet, tune("C6|]")]).as_abc()


def test_only_abc_makes_a_set():
    with pytest.raises(PlaythroughError, match=r"march\.musicxml: only ABC"):
        music.Programme([tune("C6|]"), CASES / "march.musicxml"]).as_abc()


@pytest.mark.skipif(not shutil.which("abc2midi"), reason="needs abc2midi")
def test_abc2midi_plays_a_set_without_complaint(tmp_path):
    reel = tune("AB|:c4 d4|1 e6 AB:|2 e8|]", "M:4/4\nK:D")
    music.Programme([CASES / "set.abc", reel], rounds=3).save(tmp_path / "set.abc")
    said = subprocess.run(["abc2midi", "set.abc", "-o", "set.mid"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "writing MIDI" in said
    assert not re.search("Warning|Error", said), said
