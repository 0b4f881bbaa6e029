"""Every line of the ten-pin contract."""

import json

import pytest

from playthrough import PlaythroughError
from playthrough.bowling import BowlingError, Game

NINE_EMPTY_FRAMES = [0] * 18


def rolled(rolls):
    game = Game()
    for pins in rolls:
        game.roll(pins)
    return game


def test_a_new_game_has_no_rolls():
    assert (Game().balls, Game().frames, Game().finished) == ((), [], False)


def test_ten_frames_each_start_with_ten_pins():
    game = Game()
    for frame in range(1, 11):
        assert (game.frame, game.standing, game.finished) == (frame, 10, False)
        game.roll(3)
        game.roll(4)
    assert game.finished


SCORES = {
    "an open frame scores its pins": ([3, 4, *NINE_EMPTY_FRAMES], 7),
    "a spare adds the next ball": ([6, 4, 3, 2] + [0] * 16, 13 + 5),
    "a strike adds the next two": ([10, 3, 2] + [0] * 16, 15 + 5),
    "a spare in the tenth earns one fill ball": ([*NINE_EMPTY_FRAMES, 7, 3, 5], 15),
    "a strike in the tenth earns two": ([*NINE_EMPTY_FRAMES, 10, 7, 1], 18),
    "a fill strike earns nothing more": ([*NINE_EMPTY_FRAMES, 7, 3, 10], 20),
    "a tenth of X1/": ([*NINE_EMPTY_FRAMES, 10, 1, 9], 20),
    "a tenth of XXX": ([*NINE_EMPTY_FRAMES, 10, 10, 10], 30),
    "a perfect game": ([10] * 12, 300),
}


@pytest.mark.parametrize(("rolls", "score"), SCORES.values(), ids=list(SCORES))
def test_score(rolls, score):
    assert rolled(rolls).score() == score


def test_running_total():
    assert rolled([10, 5, 5, 9, 0]).frames == [20, 39, 48]


REFUSED = [
    ([], -1, "Negative roll is invalid"),
    ([0] * 20, 0, "Cannot roll after game is over"),
    ([*NINE_EMPTY_FRAMES, 7, 3, 2], 2, "Cannot roll after game is over"),
    ([10] * 12, 10, "Cannot roll after game is over"),
    ([], 11, "Pin count exceeds pins on the lane"),
    ([5], 6, "Pin count exceeds pins on the lane"),
    ([*NINE_EMPTY_FRAMES, 10, 6], 10, "Pin count exceeds pins on the lane"),
    ([], 2.5, "pins must be a whole number, not 2.5"),
    ([], "7", "pins must be a whole number, not '7'"),
    ([], True, "pins must be a whole number, not True"),
    ([], None, "pins must be a whole number, not None"),
]


@pytest.mark.parametrize(("rolls", "pins", "message"), REFUSED)
def test_a_refused_roll_leaves_the_game_as_it_was(rolls, pins, message):
    game = rolled(rolls)
    with pytest.raises(BowlingError) as refusal:
        game.roll(pins)
    assert str(refusal.value) == message
    assert (game.balls, game.standing) == (rolled(rolls).balls, rolled(rolls).standing)


@pytest.mark.parametrize("rolls", [[], [0] * 19, [*NINE_EMPTY_FRAMES, 7, 3], [10] * 11])
def test_an_unfinished_game_has_no_score(rolls):
    with pytest.raises(BowlingError, match=r"^Score cannot be taken until the end of the game$"):
        rolled(rolls).score()


def test_the_error_is_the_package_error():
    assert issubclass(BowlingError, PlaythroughError)


def test_public_cases(shared):
    cases = json.loads((shared / "bowling/cases.json").read_text())["cases"]
    assert len(cases) == 31
    for case in cases:
        game = rolled(case["input"]["previousRolls"])
        try:
            result = game.score() if case["property"] == "score" else game.roll(case["input"]["roll"])
        except BowlingError as error:
            result = {"error": str(error)}
        assert result == case["expected"], case["description"]


def test_the_command(run):
    result = json.loads(run("bowling", "score", "X 5/ 9 0", "--json").stdout)
    assert result == {"frames": [20, 39, 48], "total": 48, "finished": False, "max": 258}


@pytest.mark.parametrize(
    ("arguments", "frames"),
    [
        (["-5 X"], [5, None]),
        (["-- 9-"], [0, 9]),
        (["--", "-5", "9-"], [0, 5, 14]),
        (["--", "-5 9-"], [5, 14]),
        (["-/", "-F"], [10, 10]),
        (["--x9-"], [0, 19, 28]),
        (["-" * 20], [0] * 10),
        (["--"], [0]),
        (["-"], [None]),
    ],
)
def test_a_game_may_begin_with_a_miss(run, arguments, frames):
    assert json.loads(run("bowling", "score", *arguments, "--json").stdout)["frames"] == frames
    assert json.loads(run("bowling", "score", "--json", *arguments).stdout)["frames"] == frames


def test_an_unknown_flag_is_still_wrong_usage(run):
    assert run("bowling", "score", "X", "--jsno").exit_code == 2


@pytest.mark.parametrize(
    ("game", "cause"), [("3 4 -1 5", "Negative roll is invalid"), ("3 2.5", "pins must be a whole number, not 2.5")]
)
def test_the_command_refuses_pins_by_name(run, game, cause):
    result = run("bowling", "score", game)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
