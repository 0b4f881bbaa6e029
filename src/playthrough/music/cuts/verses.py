"""Which syllables each visit sings, and on which line."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from playthrough.music.cuts.lyrics import Lines, Lyric, Lyrics
from playthrough.music.cuts.refrains import Similes, refrains, upbeats
from playthrough.music.cuts.singers import Singer, Text, singers_of
from playthrough.music.order import PlayOrder, Turn


class Sung(NamedTuple):
    """A syllable that stays, and the line on which it then stands."""

    lyric: Lyric
    line: int


def choose_verses(order: PlayOrder, lyrics: Lyrics) -> dict[int, list[Sung]]:
    """For each visit whose lyrics change, all those of one staff that stay.

    Unless verses are asked for, no syllable is lost: where a passage has more verses than hearings they all stay.
    """
    if whole := order.presentation.whole:
        return _stacked_again(order, lyrics, choose_verses(whole, lyrics))
    singers = singers_of(lyrics, order.singing.languages)
    choosers = [_Chooser(order, singer) for singer in singers]
    if not any(chooser.chooses for chooser in choosers):
        return {}
    if not order.singing.returns:  # where play returns for a verse, even a lone line may hold the next one's upbeat
        lyrics = {bar: found for bar, found in lyrics.items() if any(lyric.line for lyric in found)}
    strays = _strays(lyrics, singers)
    chosen = {}
    for visit, bar in enumerate(order.bars):
        if bar in lyrics:
            kept = [each for chooser in choosers for each in chooser.kept(visit)] + strays[bar]
            if not _is_as_written(kept, lyrics[bar]):
                chosen[visit] = kept
    return chosen


def _strays(lyrics: Lyrics, singers: Sequence[Singer]) -> dict[int, list[Sung]]:
    """By bar, what stands on a line that no singer has. It stays where it is."""
    known = {line for singer in singers for text in singer for line in text.verses}
    return {bar: _in_place([each for each in found if each.line not in known]) for bar, found in lyrics.items()}


def _is_as_written(kept: Sequence[Sung], written: Sequence[Lyric]) -> bool:
    return len(kept) == len(written) and all(line == lyric.line for lyric, line in kept)


def _stacked_again(order: PlayOrder, lyrics: Lyrics, chosen: Mapping[int, list[Sung]]) -> dict[int, list[Sung]]:
    """Between repeat signs that stay, the verses of all the passes stand on their written lines."""
    stacked = {}
    for visit, (bar, visits) in enumerate(zip(order.bars, order.presentation.stands_for, strict=True)):
        if not all(each in chosen for each in visits):
            continue
        if len(visits) == 1 and not order.frame(visit).ending:
            stacked[visit] = chosen[visits[0]]
            continue
        sung = {each.lyric for own in visits for each in chosen[own]}
        stacked[visit] = _in_place([each for each in lyrics[bar] if each in sung])
    return stacked


def sung_aloud(order: PlayOrder, lyrics: Lyrics) -> Iterator[tuple[int, Lyric]]:
    """Each syllable that is heard, with its visit. A page may keep several lines, but a singer takes one."""
    for singer in singers_of(lyrics, order.singing.languages):
        words = _Words(order, singer[0])
        for visit, bar in enumerate(order.bars):
            if bar in singer[0].bars:
                yield from ((visit, lyric) for lyric in words.sung(visit) if lyric.text)


def _in_place(lyrics: Sequence[Lyric]) -> list[Sung]:
    return [Sung(lyric, lyric.line) for lyric in lyrics]


class _Chooser:
    """What stays on the page for one singer. Ask for the visits in order."""

    def __init__(self, order: PlayOrder, singer: Singer) -> None:
        self._order, self._singer = order, singer
        self._words = [_Words(order, text) for text in singer]
        with_verses = (visit for visit, bar in enumerate(order.bars) if self._has_verses(bar))
        self.chooses = bool(order.singing.turns) or not all(map(self._stays_stacked, with_verses))
        self._on_one_line = self.chooses

    def _has_verses(self, bar: int) -> bool:
        return any(len(text.bars.get(bar, ())) > 1 for text in self._singer)

    def _stays_stacked(self, visit: int) -> bool:
        return any(words.stays_stacked(visit) for words in self._words)

    def kept(self, visit: int) -> list[Sung]:
        """A lone line, as under a second ending, moves up only with its neighbours, since hyphens keep to a line."""
        bar = self._order.bars[visit]
        if self._has_verses(bar):
            self._on_one_line = not self._stays_stacked(visit)
        kept: list[Sung] = []
        for text, words in zip(self._singer, self._words, strict=True):
            if bar in text.bars and self._on_one_line:
                kept += [Sung(lyric, text.top) for lyric in words.sung(visit)]
            elif bar in text.bars:
                kept += _in_place([lyric for lyrics in text.bars[bar].values() for lyric in lyrics])
        return kept


class _Words:
    """The words that one text has for each visit."""

    def __init__(self, order: PlayOrder, text: Text) -> None:
        self._order, self._text = order, text
        self._similes = Similes(text.bars, text.verses[0])
        self._upbeats = {bar: upbeats(text.bars[bar]) for bar in order.singing.returns if bar in text.bars}
        self._bars = self._own_words()
        self._passage_of = {bar: passage for passage in order.passages for bar in passage}
        self._lines = {passage: text.lines_in(passage) for passage in order.passages}
        self._line_set = {passage: set(lines) for passage, lines in self._lines.items()}
        self._lines_in_turn = {passage: self._find_lines_in_turn(passage) for passage in order.passages}
        self._refrains: dict[range, dict[int, list[Lyric]]] = {}
        self._in_turn: Counter[tuple[Turn, int]] = Counter()  # how often each turn plays each bar
        self._hearings_in_turn = []
        for key in zip(order.singing.turns, order.bars, strict=False):
            self._in_turn[key] += 1
            self._hearings_in_turn.append(self._in_turn[key])

    def _own_words(self) -> dict[int, Lines]:
        """The bars with only the words that belong to their own line's verse: no "sim.", and no upbeat of the next."""
        gone = set(self._similes.marks)
        for bar, found in self._upbeats.items():
            gone |= {(bar, lyric) for lyrics in found.values() for lyric in lyrics}
        bars = dict(self._text.bars)
        for bar in {bar for bar, _ in gone}:
            lines = {line: [each for each in own if (bar, each) not in gone] for line, own in bars[bar].items()}
            bars[bar] = {line: lyrics for line, lyrics in lines.items() if lyrics}
        return bars

    def stays_stacked(self, visit: int) -> bool:
        """Whether there is no telling which line this visit sings."""
        order, bar = self._order, self._order.bars[visit]
        return not order.singing.turns and len(self._lines_in_turn[self._passage_of[bar]]) > order.totals[bar]

    def sung(self, visit: int) -> list[Lyric]:
        bar = self._order.bars[visit]
        lines = self._bars[bar]
        lyrics = next(iter(lines.values())) if len(lines) == 1 else self._verse(bar, lines, self._line(visit))
        if bar in self._upbeats:
            return [*lyrics, *self._upbeats[bar].get(self._order.singing.turns[visit].next_verse, ())]
        return lyrics

    def _verse(self, bar: int, lines: Lines, line: int | None) -> list[Lyric]:
        own = [] if line is None else [*lines.get(line, ()), *self._similes.borrowed(bar, line)]
        if (passage := self._passage_of[bar]) not in self._refrains:
            self._refrains[passage] = self._find_refrains(passage)
        refrain = self._refrains[passage].get(bar, ())
        return sorted({*own, *refrain}, key=lambda lyric: lyric.note) if refrain or self._similes.marks else own

    def _line(self, visit: int) -> int | None:
        """The line of a visit's verse. Where there are too few, they come round again."""
        order, bar = self._order, self._order.bars[visit]
        if not (lines := self._lines[self._passage_of[bar]]):
            return None
        if not order.singing.turns:
            lines = self._lines_in_turn[self._passage_of[bar]]
            begins_again = len(lines) <= len(order.visits_in_round(visit))  # or the next round sings the next verses
            hearing = order.hearing_in_round(visit) if begins_again else order.hearings[visit]
            return lines[(hearing - 1) % len(lines)]
        turn = order.singing.turns[visit]
        times, time = self._in_turn[turn, bar], self._hearings_in_turn[visit]
        if times > 1 and len(lines) == times * turn.verses:  # a repeat within the verse has a line for each pass
            return lines[(turn.verse - 1) * times + time - 1]
        if times > 1 and len(lines) != turn.verses:
            return lines[(time - 1) % len(lines)]
        own = self._text.verses[turn.verse - 1] if turn.verse <= len(self._text.verses) else None
        if own in self._line_set[self._passage_of[bar]]:
            return own
        is_an_ending = turn.next_verse and bar in order.singing.endings
        return None if is_an_ending else lines[(turn.verse - 1) % len(lines)]

    def _find_lines_in_turn(self, passage: range) -> list[int]:
        """The lines that the hearings take one after another.

        An ending for the later verses may run on into a refrain on the first line, which then takes no turn.
        """
        order, lines = self._order, self._lines[passage]
        hearings = len(order.visits_in_round(order.visits[passage.start][0]))
        if hearings < 2 or len(lines) != hearings + 1:
            return lines
        bars = (self._text.bars.get(bar, ()) for bar in passage)
        return lines if any(lines[0] in own and len(own) > 1 for own in bars) else lines[1:]

    def _find_refrains(self, passage: range) -> dict[int, list[Lyric]]:
        """The verses may begin before a passage, in an upbeat, or go on after it, in an ending."""
        order, first_line = self._order, self._text.verses[0]

        def has_later_verse(bar: int) -> bool:
            is_heard_less = 0 < order.totals[bar] < order.totals[passage.start]
            return is_heard_less and any(line != first_line for line in self._bars.get(bar, ()))

        following = {order.bars[visit + 1] for visit in order.visits[passage[-1]] if visit + 1 < len(order.bars)}
        opens, closes = not has_later_verse(passage.start - 1), not any(map(has_later_verse, following))
        return refrains(self._bars, passage, first_line, opens=opens, closes=closes)
