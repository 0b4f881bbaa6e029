import re
import subprocess

import pytest

from playthrough import PlaythroughError, music

pytest.importorskip("verovio", reason="needs the engrave extra")

ENGRAVED = [
    "mei-repeat-marks.mei",
    "kern-minuet-da-capo-list.krn",
    "abc-upbeat-key-length-verses.abc",
    "abc-segno-fine-two-voices.abc",
]


def assert_every_bar_is_placed(score, engraving):
    boxes = [(number, box) for number, system in enumerate(engraving.systems) for box in system.bars]
    assert len(set(boxes)) == len(score.pieces[0].labels)
    assert all(0 < left < left + width < 100 and 0 < top + height / 2 < 100 for _, (left, top, width, height) in boxes)


@pytest.mark.parametrize("name", ENGRAVED)
def test_each_bar_has_its_place(name, cases):
    score = music.load(cases / name)
    assert_every_bar_is_placed(score, score.engrave())


def test_musescore_engraves_its_own_files(examples):
    """Also one of the last version 3, which an earlier version 3 would refuse."""
    saved = (examples / "music" / "round.mscx").read_text("utf-8")
    score = music.load(re.sub('<museScore version="[^"]*"', '<museScore version="3.02"', saved).encode())
    assert_every_bar_is_placed(score, score.engrave())


def test_a_pdf_gives_its_own_systems(examples):
    score = music.load(examples / "music" / "song.pdf")
    engraving = score.engrave()
    assert_every_bar_is_placed(score, engraving)
    assert {system.page for system in engraving.systems} == {1}


def test_a_narrow_engraving_has_more_systems(song):
    wide, narrow = (music.load(song).engrave(width=width).systems for width in (220, 90))
    assert {system.width for system in narrow} == {90}
    assert len(narrow) > len(wide)


def test_a_tune_with_an_upbeat_is_numbered_as_its_route_is():
    tune = music.load(b"X:1\nM:2/4\nL:1/8\nK:G\nD |" + b"GABc |" * 20, name="tune.abc")
    first, second, *_ = tune.engrave(width=100).systems
    assert f">{tune.pieces[0].labels[len(first.bars)]}<" in second.svg


def test_the_opening_leaves_the_rest_out():
    bars = "".join(f"={number}\n2c\n2e\n" for number in range(1, 61))
    score = music.load(f"**kern\n*M4/4\n{bars}==\n*-\n".encode(), name="long.krn")
    assert 0 < sum(len(system.bars) for system in score.engrave(opening=True).systems) <= 20


@pytest.mark.parametrize("width", [0, 5000, float("nan"), "wide"])
def test_a_width_that_cannot_be_is_refused(song, width):
    with pytest.raises(PlaythroughError, match="the width must be from 50 to 1,000 millimetres"):
        music.load(song).engrave(width=width)


@pytest.mark.parametrize(
    ("fault", "remark"),
    [
        (subprocess.TimeoutExpired("engraver", 120), "did not finish"),
        (subprocess.CalledProcessError(-11, "engraver"), "could not engrave"),
    ],
)
def test_an_engraver_that_hangs_or_crashes_leaves_a_remark(song, monkeypatch, fault, remark):
    def fail(*arguments, **options):
        raise fault

    monkeypatch.setattr(subprocess, "run", fail)
    engraving = music.load(song).engrave()
    assert engraving.systems == ()
    assert remark in engraving.remark
