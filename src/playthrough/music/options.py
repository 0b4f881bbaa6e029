"""The options of a route and of a result, and the bars that they name."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, Protocol, TypedDict, TypeGuard, cast, get_args, runtime_checkable

from playthrough.errors import PlaythroughError
from playthrough.music.limits import MAX_GAP_SECONDS, MAX_REPEAT_COUNT, MAX_ROUTE_BARS
from playthrough.music.roadmap import Roadmap

Repeats = Literal["all", "none"]
AfterJump = Literal["written", "take", "skip"]
ChosenVerses = Literal["all"] | Sequence[int]


@runtime_checkable
class KnownRoute(Protocol):
    """A route that is worked out already, such as a `Route`."""

    @property
    def order(self) -> Sequence[int]: ...


class RouteOptions(TypedDict, total=False):
    """The options that choose a route.

    A bar is given as its position (a number) or as people type it (text: a label, or `@POSITION`).
    """

    repeats: Repeats
    after_jump: AfterJump
    skip_repeat: Iterable[int | str]
    times: Mapping[int, int] | Mapping[str, int]
    expansion: str | None
    order: str | Sequence[int] | KnownRoute | None
    piece: int | str | None
    sign: str | Iterable[str] | Mapping[int, str] | Mapping[str, str]
    no_sign: int | str | Iterable[int | str]
    sing: int | str | Iterable[int] | None
    languages: int | None
    skip_jump: Iterable[int | str]
    rounds: int | None


def require_choice(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise PlaythroughError(f"{name} must be {' or '.join(map(repr, get_args(choices)))}, not {value!r}")


def validated(options: RouteOptions) -> RouteOptions:
    """The options, checked, in a form that can be read twice and sent to another process."""
    if not options:
        return {}
    if unknown := options.keys() - RouteOptions.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}")
    given = cast(RouteOptions, {name: value for name, value in options.items() if value is not None})
    require_choice("repeats", given.get("repeats", "all"), Repeats)
    require_choice("after_jump", given.get("after_jump", "written"), AfterJump)
    _require_times(given.get("times", {}))
    if not isinstance(given.get("expansion", ""), str):
        raise PlaythroughError(f"expansion must be a name, not {given['expansion']!r}")
    if not isinstance(order := given.get("order", ""), str | KnownRoute):
        given["order"] = _positions(order)
    if "sign" in given:
        given["sign"] = corrections("sign", given["sign"])
    if "no_sign" in given:
        given["no_sign"] = corrections("no_sign", given["no_sign"])
    if "sing" in given:
        given["sing"] = chosen_verses(given["sing"])
    _require_count("languages", given.get("languages", 1), None)
    _require_count("rounds", given.get("rounds", 1), MAX_REPEAT_COUNT)
    if "skip_jump" in given:
        given["skip_jump"] = bars_named(given["skip_jump"])
    return given | {"skip_repeat": bars_named(given.get("skip_repeat", ()))}


def _require_times(times: object) -> None:
    if not isinstance(times, Mapping):
        raise PlaythroughError(f"times must give a count for each bar, as in {{8: 3}}, not {times!r}")
    for count in times.values():
        _require_count("times", count, MAX_REPEAT_COUNT)


def _require_count(name: str, count: Any, most: int | None) -> None:
    if not _is_whole(count) or count < 1 or (most is not None and count > most):
        limit = "" if most is None else f" to {most:,}"
        raise PlaythroughError(f"{name} must be a whole number from 1{limit}, not {count!r}")


def require_gap(gap: object) -> None:
    if not is_number(gap) or not 0 <= gap <= MAX_GAP_SECONDS:
        raise PlaythroughError(f"the gap must be a number of seconds from 0 to {MAX_GAP_SECONDS:,}, not {gap!r}")


def is_number(value: object) -> TypeGuard[float]:
    """Whether an option's value is an int or a float. True is neither."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def corrections(name: str, given: object) -> tuple[str, ...]:
    """The value of `sign` or `no_sign` as people type it: `12: Fine`, or `@12` for position 12."""

    def typed(item: object) -> str:
        if not isinstance(item, str) and not _is_whole(item):
            raise PlaythroughError(f"{name} must be a bar and its sign, as in '12: D.S. al Coda', not {item!r}")
        return item if isinstance(item, str) else f"@{item}"

    if isinstance(given, Mapping):
        return tuple(f"{typed(bar)}: {sign}" for bar, sign in given.items())
    return tuple(map(typed, given if isinstance(given, Iterable) and not isinstance(given, str) else [given]))


def chosen_verses(given: object) -> ChosenVerses:
    """The value of `sing`: `all`, or the numbers of verses, which people type as `1,2,4` or `1-3`."""
    if isinstance(given, str) and given.strip().lower() == "all":
        return "all"
    listed = _typed_verses(given) if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
    verses: tuple[Any, ...] = tuple(islice(listed, MAX_REPEAT_COUNT + 1))
    if len(verses) > MAX_REPEAT_COUNT:
        raise PlaythroughError(f"more verses are asked for than the limit of {MAX_REPEAT_COUNT:,}")
    if not verses or not all(_is_whole(verse) and verse >= 0 for verse in verses):
        raise PlaythroughError(f"the `sing` option must be all, or verses such as 1,2,4 or 1-3, not {given!r}")
    return tuple(map(int, verses))


def _typed_verses(text: str) -> Iterator[int | None]:
    """None stands for an item that is no verse."""
    for item in re.sub(r" *[-–] *", "-", " ".join(text.split())).replace(",", " ").replace(";", " ").split():
        found = re.fullmatch(r"(\d{1,9})\.?(?:-(\d{1,9})\.?)?", item)
        verses = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        yield from verses or [None]


def _is_whole(value: object) -> bool:
    """NumPy's integers count, and True does not."""
    return hasattr(value, "__index__") and not isinstance(value, bool)


def _positions(order: object) -> tuple[int, ...]:
    positions = tuple(islice(order, MAX_ROUTE_BARS + 1)) if isinstance(order, Iterable) else None
    if positions is None or not all(map(_is_whole, positions)):
        raise PlaythroughError("order must be a Route, a list of positions, or text such as '1-8, 1-7, 9-16'")
    return positions


def repeat_counts(roadmap: Roadmap, options: RouteOptions, closings: Collection[int]) -> dict[range, int]:
    """How often to play the repeat that closes in each of the bars named. Repeats close in `closings`."""
    counts = {find_sign(roadmap, bar, closings): int(count) for bar, count in options.get("times", {}).items()}
    for name in options.get("skip_repeat", ()):
        if counts.setdefault(bars := find_sign(roadmap, name, closings), 1) != 1:
            raise roadmap.error(bars[0], "this repeat is both skipped and given a count; choose one")
    return counts


def find_sign(roadmap: Roadmap, name: int | str, signed: Collection[int]) -> range:
    """The bar named, for an option about a sign. Of several bars with one number, only those in `signed` count."""
    if isinstance(name, str) and not name.startswith("@"):
        meanings = roadmap.names.meanings(name)
        if len(meanings) == 1 and name.isdecimal():
            meanings = [roadmap.names.printed_with(meanings[0].start)]
        positions = {roadmap.positions[bar] for bars in meanings for bar in bars if bar in signed}
        if len(positions) > 1:
            raise _ambiguous(name, sorted(positions))
        if positions and name.isdecimal():
            return roadmap.bars_at(positions.pop())
    return find_bars(roadmap, name)


def find_bars(roadmap: Roadmap, name: int | str) -> range:
    """The bar named: one bar of the roadmap, unless it is split."""
    typed = name if isinstance(name, str) else f"@{name if _is_whole(name) else 0}"
    meanings = roadmap.names.meanings(typed)
    if len(meanings) > 1:
        raise _ambiguous(typed, [roadmap.positions[bars.start] for bars in meanings])
    if not meanings:
        raise PlaythroughError(f"there is no bar {name}; the bars are {roadmap.ranges(range(len(roadmap)))}")
    return meanings[0]


def _ambiguous(name: str, positions: Sequence[int]) -> PlaythroughError:
    choices = " or ".join(f"@{position}" for position in positions[:8])
    return PlaythroughError(f"several bars are numbered {name}; name one by its position: {choices}")


Verses = Literal["own", "all"]
Numbers = Literal["played", "written"]
Paper = Literal["a4", "letter"]


class Style(NamedTuple):
    """How a result is written, whatever its route."""

    verses: Verses = "own"
    numbers: Numbers = "played"
    links: bool = False  # a PDF keeps its pages, and gets a link on each sign that jumps
    stand: bool = False
    keep_repeats: bool = False
    keep_repeat: tuple[int | str, ...] = ()  # the bars in which they close


def bars_named(given: int | str | Iterable[int | str]) -> tuple[int | str, ...]:
    """The value of an option that takes one bar or several."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
