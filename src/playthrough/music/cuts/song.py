"""The verses that a piece has, and its order when some of them are asked for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from playthrough.errors import PlaythroughError
from playthrough.music.cuts.lyrics import Lyric, Lyrics, as_words
from playthrough.music.cuts.refrains import upbeats
from playthrough.music.cuts.singers import Text
from playthrough.music.cuts.singing import sung_order
from playthrough.music.cuts.strophes import Strophe, find_strophes, strophe_without_words, texts_of
from playthrough.music.engine.chart import Chart
from playthrough.music.options import ChosenVerses
from playthrough.music.order import PlayOrder, follow
from playthrough.music.problems import Finding

_FIRST_WORDS = 5
_VERSES_LISTED = 12


class Song:
    """A piece's lyrics. They are not `whole` if it may have more verses, as a PDF may below its music."""

    def __init__(self, staves: Sequence[Lyrics], languages: int | None, *, whole: bool) -> None:
        self._texts, self._is_whole = texts_of(staves, languages), whole

    def _strophes(self, order: PlayOrder) -> list[Strophe]:
        if self._texts:
            return find_strophes(order, self._texts)
        strophe = strophe_without_words(order)
        return [strophe] if strophe else []

    def first_words(self, order: PlayOrder) -> list[str]:
        """How each verse begins. Without lyrics, each pass of the main repeat is a verse with no words."""
        if not (strophes := self._strophes(order)):
            return []
        text, count = strophes[0].text, strophes[0].verses
        if text is None:
            return [""] * count
        return [as_words(lyrics, _FIRST_WORDS) for lyrics in _verse_lyrics(order, text, count)]

    def with_its_repeats(self, chart: Chart) -> Chart:
        """The chart with the repeats that carry the verses, even if the options leave all repeats out."""
        starts = {strophe.bars.start for strophe in self._strophes(follow(chart._replace(skipped=frozenset())))}
        spans = {number: range(loop.start.at, loop.extent) for number, loop in enumerate(chart.loops)}
        skipped = (number for number in chart.skipped if starts.isdisjoint(chart.origins[bar] for bar in spans[number]))
        return chart._replace(skipped=frozenset(skipped))

    def sing(self, order: PlayOrder, chosen: ChosenVerses) -> PlayOrder:
        """The order in which these verses are sung."""
        strophes = self._strophes(order)
        count = strophes[0].verses if strophes else 0
        if chosen == "all" and not strophes and not self._is_whole:
            raise PlaythroughError("the verses of this file cannot be counted; give the `sing` option their numbers")
        verses = range(1, count + 1) if chosen == "all" else chosen
        if missing := [verse for verse in verses if verse < 1 or (verse > count and self._is_whole)]:
            raise PlaythroughError(f"there is no verse {missing[0]}; {_listing(self.first_words(order))}")
        if self._is_whole and count <= 1 and len(verses) <= 1:
            return order
        return sung_order(order, strophes, verses)

    def misplaced_upbeats(self, order: PlayOrder) -> Iterator[Finding]:
        """Warnings for a sung order in which a verse is not reached through the bar that holds its first words."""
        turns = list(dict.fromkeys(order.singing.turns))
        found = (
            (bar, upbeats(text.bars.get(bar, {}))) for bar in sorted(order.singing.returns) for text in self._texts
        )
        written = {verse: bar for bar, verses in found for verse in verses}
        if not written:
            return
        if turns[0].verse in written:
            bar = order.roadmap.name(written[turns[0].verse])
            message = f"verse {turns[0].verse} comes first, but its upbeat is written in bar {bar}"
            yield Finding("not-kept", order.bars[0], f"{message}; put those words under the opening upbeat")
        if any(turn.next_verse == 1 for turn in turns):
            message = "verse 1 follows another, but its upbeat is written only at the opening; add those words here"
            yield Finding("not-kept", min(written.values()), message)


def _verse_lyrics(order: PlayOrder, text: Text, count: int) -> Iterator[list[Lyric]]:
    """The syllables of each verse, from where the verses part."""
    first, begun = _where_verses_part(order, text), _upbeats_before_returns(order, text)
    upbeat_words = {lyric for lyrics in begun.values() for lyric in lyrics}
    lines_a_verse = 1 if len(text.verses) % count else len(text.verses) // count
    for index in range(count):
        own = _line_from(text, text.verses[index * lines_a_verse], first)
        yield [*begun.get(index + 1, ()), *(lyric for lyric in own if lyric not in upbeat_words)]


def _where_verses_part(order: PlayOrder, text: Text) -> int:
    """The first bar with several lines, or its upbeat."""
    first = next((bar for bar, lines in text.bars.items() if len(lines) > 1), min(text.bars))
    has_upbeat = order.totals[first - 1] < order.totals[first] or min(text.bars) == first - 1
    return first - 1 if has_upbeat else first


def _upbeats_before_returns(order: PlayOrder, text: Text) -> dict[int, list[Lyric]]:
    """By verse, the words that begin it before play goes back."""
    returns = {leg.bars[-1] for leg, following in pairwise(order.legs) if following.bars.start <= leg.bars[-1]}
    return {verse: lyrics for bar in returns for verse, lyrics in upbeats(text.bars.get(bar, {})).items()}


def _line_from(text: Text, line: int, first: int) -> Iterator[Lyric]:
    """The syllables of a line from a bar on: in each bar, those of its first voice."""
    for bar, lines in text.bars.items():
        if bar >= first and line in lines:
            yield from (lyric for lyric in lines[line] if lyric.voice == lines[line][0].voice)


def _listing(first_words: Sequence[str]) -> str:
    if not first_words:
        return "the piece has no lyrics, and no repeat whose passes could stand for verses"
    names = [f'{number} "{words}"' if words else str(number) for number, words in enumerate(first_words, 1)]
    if len(names) > _VERSES_LISTED:
        return f"the verses are {', '.join(names[:_VERSES_LISTED])} and so on, up to {len(names)}"
    return f"the only verse is {names[0]}" if len(names) == 1 else f"the verses are {', '.join(names)}"
