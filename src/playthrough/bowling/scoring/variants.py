"""The kinds of bowling, as data for the one scorer."""

from dataclasses import dataclass

from playthrough.bowling.errors import BowlingError
from playthrough.errors import suggestion

PINS = 10
FRAMES = 10
TEN_PIN = "ten-pin"


@dataclass(frozen=True, slots=True)
class Variant:
    """The rules in which one kind of bowling differs from another."""

    balls: int = 2  # at one rack of pins
    strike_pins: int = PINS  # the fewest that count as a strike
    current_frame: bool = False  # a frame is scored at once, with no fill balls
    strike_mark: str = "X"
    ten_mark: str | None = None  # for ten in three balls

    @property
    def fill_balls(self) -> bool:
        return not self.current_frame

    def clearing_mark(self, attempt: int) -> str | None:
        """The mark for clearing the rack with this ball, where it has one."""
        return (self.strike_mark, "/", self.ten_mark)[attempt - 1]


VARIANTS = {
    TEN_PIN: Variant(),
    "current-frame": Variant(current_frame=True),
    "no-tap": Variant(strike_pins=9),
    "candlepin": Variant(balls=3, strike_mark="10", ten_mark="X"),
    "duckpin": Variant(balls=3),
}


def variant_named(name: str) -> Variant:
    if name not in VARIANTS:
        raise BowlingError(f"unknown variant {name!r}{suggestion(str(name), VARIANTS)}")
    return VARIANTS[name]
