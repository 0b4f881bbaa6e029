"""Turn a group of repeat signs into its passes, mending faults as a musician would."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, cycle, islice, pairwise

from playthrough.music.engine.groups import Bracket, Group
from playthrough.music.engine.jumps import LinkedJump
from playthrough.music.engine.mending import mend_doubled_passes, mend_missing_passes, mend_missing_repeats
from playthrough.music.limits import MAX_REPEAT_COUNT
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Mark, RepeatEnd


@dataclass(frozen=True, eq=False, repr=False)
class Loop:
    """A repeat. Its passes are counted from 0; `numbers` says which ending each one takes."""

    start: Mark
    ends: Sequence[Mark]
    extent: int
    brackets: Sequence[Bracket]  # in order, and without overlap
    numbers: Sequence[int]
    last_passes: Sequence[int]  # those after which no repeat sign leads back
    shortest: int  # the pass to play when the repeat is left out
    after_jump: bool | None

    def bracket_over(self, bar: int) -> Bracket | None:
        index = bisect_right(self.brackets, bar, key=lambda bracket: bracket.bars.start) - 1
        return self.brackets[index] if index >= 0 and bar in self.brackets[index].bars else None

    def passes_through(self, bracket: Bracket) -> list[int]:
        return sorted(index for number in bracket.passes for index in self._passes_numbered.get(number, ()))

    def end_of_round(self, current: int) -> int:
        """The pass after which the repeat signs let play go on."""
        return self.last_passes[bisect_left(self.last_passes, current)]

    def is_last_time(self, current: int, bar: int) -> bool:
        """Whether this pass is the last that the repeat signs lead through the bar."""
        last = self.end_of_round(current)
        if bracket := self.bracket_over(bar):
            return bracket.passes.isdisjoint(self.numbers[current + 1 : last + 1])
        return current == last

    def last_skipped(self, current: int, bracket: int) -> int:
        """The index of the last bracket that this pass steps over in one go, if it steps over this one."""
        taken = self._brackets_numbered.get(self.numbers[current], ())
        index = bisect_right(taken, bracket)
        before_gap = self._before_gaps[bisect_left(self._before_gaps, bracket)]
        return min(taken[index] - 1, before_gap) if index < len(taken) else before_gap

    def played(self, times: int) -> "Loop":
        """This repeat with another number of passes; the last one takes the ending that leads on."""
        if not self.brackets:
            return replace(self, numbers=range(1, times + 1), last_passes=[times - 1], shortest=times - 1)
        last = self.shortest
        if last == 0:
            return self
        shift = times - 1 - last
        numbers = [*islice(cycle(self.numbers[:last]), times - 1), *self.numbers[last:]]
        last_passes = [each + shift for each in self.last_passes]
        return replace(self, numbers=numbers, last_passes=last_passes, shortest=times - 1)

    @cached_property
    def _passes_numbered(self) -> Mapping[int, Sequence[int]]:
        passes = defaultdict(list)
        for index, number in enumerate(self.numbers):
            passes[number].append(index)
        return passes

    @cached_property
    def _brackets_numbered(self) -> Mapping[int, Sequence[int]]:
        brackets = defaultdict(list)
        for index, bracket in enumerate(self.brackets):
            for number in bracket.passes:
                brackets[number].append(index)
        return brackets

    @cached_property
    def _before_gaps(self) -> Sequence[int]:
        """The brackets that no other follows directly."""
        pairs = enumerate(pairwise(self.brackets))
        return [*(index for index, (own, later) in pairs if own.bars.stop < later.bars.start), len(self.brackets) - 1]


def to_loop(group: Group, roadmap: Roadmap, jumps: Sequence[LinkedJump], findings: list[Finding]) -> Loop | None:
    """The group's passes, or None if it repeats nothing."""
    for end in group.ends:
        if _times(end) > MAX_REPEAT_COUNT:
            raise roadmap.error(end.bar, f"the repeat count is above the limit of {MAX_REPEAT_COUNT:,}")
    wishes = [end.sign.after_jump for end in group.ends if isinstance(end.sign, RepeatEnd)]
    after_jump = next((wish for wish in wishes if wish is not None), None)
    if not group.brackets:
        if group.ends:
            last = _times(group.ends[0]) - 1
            return Loop(group.start, group.ends, group.extent, (), range(1, last + 2), [last], last, after_jump)
        message = "this repeat is never closed, so it is played once; add an end repeat, or remove the start"
        findings.append(Finding("repeat-not-closed", group.start.bar, message))
        return None
    mend_doubled_passes(group, findings)
    first = group.brackets[0].bars.start
    if not any(jump.target.at <= first <= jump.mark.bar for jump in jumps):  # else a jump may bring the next pass
        mend_missing_repeats(group, findings)
        if not group.ends:
            return None
    mend_missing_passes(group, findings)
    loop = Loop(group.start, group.ends, group.extent, _flattened(group.brackets), (), (), 0, after_jump)
    return _with_passes(loop, group, jumps)


def with_jump_on_each_pass(jump: LinkedJump, loops: Sequence[Loop]) -> LinkedJump:
    """The jump, taken on each pass of an ending in which it stands for the repeat sign."""
    for loop in loops if jump.sign.times == 1 else ():
        bracket = loop.bracket_over(jump.mark.bar)
        if bracket is None or (jump.stop and jump.stop.bar in bracket.bars):
            continue
        passes = loop.passes_through(bracket)
        repeats = any(end.bar in bracket.bars for end in loop.ends)
        if passes and not repeats and all(loop.end_of_round(each) == each for each in passes):
            return jump._replace(sign=replace(jump.sign, times=len(passes)))
    return jump


def fewest_bars(loops: Sequence[Loop]) -> int:
    """A floor under the length of a route without jumps, so that one far too long is refused without a walk."""
    around: list[tuple[int, int]] = []  # where the bars common to all passes end, and how often they are played
    total = reach = 0
    for loop in loops:
        start = loop.start.at
        stop = min([loop.ends[0].at if loop.ends else 0, *(each.bars.start for each in loop.brackets)])
        around = [each for each in around if start < each[0]]
        if around or start >= reach:  # else it lies under an ending, which may never be played
            outer = around[-1][1] if around else 1
            total += outer * loop.last_passes[0] * max(stop - start, 0)
            around.append((stop, outer * (loop.last_passes[0] + 1)))
        reach = max(reach, loop.extent)
    return total


def _times(end: Mark) -> int:
    times = end.sign.times if isinstance(end.sign, RepeatEnd) else None
    return 2 if times is None else max(times, 1)


def _flattened(brackets: Sequence[Bracket]) -> list[Bracket]:
    """Under overlapping endings, a bar is played only if all of them list the pass."""
    if all(own.bars.stop <= later.bars.start for own, later in pairwise(brackets)):
        return list(brackets)
    flat = []
    for start, stop in pairwise(sorted({edge for each in brackets for edge in (each.bars.start, each.bars.stop)})):
        if over := [each for each in brackets if start in each.bars]:
            passes = frozenset.intersection(*(each.passes for each in over))
            flat.append(Bracket(over[-1].mark, range(start, stop), passes))
    return flat


def _with_passes(loop: Loop, group: Group, jumps: Sequence[LinkedJump]) -> Loop:
    last_passes = _last_passes(loop, group, jumps)
    # Leaving the repeat out must not leave out a jump that stands in an ending.
    jumping = [max(each.passes) - 1 for each in loop.brackets if each.passes and group.jumps_in(each.bars)]
    shortest = min([last_passes[0], *jumping])
    return replace(loop, numbers=range(1, last_passes[-1] + 2), last_passes=last_passes, shortest=shortest)


def _last_passes(loop: Loop, group: Group, jumps: Sequence[LinkedJump]) -> list[int]:
    """The passes, from 0, after which no repeat sign leads back. The last of them is the last of all."""
    highest = group.highest
    ends = [(end, loop.bracket_over(end.bar)) for end in loop.ends]
    met: Counter[Mark] = Counter()
    last_passes = []
    for number in count(1):
        reached = next((end for end, bracket in ends if bracket is None or number in bracket.passes), None)
        if reached:
            met[reached] += 1
            if number < highest or _adds_pass(reached, met[reached], loop, highest):
                continue
        last_passes.append(number - 1)
        if number > highest or (number == highest and (reached or not _jump_adds_pass(group, jumps))):
            break
    return last_passes


def _adds_pass(end: Mark, met: int, loop: Loop, highest: int) -> bool:
    """Whether an end repeat leads back though the endings list no further pass."""
    counts_passes = isinstance(end.sign, RepeatEnd) and end.sign.counts_passes and end.sign.times == highest
    if counts_passes and loop.bracket_over(end.bar):
        return False
    return met < _times(end)


def _jump_adds_pass(group: Group, jumps: Sequence[LinkedJump]) -> bool:
    """Whether the highest ending leads back by a jump, as a first ending does, so that the next pass skips it."""
    last = max(group.brackets, key=lambda each: max(each.passes))
    if not any(jump.mark.bar in last.bars and jump.stop is None for jump in jumps):
        return False
    only_jumps = not group.ends and all(group.jumps_in(each.bars) for each in group.brackets)
    return only_jumps or len(last.passes) > 1
