"""Settle which passes each ending lists, and how far it reaches. Faults go to `findings`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from playthrough.music.builder.merging import Marks, bars_of, contradiction
from playthrough.music.problems import Finding
from playthrough.music.signs import Ending, Jump, MovementEnd, RepeatEnd, RepeatStart, printed


class _Found(NamedTuple):
    """An ending, with the bar in which it begins."""

    bar: int
    ending: Ending

    @property
    def key(self) -> tuple[int, type[Ending], object]:
        return self.bar, Ending, self.ending.passes or None

    @property
    def numbers(self) -> tuple[int, ...]:
        """The passes that a player reads."""
        return self.ending.shown or self.ending.passes


def settle_endings(marks: Marks, findings: list[Finding]) -> None:
    if not (endings := _endings(marks)):
        return
    if any(each.numbers != each.ending.passes for each in endings):
        for brackets in _by_repeat(endings, marks):
            _follow_print(brackets, marks, findings)
        endings = _endings(marks)
    _join_pieces(endings, marks)


def _endings(marks: Marks) -> list[_Found]:
    found = [_Found(each.bar, each.sign) for each in marks.values() if isinstance(each.sign, Ending)]
    return sorted(found, key=lambda each: each.bar)


def _by_repeat(endings: Sequence[_Found], marks: Marks) -> Iterator[list[_Found]]:
    """The brackets of each repeat. Another begins after a start repeat, or where the numbers begin again."""
    openings = sorted([*bars_of(marks, RepeatStart), *(bar + 1 for bar in bars_of(marks, MovementEnd))])
    brackets = [endings[0]]
    for each in endings[1:]:
        before = brackets[-1]
        is_adjacent = each.bar <= before.bar + (before.ending.length or 1)
        follows_start = bisect_right(openings, each.bar) > bisect_right(openings, before.bar)
        if (follows_start and not is_adjacent) or (1 in each.numbers and each.numbers != before.numbers):
            yield brackets
            brackets = []
        brackets.append(each)
    yield brackets


def _follow_print(brackets: Sequence[_Found], marks: Marks, findings: list[Finding]) -> None:
    """The printed passes win over the stored ones where, taken together, they name more."""
    stored = {number for each in brackets for number in each.ending.passes}
    as_printed = _printed_passes(brackets)
    shown = {number for passes in as_printed for number in passes}
    counts_from_one = shown == set(range(1, len(shown) + 1))
    names_more = len(shown) > len(stored) or (len(shown) == len(stored) and 1 not in stored)
    if not (counts_from_one and names_more):
        return
    for each, passes in zip(brackets, as_printed, strict=True):
        if passes == each.ending.passes:
            continue
        old = marks.pop(each.key)
        new = _Found(each.bar, replace(each.ending, passes=passes))
        marks[new.key] = replace(old, sign=new.ending)
        if old.source == "playback" and each.ending.passes and each.ending.shown:
            findings.append(contradiction(each.bar, printed(new.ending), ", ".join(map(str, each.ending.passes))))


def _printed_passes(brackets: Sequence[_Found]) -> list[tuple[int, ...]]:
    """The passes of each bracket. One with words alone, such as "last time", counts on from the printed numbers."""
    numbered = {number for each in brackets for number in each.ending.shown or ()}
    following = (max(numbered, default=0) + 1,)
    return [
        following if not each.ending.shown and numbered.intersection(each.numbers) else each.numbers
        for each in brackets
    ]


def _join_pieces(endings: Sequence[_Found], marks: Marks) -> None:
    """An ending may be drawn in pieces, one a system, with no sign between them."""
    for bar, ending in reversed(endings):
        if not ending.passes or not ending.length:
            continue
        after = bar + ending.length
        piece = marks.get((after, Ending, ending.passes))
        is_closed = any((after - 1, kind, None) in marks for kind in (RepeatEnd, Jump, MovementEnd))
        if not piece or not isinstance(piece.sign, Ending) or is_closed or (after, RepeatStart, None) in marks:
            continue
        length = ending.length + piece.sign.length if piece.sign.length else None
        marks[bar, Ending, ending.passes] = replace(
            marks[bar, Ending, ending.passes], sign=replace(ending, length=length)
        )
        del marks[after, Ending, ending.passes]
