import pytest

from playthrough import music
from playthrough.errors import PlaythroughError
from tests.music.pieces import playing

PLAIN = ". . . . . ."
ROUTES = {
    "repeat signs": (PLAIN, {"sign": ["2: |:", "3: :|"]}, "1-3, 2-6"),
    "with no colon of their own": (PLAIN, {"sign": ["2:|:", "3:|"]}, "1-3, 2-6"),
    "with a space": (PLAIN, {"sign": ["bar 2 |:", "3 :||"]}, "1-3, 2-6"),
    "in words": (PLAIN, {"sign": ["2: Start repeat", "3: end repeat"]}, "1-3, 2-6"),
    "a range": (PLAIN, {"sign": "2-3: repeat"}, "1-3, 2-6"),
    "a count": (PLAIN, {"sign": "2: :| x3"}, "1-2, 1-2, 1-6"),
    "a count in words": (PLAIN, {"sign": "2: play 3 times"}, "1-2, 1-2, 1-6"),
    "endings": (". . . :| . .", {"sign": ["2-3: 1.", "4: second ending"]}, "1-3, 1, 4-5"),
    "an ending that reaches its repeat": (". . . :| . .", {"sign": ["2: [1", "4: ending 2"]}, "1-3, 1, 4-5"),
    "two passes": (". . :| .", {"sign": ["2: 1st and 2nd time", "3: 3."]}, "1-2, 1-2, 1, 3"),
    "a jump": (PLAIN, {"sign": ["2: segno", "3: To Coda", "4: D.S. al Coda", "5: coda"]}, "1-4, 2-3, 5-6"),
    "by position": (PLAIN, {"sign": {2: "Fine", "6": "D.C. al Fine"}}, "1-6, 1-2"),
    "a movement": (". . . . :|", {"sign": "2: end of movement"}, "1-4, 3-4"),
    "one in place of another": (". Fine . D.S.", {"sign": "2: D.C. al Fine"}, "1-2, 1"),
    "all of a bar": (". Fine . :| D.C.", {"no_sign": 2}, "1-2"),
    "one of a bar": (". Fine . :| D.C.", {"no_sign": "2: D.C."}, "1-2, 1-2"),
    "moved": (". . :| .", {"no_sign": ["2"], "sign": ["3: :|"]}, "1-3, 1-3"),
}


@pytest.mark.parametrize(("written", "options", "played"), ROUTES.values(), ids=list(ROUTES))
def test_corrected_route(written, options, played):
    order = playing(written, **options).order
    assert order.roadmap.ranges(order.bars) == played


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sign": "9: Fine"}, "there is no bar 9"),
        ({"sign": "Fine"}, "names no bar"),
        ({"sign": "2"}, "name the sign to add"),
        ({"sign": "2: forte"}, "'forte' is no sign"),
        ({"sign": "2: :| x99999"}, "is no sign"),
        ({"sign": "3-2: 1."}, "runs backwards"),
        ({"sign": [None]}, "sign must be"),
        ({"no_sign": "1"}, "no sign here to strike out; nearest: end repeat in bar 2"),
        ({"no_sign": "2: Fine"}, "no Fine here"),
    ],
)
def test_refusal(options, message):
    with pytest.raises(PlaythroughError, match=message):
        playing(". . :| .", **options)


def test_a_correction_settles_the_doubts_of_its_bar():
    assert playing(". . go_to_letter_B .").problems
    assert not playing(". . go_to_letter_B .", no_sign=2).problems


@pytest.mark.parametrize("name", ["song.musicxml", "round.mscx", "hill-song.mei", "dance.krn", "tunes.abc"])
def test_unfolding_follows_the_corrections_and_removes_what_is_struck_out(name, examples, tmp_path):
    score = music.load(examples / "music" / name)
    bars = len(score.pieces[0].labels)
    for extra, sign in ((0, []), (2, ["@2: :|"])):
        score.unfold(piece=1, no_sign=f"@1-@{bars}", sign=sign).save(tmp_path / name, overwrite=True)
        assert music.load(tmp_path / name).route(piece=1).order == tuple(range(1, bars + extra + 1))


def test_the_flags(run, examples):
    result = run("music", "order", examples / "music/round.mscx", "--no-sign", "@1-@4", "--sign", "@1: :|")
    assert result.stdout.startswith("1, 1-")
