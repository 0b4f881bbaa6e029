"""White rectangles hide the ink that was drawn before them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from playthrough.music.formats.pdf.geometry import Box

Cover = tuple[Box, int]  # with the number of turns before it

_TALL = 12  # points


def covered(boxes: Sequence[Box], turns: Sequence[int], covers: Sequence[Cover]) -> set[int]:
    """Which boxes lie wholly under a cover. `turns` says when each was drawn."""
    return {index for cover, index in _level_and_earlier(boxes, turns, covers) if cover.encloses(boxes[index])}


def over_lines(lines: Sequence[Box], covers: Sequence[Cover]) -> list[Box]:
    """The tall covers that lie over an earlier line, and so are no background."""
    tall = [(cover, turn) for cover, turn in covers if cover.height > _TALL]
    pairs = _level_and_earlier(lines, range(len(lines)), tall)
    return sorted({cover for cover, index in pairs if cover.meets(lines[index])})


def _level_and_earlier(
    boxes: Sequence[Box], turns: Sequence[int], covers: Sequence[Cover]
) -> Iterator[tuple[Box, int]]:
    if not covers:
        return
    by_top = sorted(range(len(boxes)), key=lambda index: boxes[index].top)
    tops = [boxes[index].top for index in by_top]
    for cover, turn in covers:
        for index in by_top[bisect_left(tops, cover.top) : bisect_right(tops, cover.bottom)]:
            if turns[index] < turn:
                yield cover, index
