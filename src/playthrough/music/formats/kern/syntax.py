"""The Humdrum syntax: the lines of a file, each with its kind and its spines."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, count, groupby
from typing import NamedTuple

from playthrough.errors import PlaythroughError
from playthrough.music.formats.kern.spines import UNNAMED, Layout, Spine, follow
from playthrough.music.limits import refuse_many_pieces

# A piece's kinds are one string, with one of these letters for each line, so that patterns can search it.
GLOBAL, COMMENT, INTERPRETATION, BARLINE, NOTES, OTHER_DATA = "gcibnd"
DATA = NOTES + OTHER_DATA
_UNTIDY = ("\t\t", "\t\n", " \n", "\n\t", "\n ", " \t", "\t ")
_SEPARATOR = re.compile(r"(?<![ \t]) *+\t[ \t]*+")
_PATH = re.compile(r"\*(?:\*|[-+^vx](?:\t|$))")
_MIXED = {"*": re.compile(r"\t[^*]"), "!": re.compile(r"\t[^!]")}


class Cell(NamedTuple):
    """A token, with its place and its spine."""

    line: int
    column: int
    spine: Spine
    token: str


@dataclass(frozen=True)
class Records:
    """One piece: from the comments before its spines to the record that ends them."""

    offset: int  # the lines of the file before it
    written: Sequence[str]
    lines: Sequence[str]  # without stray tabs and spaces
    kinds: str
    layouts: Sequence[Layout]  # the spines of each line
    _by_kinds: dict[str, list[int]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def opening(self) -> int:
        return self.kinds.index(INTERPRETATION)

    @property
    def terminator(self) -> int:
        return self.kinds.rindex(INTERPRETATION)

    def of_kind(self, kinds: str, start: int = 0, stop: int | None = None) -> list[int]:
        if (lines := self._by_kinds.get(kinds)) is None:
            lines = self._by_kinds[kinds] = list(compress(count(), self.kinds.encode().translate(_flags(kinds))))
        return lines[bisect_left(lines, start) : None if stop is None else bisect_left(lines, stop)]

    def data_in(self, is_wanted: Callable[[Spine], bool]) -> list[Cell]:
        """The data in some spines, line by line and without null tokens."""
        found: list[Cell] = []
        for layout, lines in groupby(self.of_kind(DATA), self.layouts.__getitem__):
            columns = [column for column, spine in enumerate(layout) if is_wanted(spine)]
            for line in lines if columns else ():
                tokens = self.lines[line].split("\t")
                for column in columns:
                    if tokens[column] != ".":
                        found.append(Cell(line, column, layout[column], tokens[column]))
        return found

    def tokens(self, line: int) -> list[str]:
        return self.lines[line].split("\t")

    def cells(self, line: int) -> Iterator[tuple[int, tuple[Spine, str]]]:
        """Each column with its spine and token."""
        return enumerate(zip(self.layouts[line], self.lines[line].split("\t"), strict=True))

    def line_number(self, line: int) -> int:
        return self.offset + line + 1

    def error(self, line: int, cause: str) -> PlaythroughError:
        return PlaythroughError(cause, place=f"line {self.line_number(line)}")

    def as_written(self) -> str:
        return "\n".join(self.written) + "\n"


@cache
def _flags(kinds: str) -> bytes:
    """A table that turns the letters of these kinds into 1, and all others into 0."""
    return bytes(chr(code) in kinds for code in range(256))


def read_records(text: str) -> list[Records]:
    written = text.removesuffix("\n").split("\n")
    untidy = text.startswith((" ", "\t")) or text.endswith((" ", "\t")) or any(each in text for each in _UNTIDY)
    lines = list(map(_tidied, written)) if untidy else written
    kinds: list[str] = []
    layouts: list[Layout] = []
    try:
        ends = _classify(lines, kinds, layouts)
    except PlaythroughError as error:
        raise PlaythroughError(error.cause, place=f"line {min(len(kinds) + 1, len(lines))}") from None
    if not ends:
        raise PlaythroughError("this is no Humdrum score: no line starts a spine with **kern")
    refuse_many_pieces(len(ends))
    edges = [0, *ends[:-1], len(lines)]
    return [
        Records(part.start, written[part], lines[part], "".join(kinds[part]), layouts[part])
        for part in map(slice, edges, edges[1:])
    ]


def _tidied(line: str) -> str:
    """Editors pad columns with extra tabs and spaces."""
    if line.startswith("!!"):
        return line
    return (_SEPARATOR.sub("\t", line) if " " in line or "\t\t" in line else line).strip(" \t")


def _classify(lines: Sequence[str], kinds: list[str], layouts: list[Layout]) -> list[int]:
    """Fill in each line's kind and layout. Returns where each piece ends."""
    layout: Layout = ()
    ends: list[int] = []
    noted: list[int] = []  # the columns that hold notes
    for index, line in enumerate(lines):
        if not layout and line.startswith("**"):
            layout = _opened(line)
        layouts.append(layout)
        kind = _kind_of(line, layout, noted) if layout or ends else GLOBAL
        if kind == INTERPRETATION and _PATH.search(line):
            layout = follow(layout, line.split("\t"), index)
            _require_names(layout, lines, index)
            noted = [column for column, spine in enumerate(layout) if spine.has_notes]
            if not layout:
                ends.append(index + 1)
        kinds.append(kind)
    if layout:
        raise PlaythroughError("the spines never end, so the file may be cut short; if it is whole, end each with *-")
    return ends


def _kind_of(line: str, layout: Layout, noted: Sequence[int]) -> str:
    if not line or line[:2] == "!!":
        return GLOBAL
    if line.count("\t") + 1 != len(layout):
        raise PlaythroughError(_width_fault(line, layout))
    first = line[0]
    if first in _MIXED:
        if _MIXED[first].search(line):
            raise PlaythroughError(f"the line starts with {first}, so every spine in it must; add the missing {first}")
        return INTERPRETATION if first == "*" else COMMENT
    if first != "." and noted and noted[0] == 0 and "=" not in line:
        return NOTES
    return _data_kind(line.split("\t"), noted)


def _opened(line: str) -> Layout:
    if " **" in line:
        raise PlaythroughError("the spines are parted by spaces; Humdrum needs tabs")
    return (UNNAMED,) * (line.count("\t") + 1)


def _require_names(layout: Layout, lines: Sequence[str], index: int) -> None:
    if UNNAMED in layout:
        following = (lines[each] for each in range(index + 1, len(lines)) if lines[each][:2] not in ("", "!!"))
        if "**" not in (line := next(following, "")) or line[0] != "*":
            raise PlaythroughError("the spine added by *+ has no name; name it on the next line, as with **kern")


def _width_fault(line: str, layout: Layout) -> str:
    if not layout:
        return "all spines have ended before this line; remove it, or start it with !! to make it a comment"
    found = line.count("\t") + 1
    return f"the number of spines is {found} here, but {len(layout)} before; check the tabs, and any *^ or *v above"


def _data_kind(tokens: Sequence[str], noted: Sequence[int]) -> str:
    sounding, barred = False, tokens[0][0] == "="
    for column in noted:
        first = tokens[column][0]
        if first == "=":
            barred = True
        elif tokens[column] != ".":
            sounding = True
    if barred and sounding and any(token[0] == "=" and ":" in token for token in tokens):
        raise PlaythroughError("a repeat sign shares this line with notes; give the barline a line of its own")
    return NOTES if sounding else BARLINE if barred else OTHER_DATA
