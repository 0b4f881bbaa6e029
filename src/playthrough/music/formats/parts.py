"""The parts of a piece, and choosing one by its name."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.errors import PlaythroughError

_MOST_LISTED = 60


class Part(NamedTuple):
    """One player or section, as the file describes it. A piano is one part on two staves."""

    name: str = ""
    instrument: str = ""  # in the file's own words
    program: int | None = None  # General MIDI, from 0
    drums: bool = False  # its pitches choose drums


def part_names(parts: Sequence[Part]) -> list[str]:
    """A name for each part that tells it from the rest: `Violin 1`, `Violin 2`, and `Part 3` for one that has none."""
    names = [" ".join(part.name.split()) or f"Part {number}" for number, part in enumerate(parts, 1)]
    totals, seen = Counter(names), Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if totals[name] == 1 else f"{name} {seen[name]}")
    return distinct


def choose_part(names: Sequence[str], wanted: str | int) -> int:
    """The index of the part that is meant: by its name, by its number from 1, or by the start of a word of its name."""
    found = _fitting(names, str(wanted))
    if len(found) == 1:
        return found[0]
    listed = ", ".join([names[index] for index in found or range(len(names))][:_MOST_LISTED])
    if found:
        raise PlaythroughError(f"several parts fit '{wanted}'; choose from {listed}")
    raise PlaythroughError(f"there is no part '{wanted}'; the parts are {listed}")


def _fitting(names: Sequence[str], wanted: str) -> list[int]:
    if wanted in names:
        return [names.index(wanted)]
    words, spelled = _words(wanted), [_words(name) for name in names]
    if not words:
        return []
    if same := [index for index, name in enumerate(spelled) if name == words]:
        return same
    if words.isdecimal():
        return [index for index in range(len(names)) if str(index + 1) == words]
    whole = [index for index, name in enumerate(spelled) if f" {words} " in f" {name} "]
    return whole or [index for index, name in enumerate(spelled) if f" {words}" in f" {name}"]


def _words(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold().replace("♭", "b")))
