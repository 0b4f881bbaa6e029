"""Scoring many ten-pin games at once.

Games are taken in blocks that fit the processor's cache, with one row for each ball, so that every step is a
whole-array operation on bytes.
"""

from math import prod
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.scoring.game import NEGATIVE, Game
from playthrough.bowling.scoring.variants import FRAMES, PINS

WIDTH = 21
PAD = -1
_STARTS = 19  # the tenth frame begins at the 19th ball at the latest
_FEWEST = 11  # balls in a game: nine strikes and an open tenth
_CACHE_LINE = 64
_BLOCK = 188 * _CACHE_LINE
_CACHED_BYTES = 500_000


def score_many(games: ArrayLike, *, invalid: Literal["raise", "mask"] = "raise") -> NDArray[np.int32]:
    """The score of each row: 21 pin counts as rolled, padded at the end with -1.

    An invalid or unfinished game raises an error that names its row, counted from 0. With `invalid="mask"` the
    result is a masked array in which such games are masked.
    """
    if invalid not in ("raise", "mask"):
        raise BowlingError(f"invalid must be 'raise' or 'mask', not {invalid!r}")
    rows = _as_rows(games)
    scores, bad = np.empty(len(rows), np.int32), np.zeros(len(rows), np.bool_)
    block = _Block(min(len(rows), _BLOCK))
    for start in range(0, len(rows), _BLOCK):
        span = slice(start, start + _BLOCK)
        if len(rows[span]) < block.size:
            block = _Block(len(rows[span]))
        block.load(rows[span])
        block.score(scores[span], bad[span])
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


def _within_a_byte(rows: NDArray[Any]) -> NDArray[Any]:
    """The rows, with nothing but padding in place of each that holds a value which is no ball."""
    if rows.dtype.kind != "f" and rows.max() <= PINS and rows.min() >= PAD:
        return rows
    sound = ((rows >= PAD) & (rows <= PINS) & (rows == rows.round())).all(axis=1, keepdims=True)
    return np.where(sound, rows, np.int8(PAD))


def _aligned(*shape: int) -> NDArray[np.int8]:
    """Zeros that begin on a cache line, which makes some operations twice as fast."""
    room = np.zeros(prod(shape) + _CACHE_LINE, np.int8)
    return np.ndarray(shape, np.int8, room, offset=-room.ctypes.data % _CACHE_LINE)


def _mark_above(bad: NDArray[np.bool_], values: NDArray[Any], limit: int) -> None:
    if values.max() > limit:  # rare, and quicker to ask of the whole block than of each game
        bad |= values.max(axis=0) > limit


class _Block:
    """Working arrays for `size` games, with one row for each ball. They are reused, and so stay in the cache."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.balls, self.pair, self.flag, self.second = _aligned(4, WIDTH + 1, size)  # balls are moved in twos
        self.left = _aligned(_STARTS - FRAMES, size)
        self.second_steps = list(zip(self.flag, self.second, self.second[1:WIDTH].view(np.bool_), strict=False))
        self.left_steps = list(zip(self.left, self.flag[FRAMES:], self.left[1:], strict=False))

    def load(self, rows: NDArray[Any]) -> None:
        """Narrow the pins to bytes, and turn the games into columns."""
        narrow = np.ndarray((self.size, WIDTH), np.int8, self.balls)
        step = _CACHED_BYTES // (WIDTH * rows.itemsize)
        for start in range(0, self.size, step):
            narrow[start : start + step] = _within_a_byte(rows[start : start + step])
        twos = np.ndarray((len(self.balls) // 2, self.size), "<u2", self.pair)
        twos[:] = np.ndarray(twos.shape, "<u2", self.balls, strides=(2, WIDTH))  # two bytes turn as fast as one
        self.balls[0::2] = twos
        twos >>= 8
        self.balls[1::2] = twos

    def score(self, scores: NDArray[np.int32], bad: NDArray[np.bool_]) -> None:
        """Fill in the scores, and mark the games that are invalid."""
        balls, flag = self.balls[:WIDTH], self.flag[: WIDTH - 1]
        np.not_equal(balls[:-1], PINS, out=flag.view(np.bool_))
        for no_strike, second, next_second in self.second_steps:
            np.greater(no_strike, second, next_second)
        pair = np.add(balls[:-1], balls[1:], out=self.pair[: WIDTH - 1])
        _mark_above(bad, np.multiply(pair, self.second[1:WIDTH], out=flag), PINS)

        # A strike or spare is worth three balls from its first on, and an open frame two.
        opens, needed = self._frames()
        worth = np.multiply(pair[:_STARTS], opens, out=pair[:_STARTS])
        marked = np.greater_equal(worth, PINS, out=opens.view(np.bool_)).view(np.int8)
        needed |= marked[FRAMES - 1 :]
        worth += np.multiply(balls[2:], marked, out=marked)

        # Exactly the balls of ten frames and their fill must be there.
        _mark_above(bad, balls[:_FEWEST].view(np.uint8), PINS)  # without a sign, padding is 255
        needed ^= np.not_equal(balls[_FEWEST:], PAD, out=flag[: len(needed)].view(np.bool_)).view(np.int8)
        _mark_above(bad, needed, 0)

        # Either part holds at most eight frames of 30, and so fits a byte.
        early, late = (part.view(np.uint8).sum(axis=0, dtype=np.uint8) for part in (worth[:8], worth[8:]))
        scores[:] = early.astype(np.int16) + late

    def _frames(self) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        """Which balls begin a frame; and, from the twelfth ball on, which come no later than the tenth's second.

        The first ten balls of any game lie within ten frames, so the frames left are counted from there.
        """
        opens = np.bitwise_xor(self.second[:_STARTS], 1, out=self.flag[:_STARTS])
        self.second[1:FRAMES].sum(axis=0, dtype=np.int8, out=self.left[0])
        for left, opened, next_left in self.left_steps:
            np.subtract(left, opened, next_left)
        needed = self.second[_FEWEST:WIDTH]
        np.greater(self.left, 0, out=needed[:-1].view(np.bool_))
        needed[-1] = 0
        opens[FRAMES:] &= needed[:-1]
        return opens, needed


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
