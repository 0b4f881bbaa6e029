"""Turn a group of repeat signs into its passes, mending faults as a musician would."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import count, cycle, islice, pairwise
from typing import NamedTuple

from playthrough.music.engine.jumps import Aim
from playthrough.music.engine.pairing import Bracket, Group
from playthrough.music.limits import MAX_REPEAT_COUNT
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Mark, RepeatEnd, mark, printed


class Loop(NamedTuple):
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
        return [index for index, number in enumerate(self.numbers) if number in bracket.passes]

    def is_last_time(self, current: int, bar: int) -> bool:
        """Whether this pass is the last that the repeat signs lead through the bar."""
        last = self.last_passes[bisect_right(self.last_passes, current - 1)]
        if bracket := self.bracket_over(bar):
            return bracket.passes.isdisjoint(self.numbers[current + 1 : last + 1])
        return current == last

    def played(self, times: int) -> "Loop":
        """This repeat with another number of passes; the last one takes the ending that leads on."""
        if not self.brackets:
            return self._replace(numbers=range(1, times + 1), last_passes=[times - 1], shortest=times - 1)
        last = self.shortest
        if last == 0:
            return self
        shift = times - 1 - last
        numbers = [*islice(cycle(self.numbers[:last]), times - 1), *self.numbers[last:]]
        return self._replace(
            numbers=numbers, last_passes=[each + shift for each in self.last_passes], shortest=times - 1
        )


def to_loop(group: Group, roadmap: Roadmap, aims: Sequence[Aim], findings: list[Finding]) -> Loop | None:
    """The group's passes, or None if it repeats nothing."""
    for end in group.ends:
        if _times(end) > MAX_REPEAT_COUNT:
            raise roadmap.error(end.bar, f"the repeat count is above the limit of {MAX_REPEAT_COUNT:,}")
    wishes = [end.sign.after_jump for end in group.ends if isinstance(end.sign, RepeatEnd)]
    after_jump = next((wish for wish in wishes if wish is not None), None)
    if not group.brackets:
        if group.ends:
            return Loop(group.start, group.ends, group.extent, (), (), (), 0, after_jump).played(_times(group.ends[0]))
        message = "this repeat is never closed, so it is played once; add an end repeat, or remove the start"
        findings.append(Finding("repeat-not-closed", group.start.bar, message))
        return None
    _mend_doubled_passes(group, findings)
    first = group.brackets[0].bars.start
    if not any(aim.target.at <= first <= aim.mark.bar for aim in aims):  # else a jump may bring the next pass
        _mend_missing_repeats(group, findings)
        if not group.ends:
            return None
    _mend_missing_passes(group, findings)
    loop = Loop(group.start, group.ends, group.extent, _flattened(group.brackets), (), (), 0, after_jump)
    return _with_passes(loop, group)


def fewest_bars(loops: Sequence[Loop]) -> int:
    """A floor under the length of a route without jumps, so that one far too long is refused without a walk."""
    around: list[tuple[int, int]] = []  # where the bars common to all passes end, and how often they are played
    total = reach = 0
    for loop in loops:
        start, stop = loop.start.at, min([loop.ends[0].at if loop.ends else 0, *(b.bars.start for b in loop.brackets)])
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


def _mend_doubled_passes(group: Group, findings: list[Finding]) -> None:
    gone: set[int] = set()  # passes that an earlier ending has sent back
    for index, bracket in enumerate(group.brackets):
        if doubled := bracket.passes & gone:
            passes = bracket.passes - gone or frozenset([max(gone) + 1])
            group.brackets[index] = bracket._replace(passes=passes)
            reading = f"this one is read as ending {', '.join(map(str, sorted(passes)))}"
            message = f"pass {min(doubled)} has two endings; {reading}, so renumber it"
            findings.append(Finding("doubled-pass", bracket.mark.bar, message))
        overlapped = any(other.bars.start < bracket.bars.stop for other in group.brackets[index + 1 :])
        if group.repeats_in(bracket) and not overlapped:
            gone |= group.brackets[index].passes


def _mend_missing_repeats(group: Group, findings: list[Finding]) -> None:
    last_open_end = max((end.bar for end in group.ends if not group.covers(end.bar)), default=-1)
    for bracket in group.stranded():
        if bracket.bars.stop > last_open_end:
            group.ends.append(mark(RepeatEnd(), bracket.bars[-1], "implied"))
            message = f"{printed(bracket.mark.sign)} has no repeat sign; it is played as if it had, so add one"
            findings.append(Finding("ending-without-repeat", bracket.bars[-1], message))
    group.ends.sort(key=lambda end: end.at)
    if not group.ends:
        lone = group.brackets[0].mark
        message = f"{printed(lone.sign)} belongs to no repeat, and is played once; add a repeat sign, or remove it"
        findings.append(Finding("ending-without-repeat", lone.bar, message))


def _mend_missing_passes(group: Group, findings: list[Finding]) -> None:
    listed = sorted({number for bracket in group.brackets for number in bracket.passes})
    missing = next((number for number, found in enumerate(listed, 1) if number != found), None)
    open_ends = [end for end in group.ends if not group.covers(end.bar)]
    if missing is None or not group.ends or any(end.bar >= group.brackets[0].bars.start for end in open_ends):
        return
    after = next(bracket for bracket in group.brackets if max(bracket.passes) > missing)
    findings.append(Finding("missing-pass", after.mark.bar, f"no ending is numbered {missing}; add it, or renumber"))
    if not open_ends:
        rank = {number: index for index, number in enumerate(listed, 1)}
        group.brackets = [each._replace(passes=frozenset(rank[n] for n in each.passes)) for each in group.brackets]


def _flattened(brackets: Sequence[Bracket]) -> list[Bracket]:
    """Under overlapping endings, a bar is played only if all of them list the pass."""
    flat = []
    for start, stop in pairwise(sorted({edge for each in brackets for edge in (each.bars.start, each.bars.stop)})):
        if over := [each for each in brackets if start in each.bars]:
            flat.append(
                Bracket(over[-1].mark, range(start, stop), over[0].passes.intersection(*(e.passes for e in over)))
            )
    return flat


def _with_passes(loop: Loop, group: Group) -> Loop:
    highest = group.highest
    ends = [(end, loop.bracket_over(end.bar)) for end in loop.ends]
    met: Counter[Mark] = Counter()
    last_passes = []
    for number in count(1):
        reached = next((end for end, bracket in ends if bracket is None or number in bracket.passes), None)
        if reached:
            met[reached] += 1
        if not reached or (number >= highest and met[reached] >= _times(reached)):
            last_passes.append(number - 1)
            if number >= highest:
                break
    # Leaving the repeat out must not leave out a jump that stands in an ending.
    jumping = [max(each.passes) - 1 for each in loop.brackets if each.passes and group.jumps_in(each.bars)]
    return loop._replace(
        numbers=range(1, number + 1), last_passes=last_passes, shortest=min([last_passes[0], *jumping])
    )
