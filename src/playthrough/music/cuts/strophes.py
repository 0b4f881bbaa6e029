"""Where the verses of a song stand, and how many there are."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.cuts.lyrics import Lyrics
from playthrough.music.cuts.singers import Text, singers_of
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding


class Strophe(NamedTuple):
    """A passage with a line of words for each verse."""

    bars: range
    verses: int
    weight: int  # the bars that have several lines
    text: Text | None  # the words with most verses here


def texts_of(staves: Sequence[Lyrics], languages: int | None) -> list[Text]:
    return [text for lyrics in staves for singer in singers_of(lyrics, languages) for text in singer]


def find_strophes(order: PlayOrder, texts: Sequence[Text]) -> list[Strophe]:
    """The passages that hold all the verses, the surest first. They are all repeated, or none of them is."""
    worded = list(_with_words(order, texts))
    stacked = [each for each in worded if each.weight]
    found = _repeated_or_not(order, stacked or [each._replace(verses=1) for each in worded])
    most = max((each.verses for each in found), default=0)
    return _surest_first(order, [each for each in found if each.verses == most])


def _repeated_or_not(order: PlayOrder, strophes: Sequence[Strophe]) -> list[Strophe]:
    """Either the strophes that are repeated, or those that are played once.

    A few bars with several lines outside the repeat are an upbeat or an ending. Many are verses of their own.
    """
    repeated = [each for each in strophes if order.totals[each.bars.start] > 1]
    once = [each for each in strophes if order.totals[each.bars.start] == 1]
    if not repeated:
        return once
    weight_once = sum(each.weight for each in once if each.weight > 1)
    weight_repeated = sum(each.weight for each in repeated)
    return once if 2 * weight_once >= max(weight_repeated, 1) else repeated


def strophe_without_words(order: PlayOrder) -> Strophe | None:
    """The main repeat, if repeated bars make up half the route. Each of its passes stands for a verse."""
    repeated = [bars for bars in order.passages if order.totals[bars.start] > 1]
    if not repeated or 2 * sum(len(bars) * order.totals[bars.start] for bars in repeated) < len(order.bars):
        return None
    return _surest_first(order, [Strophe(bars, order.totals[bars.start], len(bars), None) for bars in repeated])[0]


def _with_words(order: PlayOrder, texts: Sequence[Text]) -> Iterator[Strophe]:
    for bars in order.passages:
        counts = [len(text.lines_in(bars)) for text in texts]
        if any(counts):
            weight = sum(any(len(text.bars.get(bar, ())) > 1 for text in texts) for bar in bars)
            yield Strophe(bars, max(counts), weight * (max(counts) > 1), texts[counts.index(max(counts))])


def _surest_first(order: PlayOrder, strophes: list[Strophe]) -> list[Strophe]:
    """A passage that some pass leaps over, such as a first ending, is no place to count verses."""
    leaps = {leg.bars.stop for leg, following in pairwise(order.legs) if following.bars.start > leg.bars.stop}

    def sureness(strophe: Strophe) -> tuple[bool, bool, int]:
        start = strophe.bars.start
        return start not in leaps, order.totals[start] == strophe.verses, strophe.weight

    return sorted(strophes, key=sureness, reverse=True)


def stacked_verses(order: PlayOrder, staves: Sequence[Lyrics]) -> list[Finding]:
    """The warning for a song that has more verses than its route has passes."""
    if order.singing.turns or not any(_has_more_lines_than_hearings(order, lyrics) for lyrics in staves):
        return []
    for strophe in find_strophes(order, texts_of(staves, order.singing.languages))[:1]:
        hearings = order.totals[strophe.bars.start]
        if strophe.text and strophe.verses > hearings:
            bar = next(bar for bar in strophe.bars if bar in strophe.text.bars)
            times = {1: "once", 2: "twice"}.get(hearings, f"{hearings} times")
            message = (
                f"{strophe.verses} lines of lyrics stay stacked, since these bars are played {times}; choose verses "
                "with the `sing` option, or count translations with the `languages` option"
            )
            return [Finding("verses-stacked", bar, message)]
    return []


def _has_more_lines_than_hearings(order: PlayOrder, lyrics: Lyrics) -> bool:
    for bars in order.passages:
        lines = {lyric.line for bar in bars for lyric in lyrics.get(bar, ())}
        if len(lines) > order.totals[bars.start]:
            return True
    return False
