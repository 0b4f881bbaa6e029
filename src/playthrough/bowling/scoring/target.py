"""What a game in progress needs to reach a score."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from playthrough.bowling.scoring.rules import Ball, Lane, running_totals, step, written
from playthrough.bowling.scoring.variants import FRAMES, VARIANTS

_MOST_RACKS = FRAMES + 2

Counts = list[int | None]  # the pins of each ball to come; None is a strike or spare


def way_to(target: int, variant: str, bowled: tuple[Ball, ...], lane: Lane) -> str:
    """A finish that leans on spares before strikes, and on open frames before spares. The target must be in reach."""

    def reaches(counts: Counts) -> bool:
        totals = running_totals(variant, [*bowled, *_rolled(variant, lane, counts)], Lane(FRAMES + 1))
        return (totals[-1] or 0) >= target

    plans = (_finish(variant, lane, strikes, spares) for strikes, spares in product(range(_MOST_RACKS + 1), repeat=2))
    plan = next(plan for plan in plans if reaches([ball.pins for ball in plan]))
    return written(list(_rolled(variant, lane, _eased(plan, reaches))))


def _finish(variant: str, lane: Lane, strikes: int, spares: int) -> list[Ball]:
    """Bowl the strikes first, then the spares, and otherwise all that stops short of one."""
    balls = []
    while lane.frame <= FRAMES:
        pins = lane.standing
        if lane.attempt == 1:
            pins, strikes = pins if strikes > 0 else VARIANTS[variant].strike_pins - 1, strikes - 1
        elif lane.attempt == 2:
            pins, spares = pins if spares > 0 else pins - 1, spares - 1
        ball, lane = step(variant, lane, pins)
        balls.append(ball)
    return balls


def _eased(balls: list[Ball], reaches: Callable[[Counts], bool]) -> Counts:
    """Lower the counts of open frames, last first, as far as the target allows."""
    counts = [None if ball.cleared and ball.attempt < 3 else ball.pins for ball in balls]
    for index in reversed(range(len(counts))):
        leads_to_spare = counts[index + 1 : index + 2] == [None] and balls[index + 1].attempt == 2
        while (pins := counts[index]) and not leads_to_spare:
            counts[index] = pins - 1
            if not reaches(counts):
                counts[index] = pins
                break
    return counts


def _rolled(variant: str, lane: Lane, counts: Iterable[int | None]) -> Iterator[Ball]:
    for pins in counts:
        ball, lane = step(variant, lane, lane.standing if pins is None else pins)
        yield ball
