"""One game, ball by ball."""

from dataclasses import dataclass
from functools import cache
from itertools import groupby
from numbers import Integral
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.variants import FRAMES, PINS, TEN_PIN, VARIANTS, Variant, variant_named

NEGATIVE = "Negative roll is invalid"
GAME_OVER = "Cannot roll after game is over"
TOO_MANY = "Pin count exceeds pins on the lane"
UNFINISHED = "Score cannot be taken until the end of the game"
PERFECT = 300


@dataclass(frozen=True, slots=True)
class Ball:
    """A ball as it was rolled. `attempt` is 1 at a fresh rack, and `standing` is what the ball faced."""

    pins: int
    mark: str
    split: bool
    frame: int
    attempt: int
    standing: int
    cleared: bool


class _Lane(NamedTuple):
    """What the next ball faces."""

    frame: int = 1
    ball: int = 1
    attempt: int = 1
    standing: int = PINS


class Game:
    """A game in progress or finished. A refused roll leaves it as it was."""

    __slots__ = ("_balls", "_lanes", "_total", "_variant")

    def __init__(self, *, variant: str = TEN_PIN) -> None:
        variant_named(variant)
        self._variant = variant
        self._balls: list[Ball] = []
        self._lanes = [_Lane()]
        self._total: int | None = None  # worked out when first asked for

    def roll(self, pins: int, *, foul: bool = False, split: bool = False) -> None:
        """Record a ball. A foul counts 0, whatever fell; a split changes only the mark."""
        if type(pins) is not int and (isinstance(pins, bool) or not isinstance(pins, Integral)):
            raise BowlingError(f"pins must be a whole number, not {pins!r}")
        if pins < 0:
            raise BowlingError(NEGATIVE)
        if self.finished:
            raise BowlingError(GAME_OVER)
        if pins > self.standing:
            raise BowlingError(TOO_MANY)
        ball, lane = _step(self._variant, self._lanes[-1], 0 if foul else int(pins), bool(foul), bool(split))
        self._balls.append(ball)
        self._lanes.append(lane)
        self._total = None

    def undo(self) -> None:
        """Take back the last ball."""
        if not self._balls:
            raise BowlingError("there is no ball to take back")
        self._balls.pop()
        self._lanes.pop()
        self._total = None

    def score(self) -> int:
        """The total of a finished game."""
        if not self.finished:
            raise BowlingError(UNFINISHED)
        return self.total

    def needs(self, target: int) -> str | None:
        """One way to finish on `target` or more, as notation; None if it is out of reach."""
        from playthrough.bowling.target import way_to

        return way_to(self, target)

    @property
    def variant(self) -> str:
        return self._variant

    @property
    def balls(self) -> tuple[Ball, ...]:
        return tuple(self._balls)

    @property
    def finished(self) -> bool:
        return self._lanes[-1].frame > FRAMES

    @property
    def frame(self) -> int:
        """The frame of the next ball; 10 when the game is over."""
        return min(self._lanes[-1].frame, FRAMES)

    @property
    def standing(self) -> int:
        """The pins that the next ball faces; 0 when the game is over."""
        return 0 if self.finished else self._lanes[-1].standing

    @property
    def frames(self) -> list[int | None]:
        """The running total of each frame begun; None while it waits for balls."""
        counts = [_count(ball) for ball in self._balls]
        rules, totals, total, start = VARIANTS[self._variant], list[int | None](), 0, 0
        for frame in by_frame(self.balls):
            worth = _worth(frame, counts[start : start + 3], rules) if frame[0].frame < self._lanes[-1].frame else None
            total += worth or 0
            totals.append(None if worth is None else total)
            start += len(frame)
        return totals

    @property
    def total(self) -> int:
        """The latest running total that is known."""
        if self._total is None:
            self._total = next((total for total in reversed(self.frames) if total is not None), 0)
        return self._total

    @property
    def max(self) -> int:
        """The best score still possible."""
        best = self.__copy__()
        while not best.finished:
            best.roll(best.standing)
        return best.total

    @property
    def notation(self) -> str:
        """The game as text that `parse` reads back, ball for ball."""
        return written(self.balls)

    def __copy__(self) -> "Game":
        twin = Game(variant=self._variant)
        twin._balls, twin._lanes = self._balls.copy(), self._lanes.copy()
        return twin

    def __repr__(self) -> str:
        return f"<Game {self._variant} {self.notation!r}>"


def attempt(game: Game) -> int:
    """Which ball at this rack comes next: 1 at a fresh one."""
    return game._lanes[-1].attempt


def by_frame(balls: tuple[Ball, ...]) -> list[list[Ball]]:
    return [list(frame) for _, frame in groupby(balls, lambda ball: ball.frame)]


def written(balls: tuple[Ball, ...]) -> str:
    def spelled(ball: Ball) -> str:
        if ball.cleared and ball.pins < ball.standing:  # an X would lose the count of a no-tap strike
            return str(ball.pins)
        return f"({ball.mark})" if ball.split else ball.mark

    frames = [[spelled(ball) for ball in frame] for frame in by_frame(balls)]
    return " ".join((" " if "10" in marks else "").join(marks) for marks in frames)


@cache
def _step(variant: str, lane: _Lane, pins: int, foul: bool, split: bool) -> tuple[Ball, _Lane]:
    rules = VARIANTS[variant]
    cleared = pins >= (rules.strike_pins if lane.attempt == 1 else lane.standing)
    mark = "F" if foul else _mark(pins, lane.attempt if cleared else None, rules)
    ball = Ball(pins, mark, split and pins > 0 and not cleared, lane.frame, lane.attempt, lane.standing, cleared)
    if lane.frame == FRAMES and rules.fill_balls:
        earned_fill = cleared or lane.ball > lane.attempt
        over = lane.ball == (3 if earned_fill else rules.balls)
    else:
        over = cleared or lane.ball == rules.balls
    if over:
        return ball, _Lane(lane.frame + 1)
    if cleared:
        return ball, _Lane(lane.frame, lane.ball + 1)
    return ball, _Lane(lane.frame, lane.ball + 1, lane.attempt + 1, lane.standing - pins)


def _mark(pins: int, cleared_at: int | None, rules: Variant) -> str:
    marks = {1: rules.strike_mark, 2: "/", 3: rules.ten_mark, None: None}
    return marks[cleared_at] or str(pins or "-")


def _count(ball: Ball) -> int:
    return ball.standing if ball.cleared else ball.pins


def _worth(frame: list[Ball], three_balls: list[int], rules: Variant) -> int | None:
    """What a complete frame adds, given the counts of up to three balls from its first on."""
    cleared_at = next((ball.attempt for ball in frame if ball.cleared), None)
    if cleared_at not in (1, 2):
        return sum(three_balls[: len(frame)])
    if rules.current_frame:
        return 3 * PINS if cleared_at == 1 else PINS + frame[0].pins
    return sum(three_balls) if len(three_balls) == 3 else None
