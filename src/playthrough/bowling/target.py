"""What a game in progress needs to reach a score."""

from copy import copy
from itertools import product

from playthrough.bowling.game import Ball, Game, attempt, written
from playthrough.bowling.variants import FRAMES, VARIANTS

_MOST_RACKS = FRAMES + 2


def way_to(game: Game, target: int) -> str | None:
    """A finish that leans on spares before strikes, and on open frames before spares."""
    if game.max < target:
        return None
    plans = (_finish(game, strikes, spares) for strikes, spares in product(range(_MOST_RACKS + 1), repeat=2))
    plan = next(plan for plan in plans if plan.total >= target)
    done = len(game.balls)
    return written(_eased(game, plan.balls[done:], target).balls[done:])


def _finish(game: Game, strikes: int, spares: int) -> Game:
    """Bowl the strikes first, then the spares, and otherwise all that stops short of one."""
    plan, strike_pins = copy(game), VARIANTS[game.variant].strike_pins
    while not plan.finished:
        if attempt(plan) == 1:
            plan.roll(plan.standing if strikes > 0 else strike_pins - 1)
            strikes -= 1
        elif attempt(plan) == 2:
            plan.roll(plan.standing if spares > 0 else plan.standing - 1)
            spares -= 1
        else:
            plan.roll(plan.standing)
    return plan


def _eased(game: Game, balls: tuple[Ball, ...], target: int) -> Game:
    """Lower the counts of open frames, last first, as far as the target allows."""
    counts = [None if ball.cleared and ball.attempt < 3 else ball.pins for ball in balls]
    for index in reversed(range(len(counts))):
        leads_to_spare = counts[index + 1 : index + 2] == [None] and balls[index + 1].attempt == 2
        while (pins := counts[index]) and not leads_to_spare:
            counts[index] = pins - 1
            if _rolled(game, counts).total < target:
                counts[index] = pins
                break
    return _rolled(game, counts)


def _rolled(game: Game, counts: list[int | None]) -> Game:
    plan = copy(game)
    for pins in counts:
        plan.roll(plan.standing if pins is None else pins)
    return plan
