"""What a performer chose at each sign and when the bars began, as values and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from playthrough.music.decisions import in_words
from playthrough.music.order import PlayOrder
from playthrough.music.roadmap import Roadmap
from playthrough.text import as_clock

_BARS_A_LINE = 8


@dataclass(frozen=True, slots=True)
class Choice:
    """What the performer did at one sign. `times` counts the plays of a repeat; a jump is taken (1) or not (0)."""

    kind: Literal["repeat", "jump"]
    sign: str
    bar: int
    label: str
    times: int
    confidence: float


def choice_lines(roadmap: Roadmap, choices: Sequence[Choice]) -> Iterator[str]:
    signs = [f"{each.sign} in bar {roadmap.name(roadmap.bars_at(each.bar)[0]).partition('.')[0]}" for each in choices]
    deeds = [in_words(each.kind, each.times) for each in choices]
    widths = [max(map(len, column), default=0) for column in (signs, deeds)]
    for sign, done, choice in zip(signs, deeds, choices, strict=True):
        yield f"  {sign:<{widths[0]}}  {done:<{widths[1]}}  {choice.confidence:>4.0%} sure"


def time_lines(order: PlayOrder, seconds: Sequence[float], end: float) -> Iterator[str]:
    """When each bar starts: a few bars a line, and a new line at each cut."""
    runs = [leg.bars[at : at + _BARS_A_LINE] for leg in order.legs for at in range(0, len(leg.bars), _BARS_A_LINE)]
    names = [order.roadmap.ranges(run) for run in runs]
    width, last = max(len("bars"), *map(len, names)), as_clock(end, 1)
    clocks = (as_clock(each, 1).rjust(len(last)) for each in seconds)
    yield f"{'bars':<{width}}  start at"
    for name, run in zip(names, runs, strict=True):
        yield "  ".join([name.ljust(width), *(next(clocks) for _ in run)])
    yield f"{'end':<{width}}  {last}"
