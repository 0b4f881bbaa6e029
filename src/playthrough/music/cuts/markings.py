"""Dynamics, tempo marks, techniques and chord symbols, as an adapter hands them to the rules and gets them back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Generic, Literal, NamedTuple, TypeVar

from playthrough.music.cuts.cut import Cut
from playthrough.music.cuts.pass_words import Wordings, names_several
from playthrough.music.order import PlayOrder
from playthrough.music.words.expression import is_bare_level, is_swell, may_bear_on_tempo, techniques_in
from playthrough.music.words.passes import read_passes

Ref = TypeVar("Ref")
Form = Literal["sign", "words", "line"]  # the format's own element for this purpose, plain text, or a hairpin or rit.


class Marking(NamedTuple, Generic[Ref]):
    """One dynamic, tempo mark, technique or chord symbol, as it is written."""

    ref: Ref
    form: Form
    text: str = ""
    value: float | None = None  # for playback: a velocity, or quarter notes a minute
    staff: Hashable = None
    passes: tuple[int, ...] = ()  # the times through on which it counts; all if none are given
    reworded: bool = False  # its text is what the written one says on these passes


class Reminder(NamedTuple, Generic[Ref]):
    """What to write at the first note after a cut, on the staff of `model` and in its manner."""

    model: Marking[Ref]
    text: str  # empty for playback alone
    value: float | None = None


class Reminders(NamedTuple, Generic[Ref]):
    """A rule's answer at one cut."""

    needed: Sequence[Reminder[Ref]] = ()
    redundant: Sequence[Marking[Ref]] = ()  # the bar entered opens with these, though they hold already


class Moment(NamedTuple, Generic[Ref]):
    """The markings that act together."""

    bar: int
    opening: bool
    passes: tuple[int, ...]
    markings: Sequence[Marking[Ref]]


@dataclass(frozen=True, slots=True)
class InForce(Generic[Ref]):
    """A value in a `StateLog`: equal to any other that means the same, whatever markings said it."""

    meaning: Hashable
    markings: Sequence[Marking[Ref]] = field(default=(), compare=False)


class Markings(Generic[Ref]):
    """The places where a rule may find its markings, each with its bar. They are read only when the rule asks.

    `onset_of` is 0 at the bar's first note and grows from there, in any unit. It may be slow.
    """

    def __init__(
        self,
        places: Iterable[tuple[int, Ref]],
        read: Callable[[Ref], Marking[Ref] | None],
        onset_of: Callable[[int, Ref], float],
    ) -> None:
        self._read, self._onset_of = read, onset_of
        self._places: defaultdict[int, list[Ref]] = defaultdict(list)
        for bar, ref in places:
            self._places[bar].append(ref)
        self._read_bars: dict[int, list[Marking[Ref]]] = {}
        self.bars = sorted(self._places)
        self._wordings: Wordings | None = None
        self._in_first_endings: Collection[int] = ()

    def follow(self, order: PlayOrder) -> None:
        """Take apart the words that name a pass from now on, so that "f-p" is two levels with their passes."""
        self._wordings, self._in_first_endings = Wordings(order), order.roadmap.endings_that_return

    def bars_with(self, counts: Callable[[Marking[Ref]], object]) -> list[int]:
        return [bar for bar in self.bars if any(map(counts, self.in_bar(bar)))]

    def in_bar(self, bar: int) -> Sequence[Marking[Ref]]:
        if bar not in self._read_bars:
            self._read_bars[bar] = self._read_bar(bar)
        return self._read_bars[bar]

    def _read_bar(self, bar: int) -> list[Marking[Ref]]:
        found = [marking for ref in self._places.get(bar, ()) if (marking := self._read(ref))]
        if self._wordings is None or not any(read_passes(marking.text) for marking in found):
            return found
        return [each for marking in found for each in _by_pass(marking, self._wordings.by_time(bar, marking.text))]

    def moments(
        self, route_cuts: Sequence[Cut], counts: Callable[[Marking[Ref]], object], bars: Iterable[int] | None = None
    ) -> Iterator[Moment[Ref]]:
        """In order of time, the markings that count in some bars, or in all."""
        entered = {cut.entered for cut in route_cuts}
        for bar in self.bars if bars is None else bars:
            markings = list(filter(counts, self.in_bar(bar)))
            if len(markings) == 1 and bar not in entered:  # where it stands in its bar changes nothing
                yield Moment(bar, False, markings[0].passes, markings)
                continue
            timed = [((round(self._onset_of(bar, each.ref), 6), each.passes), each) for each in markings]
            timed.sort(key=lambda pair: pair[0])
            for (onset, passes), together in groupby(timed, key=lambda pair: pair[0]):
                yield Moment(bar, onset <= 0, passes, [marking for _, marking in together])

    def bars_near(self, route_cuts: Sequence[Cut], decides: Callable[[Marking[Ref]], object]) -> list[int]:
        """The bars entered, and those from each side of a cut back to a marking that decides on every pass."""
        entered = {cut.entered for cut in route_cuts if cut.entered is not None}
        edges = sorted(entered | {cut.left + 1 for cut in route_cuts if cut.left is not None})
        near, is_open = [], False
        for bar in reversed(self.bars):
            while edges and edges[-1] > bar:
                edges.pop()
                is_open = True
            if is_open or bar in entered:
                near.append(bar)
            if is_open and bar not in self._in_first_endings:
                is_open = not any(decides(each) and not each.passes for each in self.in_bar(bar))
        return near[::-1]


def _by_pass(marking: Marking[Ref], wordings: Mapping[str, tuple[int, ...]]) -> Iterator[Marking[Ref]]:
    """One velocity cannot be that of several levels."""
    for text, passes in wordings.items():
        value = None if names_several(marking.text) and is_bare_level(text) else marking.value
        yield marking._replace(text=text, value=value, passes=passes, reworded=True) if passes else marking


def may_count(words: str) -> bool:
    """Whether any rule could heed these plain words. Most, such as fingerings, mean nothing at a cut."""
    return bool(may_bear_on_tempo(words) or techniques_in(words) or is_swell(words) or read_passes(words))


def decide_at_cuts(route_cuts: Sequence[Cut], decide: Callable[[Cut], Reminders[Ref]]) -> dict[int, Reminders[Ref]]:
    """A rule's answers by the visit that follows each cut, for the cuts at which it has any."""
    answers = ((cut.visit, decide(cut)) for cut in route_cuts if cut.entered is not None)
    return {visit: answer for visit, answer in answers if answer.needed or answer.redundant}


def needless(order: PlayOrder, answers: Mapping[int, Reminders[Ref]]) -> Iterator[tuple[int, Marking[Ref]]]:
    """With its visit, each marking that the music stand does without. One at a repeat sign serves other passes too."""
    for visit, answer in answers.items() if order.presentation.for_stand else ():
        if not order.is_repeated(visit):
            yield from ((visit, each) for each in answer.redundant if not each.passes)
