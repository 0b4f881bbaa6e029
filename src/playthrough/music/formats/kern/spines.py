"""Spine paths: which spine each column belongs to, and the records that lead from one arrangement to another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from playthrough.errors import PlaythroughError

MAX_COLUMNS = 500


class Spine(NamedTuple):
    """All that follows from one exclusive interpretation. The voices of a split spine share it."""

    line: int
    column: int
    kind: str  # such as "**kern"; empty between `*+` and the record that names the spine

    @property
    def has_notes(self) -> bool:
        return self.kind.startswith("**kern")


Layout = tuple[Spine, ...]  # one entry a column
UNNAMED = Spine(0, 0, "")


def voice_of(layout: Layout, column: int) -> int:
    return layout[:column].count(layout[column])


def columns_of(layout: Layout, spine: Spine) -> list[int]:
    return [column for column, each in enumerate(layout) if each == spine]


def follow(layout: Layout, tokens: Sequence[str], line: int) -> Layout:
    """The layout after a record of interpretations."""
    spines = [
        Spine(line, column, token) if token.startswith("**") and token != spine.kind else spine
        for column, (spine, token) in enumerate(zip(layout, tokens, strict=True))
    ]
    if UNNAMED in spines:
        raise PlaythroughError("a new spine has no name; give it one here, such as **kern")
    if exchanged := [column for column, token in enumerate(tokens) if token == "*x"]:
        if len(exchanged) != 2:
            raise PlaythroughError("*x must stand in exactly two spines")
        left, right = exchanged
        spines[left], spines[right] = spines[right], spines[left]
    following: list[Spine] = []
    for token, pairs in groupby(zip(tokens, spines, strict=True), lambda pair: pair[0]):
        following += _after(token, [spine for _, spine in pairs])
    if len(following) > MAX_COLUMNS:
        raise PlaythroughError(f"more spines than the limit of {MAX_COLUMNS}")
    return tuple(following)


def _after(token: str, neighbours: list[Spine]) -> list[Spine]:
    match token:
        case "*-":
            return []
        case "*v" if len(neighbours) == 1:
            raise PlaythroughError("*v must stand in two or more neighbouring spines")
        case "*v":
            return neighbours[:1]
        case "*^":
            return [each for spine in neighbours for each in (spine, spine)]
        case "*+":
            return [each for spine in neighbours for each in (spine, UNNAMED)]
    return neighbours


def record(width: int, tokens: Mapping[int, str]) -> str:
    """Interpretations in some columns, and null ones in the rest."""
    return "\t".join(tokens.get(column, "*") for column in range(width))


class Reshaping(NamedTuple):
    """Voices end before the barline of a cut, and begin after it."""

    before: list[str]
    layout: Layout  # at the barline
    after: list[str]


def reshape(layout: Layout, wanted: Layout) -> Reshaping:
    if layout == wanted:
        return Reshaping([], layout, [])
    columns, counts = list(layout), Counter(wanted)
    # One spine must outlast the barline, or the piece would end there.
    shared = any(spine in counts for spine in layout)
    before = [*(_ended(columns, counts) if shared else ()), *_joined(columns, counts)]
    at_barline = tuple(columns)
    after = [*_added(columns, counts), *_ended(columns, counts), *_split(columns, counts), *_sorted(columns, wanted)]
    return Reshaping(before, at_barline, after)


# Each step below changes `columns` as the records that it yields do.


def _ended(columns: list[Spine], counts: Counter[Spine]) -> Iterator[str]:
    if ended := {column: "*-" for column, spine in enumerate(columns) if spine not in counts}:
        yield record(len(columns), ended)
        columns[:] = [spine for spine in columns if spine in counts]


def _joined(columns: list[Spine], counts: Counter[Spine]) -> Iterator[str]:
    """One record a spine, since neighbouring joins would merge two spines into one."""
    for spine, held in Counter(columns).items():
        if held > counts[spine] > 0:
            first = columns.index(spine)
            others = [each for each in columns[first:] if each != spine]
            yield from _sorted(columns, [*columns[:first], *[spine] * held, *others])
            joined = range(first + counts[spine] - 1, first + held)
            yield record(len(columns), dict.fromkeys(joined, "*v"))
            del columns[joined.start + 1 : joined.stop]


def _added(columns: list[Spine], counts: Counter[Spine]) -> Iterator[str]:
    column = 0
    for spine in counts:
        if spine not in columns:
            yield record(len(columns), {column: "*+"})
            columns.insert(column + 1, spine)
            yield record(len(columns), {column + 1: spine.kind})
        column = columns_of(tuple(columns), spine)[-1]


def _split(columns: list[Spine], counts: Counter[Spine]) -> Iterator[str]:
    while lacking := counts - Counter(columns):
        last = {spine: column for column, spine in enumerate(columns) if spine in lacking}
        yield record(len(columns), dict.fromkeys(last.values(), "*^"))
        for column in sorted(last.values(), reverse=True):
            columns.insert(column, columns[column])


def _sorted(columns: list[Spine], wanted: Sequence[Spine]) -> Iterator[str]:
    for place, spine in enumerate(wanted):
        for column in range(columns.index(spine, place), place, -1):
            yield record(len(columns), {column - 1: "*x", column: "*x"})
            columns[column - 1], columns[column] = columns[column], columns[column - 1]
