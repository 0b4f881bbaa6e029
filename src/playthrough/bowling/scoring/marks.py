"""What one mark means on the lane: X, /, -, F, G, a count, or a split."""

import re
import unicodedata

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.scoring.game import GAME_OVER, Game, attempt
from playthrough.bowling.scoring.variants import VARIANTS

# Word processors and phones put look-alikes in place of what was typed. Each stands for one character.
LOOK_ALIKES = str.maketrans("‐‑‒–—−×✕／\\", "------XX//")
MISSES = frozenset("-0Gg")
MARK = re.compile(r"\([1-9]\)|[Ss][1-9]|.", re.DOTALL)
NUMBER = re.compile(r"-?[0-9]{1,9}")
FRACTION = re.compile(r"-?[0-9]*\.[0-9]+")
_SPLIT = re.compile(r"\(([1-9])\)|S([1-9])|([1-9])S|([①-⑨❶-❾➀-➈])")


def roll_mark(game: Game, mark: str) -> None:
    upper = mark.upper()
    if upper in MISSES:
        game.roll(0)
    elif NUMBER.fullmatch(upper):
        game.roll(int(upper))
    elif upper in ("X", "/"):
        _check_clearance(game, upper)
        game.roll(game.standing)
    elif upper == "F":
        game.roll(0, foul=True)
    elif re.fullmatch("S[1-9]?", upper) and _may_be_split(game, alone=upper == "S"):
        pins = game.balls[-1].pins
        game.undo()
        game.roll(pins, split=True)
        if upper != "S":
            game.roll(int(upper[1]))
    elif split := _SPLIT.fullmatch(upper):
        game.roll(unicodedata.digit("".join(split.groups(""))), split=True)
    elif FRACTION.fullmatch(upper):
        raise BowlingError(f"pins must be a whole number, not {mark[:20]}")
    else:
        raise BowlingError(f"{shown(mark)} is no ball; write X, /, -, F or the number of pins")


def _may_be_split(game: Game, *, alone: bool) -> bool:
    """Whether an S belongs to the ball before it, as in 8S/ and 7S2: only a first ball leaves a split."""
    if not game.balls or (game.finished and not alone):
        return False
    last = game.balls[-1]
    return last.attempt == 1 and last.pins > 0 and not last.cleared


def _check_clearance(game: Game, mark: str) -> None:
    rules, ball = VARIANTS[game.variant], attempt(game)
    if game.finished:
        raise BowlingError(GAME_OVER)
    if mark == rules.clearing_mark(ball):
        return
    if mark == rules.ten_mark:
        raise BowlingError("in candlepin X is ten in three balls, as in 72X; write 10 for a strike and / for a spare")
    if ball == 3:
        raise BowlingError("a third ball makes no strike or spare; write the number of pins")
    if mark == "X":
        raise BowlingError("a strike needs a first ball; all the pins on the second is a spare, written /")
    raise BowlingError("a spare needs a ball before it, as in 7/")
