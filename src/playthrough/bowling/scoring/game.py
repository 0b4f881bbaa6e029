"""One game, ball by ball."""

from numbers import Integral

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.scoring.rules import Ball, Lane, running_totals, step, written
from playthrough.bowling.scoring.target import way_to
from playthrough.bowling.scoring.variants import FRAMES, TEN_PIN, variant_named

NEGATIVE = "Negative roll is invalid"
GAME_OVER = "Cannot roll after game is over"
TOO_MANY = "Pin count exceeds pins on the lane"
UNFINISHED = "Score cannot be taken until the end of the game"
PERFECT = 300


class Game:
    """A game in progress or finished. A refused roll leaves it as it was."""

    __slots__ = ("_balls", "_lanes", "_total", "_variant")

    def __init__(self, *, variant: str = TEN_PIN) -> None:
        variant_named(variant)
        self._variant = variant
        self._balls: list[Ball] = []
        self._lanes = [Lane()]
        self._total: int | None = None  # worked out when first asked for

    def roll(self, pins: int, *, foul: bool = False, split: bool = False) -> None:
        """Record a ball. A foul counts 0, whatever fell; a split changes only the mark."""
        if type(pins) is not int and (isinstance(pins, bool) or not isinstance(pins, Integral)):
            raise BowlingError(f"pins must be a whole number, not {pins!r}")
        if pins < 0:
            raise BowlingError(NEGATIVE)
        lane = self._lanes[-1]
        if lane.frame > FRAMES:
            raise BowlingError(GAME_OVER)
        if pins > lane.standing:
            raise BowlingError(TOO_MANY)
        ball, lane = step(self._variant, lane, 0 if foul else int(pins), bool(foul), bool(split))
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
        return None if self.max < target else way_to(target, self._variant, self.balls, self._lanes[-1])

    def as_json(self, target: int | None = None) -> dict[str, object]:
        """The running totals and the best possible score; with a target, also what it needs."""
        fields = {"frames": self.frames, "total": self.total, "finished": self.finished, "max": self.max}
        return dict(fields) if target is None else {**fields, "needs": self.needs(target)}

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
        return running_totals(self._variant, self._balls, self._lanes[-1])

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
