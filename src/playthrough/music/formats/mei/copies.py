"""Give each copy its own ids, and let every pointer follow."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from playthrough.music.formats.cuts import copy_id
from playthrough.music.formats.mei.markup import ID_ATTRIBUTE, POINTER
from playthrough.music.route import Path

_PINNED = "##"
_WHOLE_POINTER = re.compile(r' ([\w:.-]+)="(#[^"]*)"(?=[^<>]*+>)')


class Names:
    """The ids of one document, as written and as played."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.played: dict[str, str] = {}  # inside the bars: played id -> written id
        self.pointed_at: dict[str, str] = {}  # likewise
        self._outside: dict[str, str] = {}

    def reserve(self, text: str) -> list[str]:
        names = ID_ATTRIBUTE.findall(text)
        self.taken.update(names)
        return names

    def rename(self, text: str, hearing: int, *, in_bar: bool, known: Sequence[str] | None = None) -> str:
        """`known` gives the ids in the text, where the caller has them."""
        record = self.played if in_bar else self._outside
        if hearing == 1:
            names = ID_ATTRIBUTE.findall(text) if known is None else known
            record.update(zip(names, names, strict=True))
            return text
        parts = ID_ATTRIBUTE.split(text)
        names, suffix = parts[1::2], copy_id("", hearing)
        copies = [name + suffix for name in names]
        if not self.taken.isdisjoint(copies):
            copies = [copy_id(name, hearing, self.taken) for name in names]
        record.update(zip(copies, names, strict=True))
        parts[1::2] = [f'xml:id="{name}"' for name in copies]
        return "".join(parts)

    def keep(self, text: str) -> None:
        """Note the ids and pointers of text that is written once, as it is."""
        for pointers in POINTER.findall(text):
            self.pointed_at.update((each[1:], each[1:]) for each in pointers.split())
        self.rename(text, 1, in_bar=False, known=self.reserve(text))

    def mend(self, texts: list[str]) -> list[str]:
        """Turn pointers whose copy does not exist to another copy. Returns the ids that have none: those are cut."""
        missing = self.pointed_at.keys() - self.played.keys() - self._outside.keys()
        missing = {name for name in missing if self.pointed_at[name] in self.taken}
        if not missing:
            return []
        copies = {written: played for played, written in reversed((self.played | self._outside).items())}
        turned = {f"#{name}": f"#{copy}" if (copy := copies.get(self.pointed_at[name])) else "" for name in missing}

        def mended(found: re.Match[str]) -> str:
            if turned.keys().isdisjoint(found[2].split()):
                return found[0]
            pointers = " ".join(filter(None, (turned.get(each, each) for each in found[2].split())))
            return f' {found[1]}="{pointers}"' if pointers else ""

        texts[:] = [_WHOLE_POINTER.sub(mended, text) for text in texts]
        return sorted({self.pointed_at[name] for name in missing} - copies.keys())


class Copies:
    """The bars of one piece along one path."""

    def __init__(self, names: Names, path: Path, ids: Sequence[Sequence[str]]) -> None:
        self._names, self._path = names, path
        self.bar_of: dict[str, int] = {}
        for bar in reversed(range(len(ids))):
            self.bar_of.update(dict.fromkeys(ids[bar], bar))
        self.legs = [leg.bars for leg in path.legs for _ in leg.bars]  # for each visit
        self._counts: Counter[object] = Counter()

    @cached_property
    def visits(self) -> defaultdict[int, list[int]]:
        """The visits of each bar."""
        visits = defaultdict(list)
        for visit, bar in enumerate(self._path.bars):
            visits[bar].append(visit)
        return visits

    def pinned(self, name: str, visit: int) -> str:
        """A pointer to an element as it is played on one visit, which `follow` then leaves alone."""
        return f"{_PINNED}{self._played(name, visit)}"

    def follow(self, text: str, visit: int) -> str:
        """The text with each pointer turned to the copy that is played with this visit."""
        bar, leg, hearings = self._path.bars[visit], self.legs[visit], self._path.hearings
        bar_of, pointed_at = self.bar_of, self._names.pointed_at

        def followed(pointer: str) -> str:
            name = pointer[1:]
            if (home := bar_of.get(name)) is not None:
                there = visit + home - bar if home in leg else self._nearest(home, visit)
                if there is not None and hearings[there] > 1:
                    return f"#{self._played(name, there)}"
            elif pointer.startswith(_PINNED):
                return name
            pointed_at[name] = name
            return pointer

        if "#" not in text:
            return text
        parts = POINTER.split(text)
        parts[1::2] = [" ".join(map(followed, each.split())) if " " in each else followed(each) for each in parts[1::2]]
        return "".join(parts)

    def between_bars(self, key: object, text: str, visit: int) -> str:
        """One more copy of something that is no bar."""
        self._counts[key] += 1
        if '"' not in text:
            return text
        return self._names.rename(self.follow(text, visit), self._counts[key], in_bar=False)

    def _played(self, name: str, visit: int) -> str:
        played = copy_id(name, self._path.hearings[visit], self._names.taken)
        self._names.pointed_at[played] = name
        return played

    def _nearest(self, bar: int, visit: int) -> int | None:
        """An earlier bar as it was last heard, and a later one as it will next be."""
        if not (visits := self.visits.get(bar)):
            return None
        index = bisect_left(visits, visit) - (bar < self._path.bars[visit])
        return visits[min(max(index, 0), len(visits) - 1)]
