"""Which verse each hearing sings."""

from collections.abc import Collection, Mapping
from itertools import chain, groupby
from typing import TypeVar

from playthrough.music.order import PlayOrder

Voice = TypeVar("Voice")


def singers(lines: Mapping[Voice, Collection[int]]) -> list[list[Voice]]:
    """The voices of one staff that sing the same words, given the lines that each has anywhere.

    Voices that share no line, as sopranos and altos may, each have their own verses. Where they share one, the second
    voice holds the extra notes of a verse.
    """
    groups: list[list[Voice]] = []
    for voice, numbers in lines.items():
        same = [group for group in groups if any(not set(numbers).isdisjoint(lines[each]) for each in group)]
        groups = [*(group for group in groups if group not in same), [*chain(*same), voice]]
    return groups


def verses_sung(order: PlayOrder, lines: Mapping[int, Collection[int]]) -> list[int | None]:
    """For each visit the line of lyrics to keep, or None to keep what the bar has.

    `lines` gives, for one part, the numbers of the lines that hold a syllable in each bar. No syllable is lost: a bar
    with one line keeps it, and where a passage has more verses than hearings they all stay. With fewer, they come
    round again.
    """
    if not any(len(numbers) > 1 for numbers in lines.values()):
        return [None] * len(order.bars)
    edges = set(order.edges)
    passage = 0

    def passage_of(bar: int) -> int:
        nonlocal passage
        passage += bar in edges
        return passage

    verses: dict[int, list[int]] = {}
    for _, run in groupby(range(len(order.roadmap)), passage_of):
        bars = list(run)
        numbers = sorted({number for bar in bars for number in lines.get(bar, ())})
        if len(numbers) <= order.totals[bars[0]]:
            verses |= {bar: numbers for bar in bars if len(lines.get(bar, ())) > 1}
    sung: list[int | None] = []
    for bar, hearing in zip(order.bars, order.hearings, strict=True):
        if bar in verses:
            sung.append(verses[bar][(hearing - 1) % len(verses[bar])])
        else:  # as in a second ending, the verse being sung may go on alone
            sung.append(sung[-1] if sung and [*lines.get(bar, ())] == sung[-1:] else None)
    return sung
