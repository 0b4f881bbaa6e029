"""Pair start repeats, end repeats and endings into groups, as brackets pair."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from playthrough.music.engine.jumps import Aim
from playthrough.music.limits import MAX_ENDING_NUMBER, MAX_NESTING
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Ending, Mark, MovementEnd, RepeatEnd, RepeatStart, mark


class Bracket(NamedTuple):
    mark: Mark
    bars: range
    passes: frozenset[int]


class Group:
    """One repeat while it is being read."""

    def __init__(self, start: Mark, jump_bars: Sequence[int]) -> None:
        self.start = start
        self.ends: list[Mark] = []
        self.brackets: list[Bracket] = []
        self._jump_bars = jump_bars

    @property
    def extent(self) -> int:
        return max([each.at for each in self.ends[-1:]] + [each.bars.stop for each in self.brackets], default=0)

    @property
    def highest(self) -> int:
        return max((max(each.passes) for each in self.brackets), default=0)

    def covers(self, bar: int) -> bool:
        return any(bar in each.bars for each in self.brackets)

    def repeats_in(self, bracket: Bracket) -> bool:
        return any(end.bar in bracket.bars for end in self.ends)

    def jumps_in(self, bars: range) -> bool:
        return bisect_left(self._jump_bars, bars.start) < bisect_left(self._jump_bars, bars.stop)

    def leads_back(self, bracket: Bracket) -> bool:
        return self.repeats_in(bracket) or self.jumps_in(bracket.bars)

    def stranded(self) -> list[Bracket]:
        """Endings after which another pass is due, though nothing in them leads back."""
        highest = self.highest
        return [each for each in self.brackets if max(each.passes) < highest and not self.leads_back(each)]

    def is_complete(self) -> bool:
        return any(map(self.leads_back, self.brackets)) and not self.stranded()


class Pairing:
    def __init__(self, roadmap: Roadmap, aims: Sequence[Aim], findings: list[Finding]) -> None:
        self.roadmap, self.findings = roadmap, findings
        self.jump_bars = [aim.mark.bar for aim in aims]
        self.signs = [m for m in roadmap.marks if isinstance(m.sign, RepeatStart | RepeatEnd | Ending | MovementEnd)]
        self.unopened = {m.at: m for m in self.signs if isinstance(m.sign, RepeatStart)}
        # Play never runs into a coda or past a jump that has a stop, so an implied repeat does not reach across.
        codas = [aim.resume.at for aim in aims if aim.resume and isinstance(aim.resume.sign, Coda)]
        self.fences = sorted({0, *codas, *(aim.mark.at for aim in aims if aim.stop and aim.stop.at <= aim.mark.at)})
        self.open: list[Group] = []
        self.found: list[Group] = []
        self.closed: Group | None = None  # the latest, while a further ending could still join it
        self.floor = 0  # where an implied repeat would start
        self.follows_repeat = False

    def groups(self) -> list[Group]:
        for index, here in enumerate(self.signs):
            self._retire(here)
            match here.sign:
                case RepeatStart():
                    self._start(here.at)
                case RepeatEnd():
                    self._end(here)
                case Ending() as ending:
                    self._ending(here, ending, self._ending_stop(index, ending))
                case _:
                    self.open, self.closed, self.floor, self.follows_repeat = [], None, here.at, False
        return self.found

    def _close(self) -> None:
        self.closed = self.open.pop()
        self.floor, self.follows_repeat = max(self.floor, self.closed.extent), True

    def _retire(self, here: Mark) -> None:
        """Close the groups whose endings lie behind."""
        while self.open and (top := self.open[-1]).brackets and here.bar >= top.extent:
            begins_anew = isinstance(here.sign, RepeatStart) or (
                isinstance(here.sign, Ending) and 1 in here.sign.passes and here.at > top.extent and bool(top.ends)
            )
            if not (begins_anew or top.is_complete()):
                break
            self._close()

    def _push(self, start: Mark) -> None:
        if sum(not group.ends and not group.brackets for group in self.open) >= MAX_NESTING:
            raise self.roadmap.error(start.bar, f"repeats nest deeper than the limit of {MAX_NESTING}")
        self.open.append(Group(start, self.jump_bars))
        self.found.append(self.open[-1])
        self.closed = None

    def _start(self, at: int) -> None:
        if start := self.unopened.pop(at, None):
            self._push(start)

    def _imply_start(self, here: Mark) -> None:
        fence = self.fences[bisect_left(self.fences, here.bar + 1) - 1]
        bar = min(max(self.floor, fence), here.bar)
        follows_repeat = self.follows_repeat and self.floor >= fence
        if follows_repeat and bar == here.bar and isinstance(here.sign, Ending):
            message = "this ending follows a repeat that is already closed, so it leads back only to itself"
            self.findings.append(Finding("repeat-without-start", bar, f"{message}; remove the end repeat before it"))
        elif follows_repeat and not self.roadmap.starts_optional:
            back = f"bar {self.roadmap.name(bar)}"
            message = f"this repeat has no start: it goes back to {back}, but some programs go further; add one there"
            self.findings.append(Finding("repeat-without-start", here.bar, message))
        self._push(mark(RepeatStart(), bar, "implied"))

    def _end(self, here: Mark) -> None:
        if not self.open:
            self._imply_start(here)
        self.open[-1].ends.append(here)
        if not self.open[-1].covers(here.bar):
            self._close()

    def _ending(self, here: Mark, ending: Ending, stop: int) -> None:
        if self.closed and self._continues(self.closed, here, ending):
            self._lengthen_last_ending(self.closed, here)
            self.open.append(self.closed)
        elif not (self.open and self.open[-1].brackets and self.open[-1].extent == here.at):
            self._start(here.at)
        if not self.open:
            self._imply_start(here)
        self.closed, group = None, self.open[-1]
        bracket = Bracket(here, range(here.at, stop), frozenset(ending.passes or [group.highest + 1]))
        if max(max(bracket.passes), len(group.brackets) + 1) > MAX_ENDING_NUMBER:
            raise self.roadmap.error(here.bar, f"more endings than the limit of {MAX_ENDING_NUMBER}")
        if not any(bracket[1:] == other[1:] for other in group.brackets):
            group.brackets.append(bracket)

    def _continues(self, group: Group, here: Mark, ending: Ending) -> bool:
        if self.open and self.open[-1].brackets and self.open[-1].extent == here.at:
            return False  # `group` lay inside an ending of the open one
        if group.brackets and group.extent == here.at and group.leads_back(group.brackets[-1]):
            return True
        return bool(ending.passes) and 1 not in ending.passes and max(ending.passes) > group.highest

    def _lengthen_last_ending(self, group: Group, here: Mark) -> None:
        """A bracket reaches to the sign that leads back from it, if that stands just before the next ending."""
        if not group.brackets or (last := group.brackets[-1]).bars.stop >= here.at:
            return
        by_jump = not group.leads_back(last) and group.jumps_in(range(here.at - 1, here.at))
        if group.extent == here.at or by_jump:
            group.brackets[-1] = last._replace(bars=range(last.bars.start, here.at))
            reading = f"it is read as far as bar {self.roadmap.name(here.at - 1)}, so lengthen the bracket"
            message = f"the ending stops short of its {'jump' if by_jump else 'repeat sign'}; {reading}"
            self.findings.append(Finding("ending-too-short", last.mark.bar, message))

    def _ending_stop(self, index: int, ending: Ending) -> int:
        """The boundary at which an ending closes."""
        at = self.signs[index].at
        if ending.length is not None:
            return min(at + max(ending.length, 1), len(self.roadmap))
        following = next((self.signs[i] for i in range(index, len(self.signs)) if self.signs[i].at > at), None)
        if following is None:
            return at + 1
        next_ending = isinstance(following.sign, Ending) and 1 not in following.sign.passes
        return following.at if next_ending or isinstance(following.sign, RepeatEnd) else at + 1
