"""Give each copy its own ids, and let every pointer follow."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from playthrough.music.cuts.ids import copy_id
from playthrough.music.formats.mei.markup import ID_ATTRIBUTE, POINTER
from playthrough.music.order import PlayOrder

_ID_OPENING = 'xml:id="'
_PINNED = "##"
_LIKE_A_COPY = copy_id("", 2).removesuffix("2")
_WHOLE_POINTER = re.compile(r' ([\w:.-]+)="(#[^"]*)"(?=[^<>]*+>)')


class _Copied(NamedTuple):
    """The ids of one copy."""

    names: Sequence[str]  # as written
    hearing: int
    in_bar: bool


class Names:
    """The ids of one document, as written and as played."""

    def __init__(self) -> None:
        self.pointed_at: dict[str, str] = {}  # played id -> written id
        self._reserved: list[str] = []
        self._copied: list[_Copied] = []

    def reserve(self, text: str, *more: str) -> list[str]:
        """Note the ids in a text of the source, and return them. All must be known before the first copy."""
        names = ID_ATTRIBUTE.findall(text)
        self._reserved += names
        self._reserved += more
        return names

    @cached_property
    def _rivals(self) -> set[str]:
        """The source's ids that look like those of copies."""
        if _LIKE_A_COPY not in " ".join(self._reserved):
            return set()
        return {name for name in self._reserved if _LIKE_A_COPY in name}

    def copy_of(self, name: str, hearing: int) -> str:
        return name if hearing == 1 else copy_id(name, hearing, self._rivals)

    def rename(self, text: str, hearing: int, *, in_bar: bool, known: Sequence[str] | None = None) -> str:
        """`known` gives the ids in the text, where the caller has them."""
        if hearing == 1:
            self._copied.append(_Copied(ID_ATTRIBUTE.findall(text) if known is None else known, hearing, in_bar))
            return text
        suffix = copy_id("", hearing)
        if known is not None and not self._rivals and (renamed := _suffixed(text, len(known), suffix)):
            self._copied.append(_Copied(known, hearing, in_bar))
            return renamed
        parts = ID_ATTRIBUTE.split(text)
        names = parts[1::2]
        self._copied.append(_Copied(names, hearing, in_bar))
        if self._rivals:
            names, suffix = [self.copy_of(name, hearing) for name in names], ""
        parts[1::2] = [f'xml:id="{name}{suffix}"' for name in names]
        return "".join(parts)

    def traced(self) -> Iterator[tuple[str, str]]:
        """Each id in the bars as played, with the written id for which it stands."""
        for names, hearing, in_bar in self._copied:
            yield from ((self.copy_of(name, hearing), name) for name in names if in_bar)

    def keep(self, text: str) -> None:
        """Note the ids and pointers of text that is written once, as it is."""
        for pointers in POINTER.findall(text):
            self.pointed_at.update((each[1:], each[1:]) for each in pointers.split())
        self.rename(text, 1, in_bar=False, known=self.reserve(text))

    def mend(self, texts: list[str]) -> list[str]:
        """Turn pointers whose copy does not exist to another copy. Returns the ids that have none: those are cut."""
        if not (missing := self._missing()):
            return []
        wanted, copies = {self.pointed_at[name] for name in missing}, dict[str, str]()
        for names, hearing, _ in self._copied:
            for name in wanted.intersection(names):
                copies.setdefault(name, self.copy_of(name, hearing))
        turned = {f"#{name}": f"#{copy}" if (copy := copies.get(self.pointed_at[name])) else "" for name in missing}

        def mended(found: re.Match[str]) -> str:
            if turned.keys().isdisjoint(found[2].split()):
                return found[0]
            pointers = " ".join(filter(None, (turned.get(each, each) for each in found[2].split())))
            return f' {found[1]}="{pointers}"' if pointers else ""

        texts[:] = [_WHOLE_POINTER.sub(mended, text) for text in texts]
        return sorted(wanted - copies.keys())

    def _missing(self) -> set[str]:
        """The played ids that are pointed at and not written. A pointer that led nowhere in the source is no loss."""
        missing = set(self.pointed_at)
        copied = {name for played, name in self.pointed_at.items() if played != name}
        for names, hearing, _ in self._copied if missing else ():
            if hearing == 1:
                missing.difference_update(names)
            else:
                missing.difference_update([self.copy_of(name, hearing) for name in copied.intersection(names)])
        written = set(self._reserved) if missing else set()
        return {name for name in missing if self.pointed_at[name] in written}


def _suffixed(text: str, count: int, suffix: str) -> str | None:
    """The text with a suffix on each of its `count` ids, without a pattern. None if its words also look like an id."""
    before, *pieces = text.split(_ID_OPENING)
    if len(pieces) != count:
        return None
    closing = f'{suffix}"'
    return _ID_OPENING.join([before, *[piece.replace('"', closing, 1) for piece in pieces]])


class Copies:
    """The bars of one piece along one path."""

    def __init__(self, names: Names, order: PlayOrder, ids: Sequence[Sequence[str]]) -> None:
        self._names, self._order = names, order
        self.bar_of: dict[str, int] = {}
        for bar in reversed(range(len(ids))):
            self.bar_of.update(zip(ids[bar], repeat(bar)))
        self.legs = [leg.bars for leg in order.legs for _ in leg.bars]  # for each visit
        self._counts: Counter[object] = Counter()

    def pinned(self, name: str, visit: int) -> str:
        """A pointer to an element as it is played on one visit, which `follow` then leaves alone."""
        return f"{_PINNED}{self._played(name, visit)}"

    def follow(self, text: str, visit: int, *, is_whole: bool = False) -> str:
        """The text with each pointer turned to the copy that is played with this visit.

        `is_whole` says that it is the written bar, so that no pointer within it can lead nowhere.
        """
        if "#" not in text:
            return text
        bar, hearing = self._order.bars[visit], self._order.hearings[visit]
        parts = POINTER.split(text)
        for index in range(1, len(parts), 2):
            pointers = parts[index]
            if not is_whole or self.bar_of.get(pointers[1:]) != bar:
                parts[index] = " ".join([self._followed(each, visit) for each in pointers.split()])
            elif hearing > 1:
                parts[index] = f"#{self._names.copy_of(pointers[1:], hearing)}"
        return "".join(parts)

    def _followed(self, pointer: str, visit: int) -> str:
        name = pointer[1:]
        if (home := self.bar_of.get(name)) is not None:
            is_in_leg = home in self.legs[visit]
            there = visit + home - self._order.bars[visit] if is_in_leg else self._nearest(home, visit)
            if there is not None and self._order.hearings[there] > 1:
                return f"#{self._played(name, there)}"
        elif pointer.startswith(_PINNED):
            return name
        self._names.pointed_at[name] = name
        return pointer

    def between_bars(self, key: object, text: str, visit: int) -> str:
        """One more copy of something that is no bar."""
        self._counts[key] += 1
        if '"' not in text:
            return text
        return self._names.rename(self.follow(text, visit), self._counts[key], in_bar=False)

    def _played(self, name: str, visit: int) -> str:
        played = self._names.copy_of(name, self._order.hearings[visit])
        self._names.pointed_at[played] = name
        return played

    def _nearest(self, bar: int, visit: int) -> int | None:
        """An earlier bar as it was last heard, and a later one as it will next be."""
        if not (visits := self._order.visits.get(bar)):
            return None
        index = bisect_left(visits, visit) - (bar < self._order.bars[visit])
        return visits[min(max(index, 0), len(visits) - 1)]
