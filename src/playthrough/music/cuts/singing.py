"""The order in which chosen verses are sung: the written order, with its returns left out or taken again."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from playthrough.music.cuts.strophes import Strophe
from playthrough.music.limits import refuse_long_route
from playthrough.music.order import Leg, PlayOrder, Singing, Turn
from playthrough.music.reordering import AS_ORDERED, add_bar
from playthrough.music.signs import MovementEnd


class _Return(NamedTuple):
    """The visits from one hearing of a strophe to the next, parted where play goes back."""

    number: int  # from 0: that of the turn which it ends
    onward: range
    back: range


class _Section(NamedTuple):
    """The visits around one strophe: up to its first hearing, the returns, and from its last hearing on."""

    head: range
    returns: Sequence[_Return]
    tail: range
    last_turn: int  # the turn of the tail, as written


class _Run(NamedTuple):
    """Visits of the written order that are played in one go."""

    visits: range
    written_turn: int
    turn: int


def sung_order(order: PlayOrder, strophes: Sequence[Strophe], verses: Sequence[int]) -> PlayOrder:
    """The order with one turn for each of these verses. The last takes the last ending.

    Without strophes, the whole piece is played for each.
    """
    sections = list(_sections(order, strophes))
    runs = [(index, run) for index, section in enumerate(sections) for run in _runs(order, section, verses)]
    refuse_long_route(sum(len(run.visits) for _, run in runs))
    following = [*verses[1:], 0]
    count = strophes[0].verses if strophes else max(verses)
    turns: list[Turn] = []
    passes: list[int] = []
    for index, run in runs:
        turn = Turn(index * len(verses) + run.turn, verses[run.turn], following[run.turn], count)
        turns += [turn] * len(run.visits)
        passes += _passes(order, run)
    singing = Singing(order.singing.languages, turns, *_returns_and_endings(order, sections))
    sung = PlayOrder(order.roadmap, _legs(order, [visit for _, run in runs for visit in run.visits]), passes, singing)
    # The verses settle what happens at the signs that lead back to them.
    sung.decisions = [each for each in order.decisions if each.mark.bar not in singing.returns]
    return sung


def _returns_and_endings(order: PlayOrder, sections: Sequence[_Section]) -> tuple[set[int], set[int]]:
    """The bars from which a written sign leads back to a strophe, and those that the last verse leaves out."""
    written = [each for section in sections if section.last_turn for each in section.returns]
    on_the_way_back = {order.bars[visit] for each in written for visit in each.onward}
    last_time = {order.bars[visit] for section in sections for visit in section.tail}
    return {order.bars[each.onward[-1]] for each in written}, on_the_way_back - last_time


def _sections(order: PlayOrder, strophes: Sequence[Strophe]) -> Iterator[_Section]:
    """The whole order, divided among the strophes that have returns, or movements, of their own."""
    if not strophes:
        whole = range(len(order.bars))
        yield _Section(range(0), [_Return(0, whole, range(0))], whole, 0)
        return
    if order.totals[strophes[0].bars.start] == 1:
        yield from _whole_movements(order, strophes)
        return
    hearings = _apart([order.visits[strophe.bars.start] for strophe in strophes])
    returns = [[_return(order, number, *pair) for number, pair in enumerate(pairwise(own))] for own in hearings]
    starts = [0]
    for before, own, its_returns in zip(hearings, hearings[1:], returns[1:], strict=False):
        starts.append(max(own[0] - len(its_returns[0].back), before[-1] + 1))
    for own, its_returns, (start, stop) in zip(hearings, returns, pairwise([*starts, len(order.bars)]), strict=True):
        yield _Section(range(start, own[0]), its_returns, range(own[-1], stop), len(its_returns))


def _apart(hearings: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    """Of the strophes that share a repeat, the first one listed. They are returned in playing order."""
    kept: list[Sequence[int]] = []
    for own in hearings:
        place = bisect_right(kept, own[0], key=lambda other: other[0])
        neighbours = kept[max(place - 1, 0) : place + 1]
        if all(other[-1] < own[0] or own[-1] < other[0] for other in neighbours):
            kept.insert(place, own)
    return kept


def _return(order: PlayOrder, number: int, start: int, stop: int) -> _Return:
    lands = next(visit for visit in range(stop, start, -1) if order.bars[visit] <= order.bars[visit - 1])
    return _Return(number, range(start, lands), range(lands, stop))


def _whole_movements(order: PlayOrder, strophes: Sequence[Strophe]) -> Iterator[_Section]:
    """With no sign to send it back, a movement that has verses is played once for each."""
    ends = sorted(order.roadmap.boundaries_with(MovementEnd))
    starts = sorted({0, len(order.bars), *(visits[0] for end in ends if (visits := order.visits.get(end)))})
    with_verses = {bisect_right(starts, _first_visit(order, strophe)) for strophe in strophes}
    for number, (start, stop) in enumerate(pairwise(starts), 1):
        whole = range(start, stop)
        yield _Section(range(0), [_Return(0, whole, range(0))] if number in with_verses else [], whole, 0)


def _first_visit(order: PlayOrder, strophe: Strophe) -> int:
    worded = (bar for bar in strophe.bars if strophe.text is None or len(strophe.text.bars.get(bar, ())) > 1)
    return order.visits[next(worded, strophe.bars.start)][0]


def _runs(order: PlayOrder, section: _Section, verses: Sequence[int]) -> Iterator[_Run]:
    yield _Run(section.head, 0, 0)
    chosen = _chosen_returns(order, section, verses[:-1]) if section.returns else []
    for turn, each in enumerate(chosen):
        yield _Run(each.onward, each.number, turn)
        yield _Run(each.back, each.number + 1, turn + 1)
    yield _Run(section.tail, section.last_turn, len(chosen))


def _chosen_returns(order: PlayOrder, section: _Section, verses: Sequence[int]) -> list[_Return]:
    """Each verse goes back by its own ending. A bridge that leads to a D.S. is played once, before the last verse."""
    bridge = _bridge(order, section)
    usual = section.returns[:-1] if bridge else section.returns
    chosen = [usual[(verse - 1) % len(usual)] for verse in verses]
    return [*chosen[:-1], bridge] if bridge and chosen else chosen


def _bridge(order: PlayOrder, section: _Section) -> _Return | None:
    """The last of several returns, if it alone is a jump and has bars that no other plays."""
    *others, last = section.returns
    jumps = {visit for visit, leg in order.entries.items() if leg.move == "jump"}
    if not others or last.onward.stop not in jumps or any(each.onward.stop in jumps for each in others):
        return None
    elsewhere = {order.bars[visit] for run in (section.tail, *(each.onward for each in others)) for visit in run}
    return last if any(order.bars[visit] not in elsewhere for visit in last.onward) else None


def _passes(order: PlayOrder, run: _Run) -> list[int]:
    """The passes that counted the turns as written now count them as sung. Those of other repeats stay."""
    heard = Counter(order.bars[visit] for visit in run.visits)
    passes = []
    for visit in run.visits:
        counts_turns = order.passes[visit] == run.written_turn + 1 and heard[order.bars[visit]] == 1
        passes.append(run.turn + 1 if counts_turns else order.passes[visit])
    return passes


def _legs(order: PlayOrder, visits: Sequence[int]) -> list[Leg]:
    """The legs through these visits of the written order. A cut that is written keeps its cause."""
    legs: list[Leg] = []
    for before, visit in pairwise([-1, *visits]):
        bar, written = order.bars[visit], order.entries.get(before + 1)
        add_bar(legs, bar, written if written and written.bars.start == bar else AS_ORDERED)
    return legs
