"""An order that the user states outright: ranges of bars, names of sections, or a list of positions."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from playthrough.errors import PlaythroughError, suggestion
from playthrough.music.limits import refuse_long_route
from playthrough.music.options import KnownRoute, find_bars
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Ending
from playthrough.text import title_key

_COUNTED = re.compile(r"(?i)(.*?[^\s(])(?:\s*\(|\s+|(?=×)|(?<=\d)(?=x))(?:[x×] ?(\d{1,9})|(\d{1,9})[x×])\)?")
_COUNT = re.compile(r"(?i)\(?([x×]\d+|\d+[x×])\)?")
_EXAMPLE = "write ranges such as 1-8, 1-7, 9-16"
_LONGEST_NAME = 200


def stated_order(roadmap: Roadmap, order: str | Sequence[int] | KnownRoute) -> list[int]:
    """The bars of text such as `1-8, 1-7, 9-end` or `Intro, Verse x2`, or of a list of positions."""
    if isinstance(order, KnownRoute):
        order = order.order
    bars = _TypedOrder(roadmap).bars(order) if isinstance(order, str) else _from_positions(roadmap, order)
    if not bars:
        raise PlaythroughError(f"the order names no bar; {_EXAMPLE}")
    return bars


class _TypedOrder:
    """A reader of orders as people type them.

    A name is a bar's label if there is such a bar, and otherwise a section's.
    """

    def __init__(self, roadmap: Roadmap) -> None:
        self._roadmap = roadmap
        edges = sorted({*(bar for bar, _ in roadmap.sections), len(roadmap)})
        stops = dict(pairwise(edges))
        self._sections: dict[str, list[range]] = {}
        for bar, key in dict.fromkeys((bar, title_key(name)) for bar, name in roadmap.sections):
            self._sections.setdefault(key, []).append(range(bar, stops[bar]))
        self._endings = roadmap.endings()

    def bars(self, text: str) -> list[int]:
        bars: list[int] = []
        for item in self._items(text):
            name, times = self._counted(item)
            run, is_section = self._run(name)
            if not times:
                raise PlaythroughError(f"'{item}' is played no times; leave it out")
            refuse_long_route(len(bars) + len(run) * times)
            bars += self._with_endings(run, times) if is_section else [*run] * times
        return bars

    def _items(self, text: str) -> Iterator[str]:
        """Commas part the items. So do spaces, except inside a section's name and before a count."""
        for part in re.split(r"[,;\n]", text):
            if len(part) < _LONGEST_NAME and self._names_sections(self._counted(part.strip())[0]):
                yield part.strip()
                continue
            items: list[str] = []
            for word in "-".join(map(str.strip, part.replace("–", "-").split("-"))).split():
                if items and _COUNT.fullmatch(word) and not self._is_bar(word):
                    items[-1] += f" {word}"
                else:
                    items.append(word)
            yield from items

    def _counted(self, item: str) -> tuple[str, int]:
        found = _COUNTED.fullmatch(item) if len(item) < _LONGEST_NAME and not self._is_bar(item) else None
        return (found[1], int(found[2] or found[3])) if found else (item, 1)

    def _is_bar(self, name: str) -> bool:
        return bool(self._roadmap.names.meanings(name))

    def _is_section(self, name: str) -> bool:
        is_bars = all(map(self._is_bar, name.split("-")))
        return title_key(name) in self._sections and not is_bars

    def _names_sections(self, name: str) -> bool:
        return self._is_section(name) or any(self._is_section(end) for end in name.split("-", 1) if " " in end.strip())

    def _run(self, name: str) -> tuple[range, bool]:
        """The bars from one name to another, and whether they are given as sections."""
        if self._is_section(name):
            return self._place(name), True
        first, dash, last = map(str.strip, name.partition("-"))
        if not first or (dash and not last):
            raise PlaythroughError(f"the range {name} lacks a bar; {_EXAMPLE}")
        run = range(self._place(first).start, self._place(last or first).stop)
        if not run:
            raise PlaythroughError(f"the range {name} runs backwards")
        return run, self._is_section(first)

    def _place(self, name: str) -> range:
        roadmap = self._roadmap
        if self._is_section(name):
            found = self._sections[title_key(name)]
            if len(found) > 1:
                choices = " or ".join(map(roadmap.ranges, found[:8]))
                raise PlaythroughError(f"several sections are called {name}; give the bars of one: {choices}")
            return found[0]
        if name.lower() == "end" and len(roadmap):
            return range(len(roadmap) - 1, len(roadmap))
        if name[0].isalpha() and not self._is_bar(name):
            known = [each for _, each in roadmap.sections]
            hint = suggestion(name, known) or "; the piece has no rehearsal marks or named sections"
            raise PlaythroughError(f"there is no bar or section '{name}'{hint}")
        return find_bars(roadmap, name)

    def _with_endings(self, section: range, times: int) -> Iterator[int]:
        """A section so many times. The last time takes its last ending, and those before take the others in turn."""
        endings = {bar: self._endings[bar] for bar in section if bar in self._endings}
        last = _last_pass(endings.values())
        for time in range(times):
            number = last if time == times - 1 else time % max(last - 1, 1) + 1
            skipped = _skipped(endings, number)
            yield from (bar for bar in section if bar not in skipped)


def _last_pass(endings: Collection[Ending]) -> int:
    """The number of a section's last time through. A lone first ending is then left out."""
    if not endings:
        return 1
    highest = max((number for ending in endings for number in ending.passes), default=1)
    return 2 if highest == 1 else highest


def _skipped(endings: Mapping[int, Ending], number: int) -> set[int]:
    """The bars under the endings that are for other passes."""
    bars: set[int] = set()
    for first, ending in endings.items():
        if ending.passes and number not in ending.passes:
            bars.update(range(first, first + (ending.length or 1)))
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
