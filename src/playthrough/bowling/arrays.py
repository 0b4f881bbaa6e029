"""Scoring many ten-pin games at once.

Games are taken in blocks that fit the processor's cache, with one row for each ball, so that every step is a
whole-array operation on bytes.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.game import NEGATIVE, Game
from playthrough.bowling.variants import FRAMES, PINS

WIDTH = 21
PAD = -1
_STARTS = 19  # the tenth frame begins at the 19th ball at the latest
_BLOCK = 16_000
_CACHED_BYTES = 500_000
_NO_BALL = PINS + 1


def score_many(games: ArrayLike, *, invalid: Literal["raise", "mask"] = "raise") -> NDArray[np.int32]:
    """The score of each row: 21 pin counts as rolled, padded at the end with -1.

    An invalid or unfinished game raises an error that names its row, counted from 0. With `invalid="mask"` the
    result is a masked array in which such games are masked.
    """
    if invalid not in ("raise", "mask"):
        raise BowlingError(f"invalid must be 'raise' or 'mask', not {invalid!r}")
    rows = _as_rows(games)
    scores, bad = np.empty(len(rows), np.int32), np.empty(len(rows), np.bool_)
    block = _Block(min(len(rows), _BLOCK))
    for start in range(0, len(rows), _BLOCK):
        span = slice(start, start + _BLOCK)
        if len(rows[span]) < block.size:
            block = _Block(len(rows[span]))
        block.load(rows[span])
        block.find_racks()
        scores[span], bad[span] = block.score()
        if invalid == "raise" and bad[span].any():
            row = start + int(bad[span].argmax())
            raise BowlingError(_fault(rows[row].tolist()), place=f"row {row}")
    if invalid == "raise":
        return scores
    scores[bad] = -1
    return np.ma.MaskedArray(scores, mask=bad, fill_value=-1)


def _as_rows(games: ArrayLike) -> NDArray[Any]:
    try:
        rows = np.asarray(games)
    except ValueError:
        raise BowlingError(f"every game needs {WIDTH} columns; pad the short ones with {PAD}") from None
    if rows.shape == (0,):
        return np.empty((0, WIDTH), np.int8)
    if rows.ndim != 2 or rows.shape[1] != WIDTH:
        raise BowlingError(f"games must have the shape (n, {WIDTH}), padded with {PAD}, not {rows.shape}")
    if rows.dtype.kind not in "iuf":
        raise BowlingError(f"pins must be whole numbers, not {rows.dtype}")
    return rows


class _Block:
    """Working arrays for `size` games, with one row for each ball. They are reused, and so stay in the cache."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.balls, self.pair, self.rack = np.empty((3, WIDTH, size), np.int8)
        self.fresh, self.flag = np.empty((2, WIDTH, size), np.bool_)
        self.fresh_steps = list(zip(self.fresh, self.flag, self.fresh[1:], strict=False))
        self.rack_steps = list(zip(self.rack, self.fresh[1:].view(np.int8), self.rack[1:], strict=False))

    def load(self, rows: NDArray[Any]) -> None:
        """A value that a byte would distort becomes one that is too high."""
        step = _CACHED_BYTES // (WIDTH * rows.itemsize)
        for start in range(0, self.size, step):
            part = rows[start : start + step]
            if part.dtype.kind == "f":
                part = np.where((part >= PAD) & (part <= PINS) & (part == np.floor(part)), part, _NO_BALL)
            elif part.min() < PAD or part.max() > PINS:
                part = np.where((part >= PAD) & (part <= PINS), part, _NO_BALL)
            self.balls[:, start : start + step] = part.astype(np.int8, copy=False).T

    def find_racks(self) -> None:
        """Mark each ball that faces a fresh rack, and number the racks."""
        np.equal(self.balls, PINS, out=self.flag)
        self.fresh[0], self.rack[0] = True, 1
        for fresh, strike, next_fresh in self.fresh_steps:
            np.less_equal(fresh, strike, next_fresh)  # after a second ball or a strike
        for rack, next_fresh, next_rack in self.rack_steps:
            np.add(rack, next_fresh, next_rack)

    def score(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """The scores, and which games are invalid."""
        balls, pair, fresh, flag = self.balls, self.pair[:-1], self.fresh, self.flag
        np.add(balls[:-1], balls[1:], out=pair)
        on_one_rack = np.logical_not(fresh[1:], out=flag[1:]).view(np.int8)
        bad = (np.multiply(pair, on_one_rack, out=on_one_rack).max(axis=0) > PINS) | (balls.max(axis=0) > PINS)

        # A strike or spare is worth three balls from its first on, and an open frame two.
        needed = np.less_equal(self.rack, FRAMES, out=flag)
        opens = np.logical_and(fresh, needed, out=fresh)[:_STARTS]
        needed[FRAMES:-1] |= opens[FRAMES - 1 :]  # the tenth begins at the tenth ball or later, and takes at least two
        worth = np.multiply(pair[:_STARTS], opens.view(np.int8), out=pair[:_STARTS])
        marked = np.greater_equal(worth, PINS, out=opens)
        worth += np.multiply(balls[2:], marked.view(np.int8), out=self.rack[:_STARTS])
        # Either part holds at most eight frames of 30, and so fits a byte.
        early, late = (part.view(np.uint8).sum(axis=0, dtype=np.uint8) for part in (worth[:8], worth[8:]))

        # Exactly the balls of ten frames and their fill must be there.
        needed[FRAMES + 1 :] |= marked[FRAMES - 1 :]
        bad |= np.equal(np.less(balls, 0, out=fresh), needed, out=flag).any(axis=0)
        return early.astype(np.int32) + late, bad


def _fault(row: list[Any]) -> str:
    """Why a row is invalid, in the words of `Game`."""
    while row and row[-1] == PAD:
        row.pop()
    game = Game()
    try:
        for pins in row:
            game.roll(int(pins) if float(pins).is_integer() else pins)
        game.score()
    except BowlingError as error:
        return f"{NEGATIVE}; {PAD} may only pad the end" if error.cause == NEGATIVE and PAD in row else error.cause
    raise AssertionError(f"Game accepts {row}")
