"""The signs of a roadmap, for finding them by kind and place."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Fine, Heading, Mark, MovementEnd, Segno, Sign, ToCoda, is_trio


def label_of(each: Mark) -> str | None:
    return each.sign.label if isinstance(each.sign, Segno | Coda | ToCoda | Fine) else None


def labelled(marks: Sequence[Mark], label: str | None) -> Sequence[Mark]:
    """The marks with this label; failing that all of them, since a player sees no labels."""
    return [each for each in marks if label_of(each) == label] or marks


class Landmarks:
    """The signs of a roadmap by kind.

    `first` and `last` bound the piece, as the ends of movements do inside it.
    """

    def __init__(self, roadmap: Roadmap) -> None:
        self.roadmap = roadmap
        self.first = Mark(MovementEnd(), 0, 0, -1, "implied")
        self.last = Mark(MovementEnd(), len(roadmap) - 1, len(roadmap), sys.maxsize, "implied")
        self._by_kind: defaultdict[type[Sign], list[Mark]] = defaultdict(list)
        for each in (self.first, *roadmap.marks, self.last):
            self._by_kind[type(each.sign)].append(each)

    def of_kind(self, kind: type[Sign]) -> Sequence[Mark]:
        return self._by_kind[kind]

    def between(self, kind: type[Sign], after: Mark, before: Mark) -> list[Mark]:
        marks = self._by_kind[kind]
        return [each for each in marks[self._index(kind, after) : self._index(kind, before)] if each is not after]

    def directly_after(self, kind: type[Sign], here: Mark) -> Mark | None:
        """The first sign of this kind that acts at the same barline, but later."""
        following = self._by_kind[kind][self._index(kind, here) :][:1]
        return following[0] if following and following[0].at == here.at else None

    def trios_between(self, after: Mark, before: Mark) -> list[Mark]:
        return [each for each in self.between(Heading, after, before) if is_trio(each.sign)]

    def movement_start(self, here: Mark) -> Mark:
        """The bound before a sign; for a bound, the one before that."""
        return self._by_kind[MovementEnd][self._index(MovementEnd, here) - 1]

    def movement_end(self, here: Mark) -> Mark:
        return self._by_kind[MovementEnd][self._index(MovementEnd, here)]

    def firm_start(self, here: Mark) -> Mark:
        """The earliest place to which a jump may go that names no dance."""
        start = self.movement_start(here)
        while start.sign == MovementEnd(firm=False):
            start = self.movement_start(start)
        return start

    def _index(self, kind: type[Sign], bound: Mark) -> int:
        return bisect_left(self._by_kind[kind], bound.place, key=lambda each: each.place)
