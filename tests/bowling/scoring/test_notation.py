import json
import re

import pytest

from playthrough.bowling import BowlingError, parse

READINGS = {
    "X 7/ 9- 81": ["X7/9-81", "x 7/ 9- 81", "|X|7/|9-|81|", "X, 7/, 9-, 81", "X,7/,9G,81", " X\t7/\n90 81 ",
                   "10 7 3 9 0 8 1", "10,7,3,9,0,8,1", "10, 7 3, 9 0, 8 1", "10 7,3 9,0 8,1", "[10, 7, 3, 9, 0, 8, 1]",
                   "X | 7 / | 9 - | 8 1", "X 73 9– 81", "X0 7/ 9- 81", "X 7-3 9-0 8-1", "X7/ 9-81"],
    "(8)/ (7)1": ["(8)/ (7)1", "S8/ s71", "⑧/ ⑦1", "(8)/(7)1"],
    "F/ 9F -/": ["f/ 9f 0/", "F/9FG/"],
    "X 1- 72": ["X 10 72"],
    "1- 9- 72": ["10 90 72"],
    "-/ 5": ["0 10 5"],
    "X X X X X X X X X XXX": ["10 " * 12, "X" * 12, "X|" * 10 + "|XX", "X " * 12],
}  # fmt: skip


@pytest.mark.parametrize(("text", "clean"), [(text, clean) for clean, texts in READINGS.items() for text in texts])
def test_ways_to_write_a_game(text, clean):
    assert parse(text).notation == clean


REFUSED = {
    "X 7/ 85": ("frame 3, ball 2", "Pin count exceeds pins on the lane"),
    "X -X": ("frame 2, ball 2", "written /"),
    "X /": ("frame 2, ball 1", "a spare needs a ball before it"),
    "X 7 1- 81": ("frame 2, ball 2", "a ball is missing before '1-'"),
    "7 2, 5, 3 1": ("frame 2, ball 2", "a ball is missing before '3'"),
    "X 722 81": ("frame 2, ball 3", "'722' has a ball too many"),
    "X 7? 81": ("frame 2, ball 2", "'?' is no ball"),
    "3 4 11 2": ("frame 2, ball 1", "Pin count exceeds"),
    "X" * 13: ("frame 10, ball 4", "Cannot roll after game is over"),
    "10 10 10": ("frame 1, ball 1", "can be read two ways"),
    "9- 10 7/": ("frame 2, ball 1", "can be read two ways"),
    "-" * 501: (None, "limit of 500 characters"),
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:20])
def test_an_error_names_the_frame_and_ball(text):
    with pytest.raises(BowlingError, match=re.escape(REFUSED[text][1])) as refusal:
        parse(text)
    assert refusal.value.place == REFUSED[text][0]


def test_the_command_points_at_the_ball(run):
    assert run("bowling", "score", "X 7/ 85 X").stderr.splitlines()[1:] == ["  X 7/ 85 X", "        ^"]


def test_the_rule_book_sheet():
    assert parse("X X X 72 (8)/ F9 X 7/ 9- XX8").frames == [30, 57, 76, 85, 95, 104, 124, 143, 152, 180]


THREE_BALLS = "10, 7 2 1, 6 4, 5 3 1, 8 0 0, 10, 10, 4 4 2, 9 0 0, 7 3 6"


@pytest.mark.parametrize(
    ("variant", "text", "total"),
    [
        ("current-frame", "X X X 72 8/ F9 X 7/ 9- X", 212),
        ("current-frame", "X" * 10, 300),
        ("no-tap", "9, 9, 7 3, 8 1, 10, 9, 0 9, 6 4, 9, 9 8 2", 190),
        ("no-tap", "9 " * 12, 300),
        ("candlepin", THREE_BALLS, 138),
        ("candlepin", "10 72X 6/ 531 8-- 10 10 44X 9-- 7/6", 138),
        ("duckpin", THREE_BALLS, 138),
        ("duckpin", "X 721 6/ 5-3-1 8-- X X 442 9-- 7/6", 138),
    ],
)
def test_variants(run, variant, text, total):
    result = json.loads(run("bowling", "score", text, "--variant", variant, "--json").stdout)
    assert (result["total"], result["finished"]) == (total, True)


@pytest.mark.parametrize(
    ("variant", "text", "cause"),
    [
        ("candlepin", "X 72X", "X is ten in three balls"),
        ("duckpin", "72/", "a third ball makes no strike or spare"),
        ("no-tap", "9- 72", "a first 9 is a strike"),
        ("current-frame", "X" * 11, "game is over"),
        ("notap", "X", "did you mean 'no-tap'"),
    ],
)
def test_what_a_variant_refuses(variant, text, cause):
    with pytest.raises(BowlingError, match=cause):
        parse(text, variant=variant)


def test_a_real_log_with_splits(shared):
    lines = re.findall("frames: (.*)", (shared / "bowling/layouts/notation-log.yaml").read_text())
    games = [parse(line) for line in lines]
    assert len(games) == 49
    assert all(game.finished for game in games)
    assert sum(ball.split for game in games for ball in game.balls) == "".join(lines).count("S")
