"""The rules as pure functions: what a ball does on the lane, and what balls are worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from playthrough.bowling.scoring.variants import FRAMES, PINS, VARIANTS, Variant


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


class Lane(NamedTuple):
    """What the next ball faces."""

    frame: int = 1
    ball: int = 1
    attempt: int = 1
    standing: int = PINS


@cache
def step(variant: str, lane: Lane, pins: int, foul: bool = False, split: bool = False) -> tuple[Ball, Lane]:
    rules = VARIANTS[variant]
    cleared = pins >= (rules.strike_pins if lane.attempt == 1 else lane.standing)
    symbol = rules.clearing_mark(lane.attempt) if cleared else None
    mark = "F" if foul else symbol or str(pins or "-")
    ball = Ball(pins, mark, split and pins > 0 and not cleared, lane.frame, lane.attempt, lane.standing, cleared)
    if lane.frame == FRAMES and rules.fill_balls:
        earned_fill = cleared or lane.ball > lane.attempt
        over = lane.ball == (3 if earned_fill else rules.balls)
    else:
        over = cleared or lane.ball == rules.balls
    if over:
        return ball, Lane(lane.frame + 1)
    if cleared:
        return ball, Lane(lane.frame, lane.ball + 1)
    return ball, Lane(lane.frame, lane.ball + 1, lane.attempt + 1, lane.standing - pins)


def running_totals(variant: str, balls: Sequence[Ball], lane: Lane) -> list[int | None]:
    """For each frame begun; None while it waits for balls. `lane` is what the last ball left."""
    rules, counts = VARIANTS[variant], [ball.standing if ball.cleared else ball.pins for ball in balls]
    totals, total, start = list[int | None](), 0, 0
    for frame in by_frame(balls):
        worth = _worth(frame, counts[start : start + 3], rules) if frame[0].frame < lane.frame else None
        total += worth or 0
        totals.append(None if worth is None else total)
        start += len(frame)
    return totals


def _worth(frame: list[Ball], three_balls: list[int], rules: Variant) -> int | None:
    """What a complete frame adds, given the counts of up to three balls from its first on."""
    if not (frame[0].cleared or frame[1].cleared):
        return sum(three_balls[: len(frame)])
    if rules.current_frame:
        return 3 * PINS if frame[0].cleared else PINS + frame[0].pins
    return sum(three_balls) if len(three_balls) == 3 else None


def by_frame(balls: Sequence[Ball]) -> list[list[Ball]]:
    return [list(frame) for _, frame in groupby(balls, lambda ball: ball.frame)]


def written(balls: Sequence[Ball]) -> str:
    def spelled(ball: Ball) -> str:
        if ball.cleared and ball.pins < ball.standing:  # an X would lose the count of a no-tap strike
            return str(ball.pins)
        return f"({ball.mark})" if ball.split else ball.mark

    frames = [[spelled(ball) for ball in frame] for frame in by_frame(balls)]
    return " ".join((" " if "10" in marks else "").join(marks) for marks in frames)
