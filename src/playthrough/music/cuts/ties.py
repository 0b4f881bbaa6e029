"""Which ties join where two bars meet, and which go."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from playthrough.music.order import PlayOrder
from playthrough.music.signs import Heading, MovementEnd

Ref = TypeVar("Ref")
Side = Literal["first", "last"]
_FACING: dict[Side, Side] = {"first": "last", "last": "first"}


class EdgeNote(NamedTuple, Generic[Ref]):
    """A note beside a barline. Across a cut a tie stays on its staff, and if it can in its voice."""

    pitch: Hashable
    staff: Hashable
    voice: Hashable
    ref: Ref


class TieJoin(NamedTuple, Generic[Ref]):
    """The notes that are tied from one bar into the next one played, and those that lose their half of a tie."""

    joined: list[tuple[Ref, Ref]]
    loose_out: list[Ref]
    loose_in: list[Ref]


EdgeNotes = Callable[[int, Side], Sequence[EdgeNote[Ref]]]
Likeness = Callable[[EdgeNote[Ref]], Hashable]


def tie_boundaries(order: PlayOrder) -> set[int]:
    """The boundaries at which ties need a look: those of cuts, and of signs, where a tie may serve another way."""
    signed = {each.at for each in order.roadmap.marks if not isinstance(each.sign, MovementEnd | Heading)}
    planned = {edge for plan in order.roadmap.plans for _, bars, _ in plan.passages for edge in (bars.start, bars.stop)}
    turns = {edge for before, leg in pairwise(order.legs) for edge in (before.bars.stop, leg.bars.start)}
    outer = {order.bars[0], order.bars[-1] + 1} - {0, len(order.roadmap)} if order.bars else set()
    return signed | planned | turns | outer


def neighbours(order: PlayOrder) -> dict[tuple[int, Side], set[int]]:
    """The bars that cuts put before or after each bar: the `beside` of `join_ties`."""
    found: defaultdict[tuple[int, Side], set[int]] = defaultdict(set)
    for before, leg in pairwise(order.legs):
        found[before.bars[-1], "last"].add(leg.bars.start)
        found[leg.bars.start, "first"].add(before.bars[-1])
    return found


def ties_along(
    order: PlayOrder, tied: EdgeNotes[Ref], sounding: EdgeNotes[Ref], *, marks_one_end: bool = False
) -> Iterator[tuple[int, TieJoin[Ref]]]:
    """The ties at each of the `tie_boundaries` that play passes, with the visit that follows there."""
    boundaries, count, beside = tie_boundaries(order), len(order.roadmap), neighbours(order)
    tied, sounding = _read_once(tied, count), _read_once(sounding, count)
    joins: dict[tuple[int, int], TieJoin[Ref]] = {}
    for visit, (left, entered) in enumerate(pairwise([-1, *order.bars, count])):
        if entered == left + 1 and entered not in boundaries:
            continue
        if not tied(left, "last") and not tied(entered, "first"):
            continue
        if _is_at_kept_sign(order, visit):
            yield visit, TieJoin(join_ties(left, entered, tied, _no_notes).joined, [], [])
            continue
        if (left, entered) not in joins:
            joins[left, entered] = join_ties(left, entered, tied, sounding, beside, marks_one_end=marks_one_end)
        yield visit, joins[left, entered]


def halves_that_stay(order: PlayOrder, tied: EdgeNotes[Ref]) -> Iterator[tuple[int, Ref]]:
    """Each half of a tie that leads out of a repeat that stays, or into it or its ending, with its note's visit."""
    if not order.presentation.whole:
        return
    tied = _read_once(tied, len(order.roadmap))
    for visit, entered in enumerate([*order.bars, len(order.roadmap)]):
        if _is_at_kept_sign(order, visit):
            ties = join_ties(entered - 1, entered, tied, _no_notes)
            yield from ((visit - 1, half) for half in ties.loose_out)
            yield from ((visit, half) for half in ties.loose_in)


def _no_notes(bar: int, side: Side) -> Sequence[EdgeNote[Any]]:
    return ()


def _read_once(notes: EdgeNotes[Ref], count: int) -> EdgeNotes[Ref]:
    """The same notes, kept once they are read, and none for a bar outside the piece."""
    known: dict[tuple[int, Side], Sequence[EdgeNote[Ref]]] = {}

    def read(bar: int, side: Side) -> "Sequence[EdgeNote[Ref]]":
        if (bar, side) not in known:
            known[bar, side] = notes(bar, side) if 0 <= bar < count else ()
        return known[bar, side]

    return read


def _is_at_kept_sign(order: PlayOrder, visit: int) -> bool:
    """Whether a repeat sign or an ending stays before a visit, and no cut is there. Its ties stay as written."""
    frame = order.frame(visit)
    if not (frame.opens_repeat or frame.opens_ending or order.frame(visit - 1).times):
        return False
    left = order.bars[visit - 1] if visit else -1
    return left + 1 == (order.bars[visit] if visit < len(order.bars) else len(order.roadmap))


def join_ties(
    left: int,
    entered: int,
    tied: EdgeNotes[Ref],
    sounding: EdgeNotes[Ref],
    beside: Mapping[tuple[int, Side], set[int]] = {},
    *,
    marks_one_end: bool = False,
) -> TieJoin[Ref]:
    """The ties between two bars that are played one after the other.

    `tied` gives the notes with a tie over a bar's first or last barline, and `sounding` all the notes that touch it.
    Two halves of one pitch join. A half may take an untied note only if it has no partner, either in the bar written
    beside its own or in one that is played there. In a notation that `marks_one_end`, no half has a partner.
    """

    def without_partner(halves: "list[EdgeNote[Ref]]", bar: int, side: Side) -> "list[EdgeNote[Ref]]":
        if marks_one_end or not halves:
            return list(halves)
        answered = _pitches_facing(bar, side, tied, beside.get((bar, side), ()))
        return [note for note in halves if note.pitch not in answered]

    runs_on = entered == left + 1
    outgoing, incoming = list(tied(left, "last")), list(tied(entered, "first"))
    joined = _take_pairs(outgoing, incoming, across_staves=runs_on)
    if lone := without_partner(outgoing, left, "last"):
        joined += _take_pairs(lone, _untied(entered, "first", tied, sounding))
    # A tie that only arrives was drawn for another way in: from the bar written before, it would be drawn whole.
    if (marks_one_end or not runs_on) and (lone := without_partner(incoming, entered, "first")):
        joined += _take_pairs(_untied(left, "last", tied, sounding), lone)
    return _as_join(joined, outgoing, incoming)


def _pitches_facing(bar: int, side: Side, tied: EdgeNotes[Ref], played_beside: Iterable[int]) -> set[Hashable]:
    """The pitches with a tie towards one side of a bar, from the bar written there or from one played there."""
    written_beside = bar + 1 if side == "last" else bar - 1
    return {note.pitch for other in (written_beside, *played_beside) for note in tied(other, _FACING[side])}


def _untied(bar: int, side: Side, tied: EdgeNotes[Ref], sounding: EdgeNotes[Ref]) -> list[EdgeNote[Ref]]:
    taken = {(note.pitch, note.staff, note.voice) for note in tied(bar, side)}
    return [note for note in sounding(bar, side) if (note.pitch, note.staff, note.voice) not in taken]


def _as_join(
    joined: Sequence[tuple[EdgeNote[Ref], EdgeNote[Ref]]],
    outgoing: Sequence[EdgeNote[Ref]],
    incoming: Sequence[EdgeNote[Ref]],
) -> TieJoin[Ref]:
    starts, stops = {start for start, _ in joined}, {stop for _, stop in joined}
    return TieJoin(
        [(start.ref, stop.ref) for start, stop in joined],
        [note.ref for note in outgoing if note not in starts],
        [note.ref for note in incoming if note not in stops],
    )


def accidentals_due(in_key: int, notes: Sequence[tuple[int, bool]]) -> list[int]:
    """Which notes must now print an accidental, when the first of them is no longer tied in.

    `notes` are those of a bar on one line or space, each as its alteration and whether it prints one already. An
    accidental holds to the barline, so a later note may need its own to undo it.
    """
    due, in_force = [], in_key
    for index, (alteration, is_printed) in enumerate(notes):
        if is_printed:
            break
        if alteration != in_force:
            due.append(index)
        in_force = alteration
    return due


def _take_pairs(
    starts: list[EdgeNote[Ref]], stops: list[EdgeNote[Ref]], *, across_staves: bool = False
) -> list[tuple[EdgeNote[Ref], EdgeNote[Ref]]]:
    """Pairs of one pitch, the most alike first. They are taken out of both lists."""
    likenesses: list[Likeness[Ref]] = [
        lambda note: (note.pitch, note.staff, note.voice),
        lambda note: (note.pitch, note.staff),
    ]
    if across_staves:
        likenesses.append(lambda note: note.pitch)
    pairs: list[tuple[EdgeNote[Ref], EdgeNote[Ref]]] = []
    for likeness in likenesses:
        if not (starts and stops):
            break
        waiting: defaultdict[Hashable, deque[EdgeNote[Ref]]] = defaultdict(deque)
        for stop in stops:
            waiting[likeness(stop)].append(stop)
        unpaired = []
        for start in starts:
            if partners := waiting[likeness(start)]:
                pairs.append((start, partners.popleft()))
            else:
                unpaired.append(start)
        starts[:], stops[:] = unpaired, [stop for rest in waiting.values() for stop in rest]
    return pairs
