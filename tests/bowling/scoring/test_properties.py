"""What holds for every game, and `score_many` against `Game`."""

from copy import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playthrough.bowling import BowlingError, Game, parse, score_many
from playthrough.bowling.scoring.variants import VARIANTS


@st.composite
def games(draw, variants=tuple(VARIANTS), finished=False):
    game = Game(variant=draw(st.sampled_from(variants)))
    for _ in range(30 if finished else draw(st.integers(0, 30))):
        if not game.finished:
            odd = draw(st.integers(0, 15))
            game.roll(min(draw(st.integers(0, 14)), game.standing), foul=odd == 14, split=odd == 15)
    return game


def row_of(rolls):
    return rolls + [-1] * (21 - len(rolls))


def score_after(game, more):
    """With one word for each ball, a game can be continued in the middle of a frame."""
    words = f"{game.notation} {more}".replace("(", "").replace(")", "").split()
    return parse(" ".join(word if word == "10" else " ".join(word) for word in words), variant=game.variant).score()


def by_game(row):
    rolls, game = list(row), Game()
    while rolls and rolls[-1] == -1:
        rolls.pop()
    try:
        for pins in rolls:
            game.roll(pins)
        return game.score()
    except BowlingError:
        return None


@settings(max_examples=200)
@given(games())
def test_notation_round_trips(game):
    assert parse(game.notation, variant=game.variant).balls == game.balls


@given(games())
def test_the_best_score_is_reachable_and_no_ball_raises_it(game):
    assert game.needs(game.max + 1) is None
    assert score_after(game, game.needs(game.max)) == game.max
    best_after = []
    for pins in range(0 if game.finished else game.standing + 1):
        after = copy(game)
        after.roll(pins)
        best_after.append(after.max)
    assert max(best_after, default=game.max) == game.max


@settings(max_examples=40)
@given(games(), st.integers(0, 120))
def test_the_way_to_a_target_reaches_it(game, margin):
    target = game.max - margin
    assert score_after(game, game.needs(target)) >= target


def test_what_a_tenth_frame_needs():
    game = parse("9- " * 9)
    assert [game.needs(target) for target in (81, 85, 96, 111, 112)] == ["--", "4-", "9/5", "XXX", None]


@given(games())
def test_undo_takes_back_one_ball(game):
    before = (game.balls, game.total, game.standing)
    if not game.finished:
        game.roll(game.standing)
        assert game.total == parse(game.notation, variant=game.variant).total
        game.undo()
    assert (game.balls, game.total, game.standing) == before


def test_a_new_game_has_nothing_to_undo():
    with pytest.raises(BowlingError, match="no ball"):
        Game().undo()


@given(games(variants=("ten-pin",), finished=True))
def test_score_many_equals_game_whatever_one_ball_is_changed_to(game):
    row = row_of([ball.pins for ball in game.balls])
    rows = [row] + [[*row[:at], pins, *row[at + 1 :]] for at in range(21) for pins in (-1, (row[at] + 4) % 12)]
    assert score_many(rows, invalid="mask").tolist() == [game.score(), *map(by_game, rows[1:])]


@pytest.mark.parametrize("start", [[10] * 8, [0] * 16, [10, 5, 5] * 4])
def test_score_many_equals_game_on_every_ending(start):
    values = (-1, 0, 4, 6, 10)
    endings = np.stack(np.meshgrid(*[values] * 5), axis=-1).reshape(-1, 5).tolist()
    rows = [row_of(start + ending) for ending in endings]
    assert score_many(rows, invalid="mask").tolist() == list(map(by_game, rows))


PERFECT = row_of([10] * 12)


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.int64, np.float32])
def test_an_invalid_game_is_named_in_any_block(kind):
    rows = np.tile(np.array(PERFECT, kind), (40_000, 1))
    assert set(score_many(np.asfortranarray(rows)).tolist()) == {300}
    rows[39_000, :2] = 6, 5
    with pytest.raises(BowlingError, match=r"^row 39000: Pin count exceeds pins on the lane$"):
        score_many(rows)
    assert np.flatnonzero(score_many(rows, invalid="mask").mask).tolist() == [39_000]


@pytest.mark.parametrize(
    ("first", "cause"),
    [(266, "exceeds"), (-246, "Negative"), (-1, "may only pad the end"), (9.5, "whole"), (float("nan"), "whole")],
)
def test_a_value_is_not_squeezed_into_a_byte(first, cause):
    with pytest.raises(BowlingError, match=f"row 1: .*{cause}"):
        score_many([PERFECT, [first, *PERFECT[1:]]])


def test_unsigned_and_empty_arrays():
    rows = np.array([[5] * 21, [0] * 20 + [255]], np.uint8)
    assert score_many(rows, invalid="mask").tolist() == [150, None]
    assert score_many([]).tolist() == score_many(np.empty((0, 21), int)).tolist() == []


@pytest.mark.parametrize("rows", [PERFECT, [[10] * 12], [PERFECT, [1]], [["X"] * 21]])
def test_other_shapes_are_refused(rows):
    with pytest.raises(BowlingError):
        score_many(rows)
