"""`score_many` on a million games, against a plain loop that does not validate."""

import random
from collections.abc import Iterator

import numpy as np

from benchmarks.measure import Row, median_seconds
from playthrough import bowling

GAMES = 1_000_000
DISTINCT = 20_000


def random_game(chance: random.Random) -> list[int]:
    """A game by a bowler who clears the rack with two balls in five."""
    game = bowling.Game()
    while not game.finished:
        game.roll(game.standing if chance.random() < 0.4 else chance.randrange(game.standing))
    rolls = [ball.pins for ball in game.balls]
    return rolls + [-1] * (21 - len(rolls))


def plain_loop(games: list[list[int]]) -> list[int]:
    scores = []
    for rolls in games:
        total = ball = 0
        for _ in range(10):
            first = rolls[ball]
            if first == 10:
                total += 10 + rolls[ball + 1] + rolls[ball + 2]
                ball += 1
            else:
                pins = first + rolls[ball + 1]
                total += 10 + rolls[ball + 2] if pins == 10 else pins
                ball += 2
        scores.append(total)
    return scores


def run() -> Iterator[Row | str]:
    chance = random.Random(0)
    distinct = np.array([random_game(chance) for _ in range(DISTINCT)], np.int8)
    narrow = distinct[np.random.default_rng(0).integers(DISTINCT, size=GAMES)]
    wide, lists = narrow.astype(np.int64), narrow.tolist()
    if not plain_loop(lists) == bowling.score_many(narrow).tolist() == bowling.score_many(wide).tolist():
        raise SystemExit("score_many disagrees with the plain loop")
    jobs = [lambda: plain_loop(lists), lambda: bowling.score_many(narrow), lambda: bowling.score_many(wide)]
    loop, *arrays = median_seconds(jobs, rounds=5)
    yield f"{GAMES:,} games; the loop gets them as Python lists and takes {loop:.2f} s"
    for kind, seconds in zip(("int8", "int64"), arrays, strict=True):
        name = f"score_many on {kind}, times faster than a plain loop"
        yield Row(name, loop / seconds, f"{seconds * 1000:.0f} ms", at_least=25)
