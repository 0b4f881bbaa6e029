"""The route options, and the bars that they name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypedDict, get_args

from playthrough.errors import PlaythroughError
from playthrough.music.limits import MAX_REPEAT_COUNT, refuse_long_route
from playthrough.music.roadmap import Roadmap

Repeats = Literal["all", "none"]
AfterJump = Literal["written", "take", "skip"]


class RouteOptions(TypedDict, total=False):
    """A bar is given as its position (a number) or as people type it (text: a label, or `@POSITION`)."""

    repeats: Repeats
    after_jump: AfterJump
    skip_repeat: Iterable[int | str]
    times: Mapping[int, int] | Mapping[str, int]
    expansion: str | None
    order: str | Sequence[int] | None
    piece: int | None


def require_choice(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise PlaythroughError(f"{name} must be {' or '.join(map(repr, get_args(choices)))}, not {value!r}")


def validated(options: RouteOptions) -> RouteOptions:
    """The options, checked, in a form that can be read twice and sent to another process."""
    if unknown := options.keys() - RouteOptions.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}")
    require_choice("repeats", options.get("repeats", "all"), Repeats)
    require_choice("after_jump", options.get("after_jump", "written"), AfterJump)
    for count in options.get("times", {}).values():
        if type(count) is not int or not 1 <= count <= MAX_REPEAT_COUNT:
            raise PlaythroughError(f"times must be a whole number from 1 to {MAX_REPEAT_COUNT:,}, not {count!r}")
    skipped = options.get("skip_repeat", ())
    return options | {"skip_repeat": (skipped,) if isinstance(skipped, int | str) else tuple(skipped)}


def repeat_counts(roadmap: Roadmap, options: RouteOptions) -> dict[range, int]:
    """How often to play the repeat that closes in each of the bars named."""
    counts = {find_bars(roadmap, bar): count for bar, count in options.get("times", {}).items()}
    return counts | {find_bars(roadmap, bar): 1 for bar in options.get("skip_repeat", ())}


def find_bars(roadmap: Roadmap, name: int | str) -> range:
    """The stretches of the bar named: one, unless a sign splits it."""
    if not isinstance(name, str):
        found = roadmap.bars_at(name)
    elif name.startswith("@"):
        position, _, stretch = name[1:].partition(".")
        found = roadmap.bars_at(_whole(position))
        if stretch:
            found = found[max(_whole(stretch) - 1, 0) : _whole(stretch)]
    else:
        positions = sorted({p for p, label in zip(roadmap.positions, roadmap.labels, strict=True) if label == name})
        if len(positions) > 1:
            choices = " or ".join(f"@{position}" for position in positions[:8])
            raise PlaythroughError(f"several bars are numbered {name}; name one by its position: {choices}")
        found = roadmap.bars_at(positions[0] if positions else 0)
    if not found:
        raise PlaythroughError(f"there is no bar {name}; the bars are {roadmap.ranges(range(len(roadmap)))}")
    return found


def stated_order(roadmap: Roadmap, order: str | Sequence[int]) -> list[int]:
    """The bars of ranges such as `1-8, 1-7, 9-16`, or of a list of positions."""
    bars = _from_ranges(roadmap, order) if isinstance(order, str) else _from_positions(roadmap, order)
    if not bars:
        raise PlaythroughError("the order names no bar; write ranges such as 1-8, 1-7, 9-16")
    return bars


def _from_ranges(roadmap: Roadmap, text: str) -> list[int]:
    bars: list[int] = []
    for item in "-".join(map(str.strip, text.replace("–", "-").split("-"))).replace(",", " ").split():
        first, dash, last = item.partition("-")
        if not first or (dash and not last):
            raise PlaythroughError(f"the range {item} lacks a bar; write ranges such as 1-8, 1-7, 9-16")
        run = range(find_bars(roadmap, first).start, find_bars(roadmap, last or first).stop)
        if not run:
            raise PlaythroughError(f"the range {item} runs backwards")
        refuse_long_route(len(bars) + len(run))
        bars += run
    return bars


def _from_positions(roadmap: Roadmap, positions: Sequence[int]) -> list[int]:
    """A split bar is listed once a stretch: it is left by its last stretch, unless play runs into it."""
    refuse_long_route(len(positions))
    bars: list[int] = []
    for index, position in enumerate(positions):
        stretches = find_bars(roadmap, position)
        following = bars[-1] + 1 if bars else 0
        leaves = index + 1 < len(positions) and positions[index + 1] == position + 1
        bars.append(following if following in stretches else stretches[-1 if leaves else 0])
    return bars


def _whole(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0
