"""The order of play inside the package: written bars, leg by leg."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from playthrough.music.engine.chart import Chart
from playthrough.music.engine.step import START, Choice, Decision, Move, Passes, State, choices
from playthrough.music.limits import refuse_long_route
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Mark


class Leg(NamedTuple):
    """Written bars that are played without a cut, and what sent the player to the first."""

    bars: range
    move: Move | None
    cause: Mark | None


class Turn(NamedTuple):
    """One time through a song, for a verse that is asked for. Verses count from 1."""

    number: int
    verse: int
    next_verse: int  # 0 after the last
    verses: int  # how many the song has


class Singing(NamedTuple):
    """What the options say about the lyrics."""

    languages: int | None = None
    turns: Sequence[Turn] = ()  # one for each visit, if verses are asked for
    returns: Collection[int] = ()  # the bars from which a written sign leads back to the next verse
    endings: Collection[int] = ()  # the bars that the last verse leaves out


class Frame(NamedTuple):
    """What a bar of the result shows around its music."""

    opens_repeat: bool = False
    times: int = 0  # if an end repeat closes it: how often that is obeyed, and one more
    ending: tuple[int, ...] = ()  # the passes of the bracket over it
    opens_ending: bool = False
    closes_ending: bool = False
    opens_section: bool = False
    opens_line: bool = False
    rehearsal_names: tuple[tuple[str, str], ...] = ()  # each mark that is renamed, and its new name

    @property
    def ending_label(self) -> str:
        return ", ".join(f"{number}." for number in self.ending)

    @property
    def count_label(self) -> str:
        """Words for a count that neither the repeat sign nor the endings show."""
        return f"{self.times}x" if self.times > 2 and not self.ending else ""


class Presentation(NamedTuple):
    """How an order is set on the page. Where repeats stay, it is folded from the `whole` order that is played."""

    frames: Mapping[int, Frame] = {}  # by visit
    whole: "PlayOrder | None" = None
    stands_for: Sequence[Sequence[int]] = ()  # for each visit, those of the whole order
    for_stand: bool = False
    fixes_lines: bool = False  # the frames give every line


_AS_WRITTEN, _NO_FRAME = Singing(), Frame()


class PlayOrder:
    """A route inside the package: written bars counted from 0, one entry a visit."""

    presentation = Presentation()

    def __init__(
        self, roadmap: Roadmap, legs: Sequence[Leg], passes: Sequence[int], singing: Singing = _AS_WRITTEN
    ) -> None:
        self.roadmap, self.legs, self.passes, self.singing = roadmap, legs, passes, singing
        self.bars = [bar for leg in legs for bar in leg.bars]
        self.decisions: Sequence[Decision] = ()  # of the walk that this follows, if it follows one

    def verse(self, visit: int) -> int:
        """The verse that is asked for, or 0."""
        return self.singing.turns[visit].verse if self.singing.turns else 0

    def frame(self, visit: int) -> Frame:
        return self.presentation.frames.get(visit, _NO_FRAME)

    def is_repeated(self, visit: int) -> bool:
        """Whether this visit stands between repeat signs, for several passes."""
        return bool(self.presentation.whole) and len(self.presentation.stands_for[visit]) > 1

    @cached_property
    def entries(self) -> Mapping[int, Leg]:
        """Each leg by its first visit."""
        return dict(zip(accumulate((len(leg.bars) for leg in self.legs), initial=0), self.legs, strict=False))

    @cached_property
    def hearings(self) -> list[int]:
        counts = [0] * len(self.roadmap)
        hearings = []
        for bar in self.bars:
            counts[bar] += 1
            hearings.append(counts[bar])
        return hearings

    @cached_property
    def rounds(self) -> list[range]:
        """The visits of each time through the whole piece."""
        starts = [visit for visit, leg in self.entries.items() if visit and leg.move == "round"]
        return [range(start, stop) for start, stop in pairwise([0, *starts, len(self.bars)])]

    def round_of(self, visit: int) -> range:
        return self.rounds[bisect_right(self.rounds, visit, key=lambda visits: visits.start) - 1]

    def visits_in_round(self, visit: int) -> range:
        """Which of its bar's `visits` lie in the same round as this one."""
        visits = self.visits[self.bars[visit]]
        if len(self.rounds) == 1:
            return range(len(visits))
        own = self.round_of(visit)
        return range(bisect_left(visits, own.start), bisect_left(visits, own.stop))

    def hearing_in_round(self, visit: int) -> int:
        return self.hearings[visit] - self.visits_in_round(visit).start

    @cached_property
    def totals(self) -> Counter[int]:
        """How often each written bar is heard."""
        return Counter(self.bars)

    @cached_property
    def visits(self) -> Mapping[int, Sequence[int]]:
        """The visits of each written bar; none for one that is never played."""
        visits = defaultdict(list)
        for visit, bar in enumerate(self.bars):
            visits[bar].append(visit)
        return visits

    @cached_property
    def edges(self) -> list[int]:
        """The boundaries at which a leg starts or stops, in order."""
        return sorted({edge for leg in self.legs for edge in (leg.bars.start, leg.bars.stop)})

    @cached_property
    def passages(self) -> list[range]:
        """The runs of written bars that are always played together."""
        return [range(start, stop) for start, stop in pairwise(self.edges) if start in self.totals]

    def edges_between(self, first: int, last: int) -> int:
        """How many of them part one bar from a later one."""
        return bisect_right(self.edges, last) - bisect_right(self.edges, first)

    @property
    def is_straight(self) -> bool:
        return len(self.legs) <= 1 and len(self.bars) == len(self.roadmap)


def default_choices(chart: Chart) -> Iterator[Choice]:
    state: State | None = START
    while state is not None:
        choice = next(choices(chart, state))
        yield choice
        state = choice.state


def follow(chart: Chart, walk: Iterable[Choice] | None = None) -> PlayOrder:
    """The order of a walk through the chart; by default, the one that the signs and options ask for."""
    legs: list[Leg] = []
    numbers: list[int] = []
    counter = _PassCounter(chart)
    pending: Choice | None = None
    decisions: list[Decision] = []
    for choice in default_choices(chart) if walk is None else walk:
        number = counter.after(choice)
        decisions += choice.decisions
        if _is_better_cause(choice, pending):
            pending = choice
        if not (bars := choice.bars):
            continue
        if legs and legs[-1].bars.stop == bars.start:
            legs[-1] = legs[-1]._replace(bars=range(legs[-1].bars.start, bars.stop))
        else:
            legs.append(Leg(bars, pending.move, pending.cause) if pending else Leg(bars, None, None))
        numbers += [number] * len(bars)
        refuse_long_route(len(numbers))
        pending = None
    if chart.plan:
        legs = [leg._replace(cause=leg.cause and _as_written(leg.cause, chart)) for leg in legs]
        decisions = [each._replace(mark=_as_written(each.mark, chart)) for each in decisions]
    order = PlayOrder(chart.roadmap, legs, numbers)
    order.decisions = decisions
    return order


def _is_better_cause(choice: Choice, pending: Choice | None) -> bool:
    """Of several moves with no bar between them the first explains the cut, unless it only skips an ending."""
    if choice.move is None:
        return False
    return pending is None or (pending.move == "ending" and choice.move != "ending")


def _as_written(cause: Mark, chart: Chart) -> Mark:
    bar = chart.origins[cause.bar]
    return Mark(cause.sign, bar, bar + cause.at - cause.bar, cause.rank, cause.source)


class _PassCounter:
    """The pass as a player counts it: the ending's number, or without endings the time through from 1."""

    def __init__(self, chart: Chart) -> None:
        self.loops = chart.loops
        self.passes: Passes = ()
        self.began: dict[int, int] = {}
        self.number = 1

    def after(self, choice: Choice) -> int:
        passes = choice.state.passes if choice.state else ()
        if passes is not self.passes:
            kept = {} if choice.move in ("jump", "coda") else self.began
            self.passes, self.began = passes, {loop: kept.get(loop, current) for loop, current in passes}
            self.number = 1
            if passes:
                number, current = passes[-1]
                loop = self.loops[number]
                self.number = loop.numbers[current] if loop.brackets else current - self.began[number] + 1
        return self.number
