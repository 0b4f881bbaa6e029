"""Pair start repeats, end repeats and endings into groups, as brackets pair."""

from bisect import bisect_left
from collections.abc import Sequence

from playthrough.music.engine.groups import Bracket, Group
from playthrough.music.engine.jumps import LinkedJump
from playthrough.music.limits import MAX_ENDING_NUMBER, MAX_NESTING
from playthrough.music.problems import Finding
from playthrough.music.roadmap import Roadmap
from playthrough.music.signs import Coda, Ending, Mark, MovementEnd, RepeatEnd, RepeatStart, mark


class Pairing:
    """Reads the repeat signs from first to last, and groups them.

    `landings` are where play goes on after stops that need no jump. Faults go to `findings`.
    """

    def __init__(
        self, roadmap: Roadmap, jumps: Sequence[LinkedJump], findings: list[Finding], landings: Sequence[Mark] = ()
    ) -> None:
        self.roadmap, self.findings = roadmap, findings
        self.jump_bars = [jump.mark.bar for jump in jumps]
        self.signs = [m for m in roadmap.marks if isinstance(m.sign, RepeatStart | RepeatEnd | Ending | MovementEnd)]
        self.unopened = {m.at: m for m in self.signs if isinstance(m.sign, RepeatStart)}
        self.fences = _fences(jumps, landings)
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
                    self._ending(here, ending, self._reach_over_bridge(index, ending, self._ending_stop(index, ending)))
                case _:
                    self.open, self.closed, self.floor, self.follows_repeat = [], None, here.at, False
        return self.found

    def _close(self) -> None:
        group = self.open.pop()
        # A repeat that starts in a last ending outlasts the repeat of that ending, though it is closed first.
        if self.closed is None or self.closed.extent <= group.extent:
            self.closed = group
        self.floor, self.follows_repeat = max(self.floor, self.closed.extent), True

    def _retire(self, here: Mark) -> None:
        """Close the groups whose endings lie behind."""
        while self.open and (top := self.open[-1]).brackets and here.bar >= top.extent:
            if not (_begins_anew(here, top) or top.is_complete()):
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
        group.add(bracket)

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
            group.lengthen_last(here.at)
            self._report_short(last.mark, here.at, "jump" if by_jump else "repeat sign")

    def _report_short(self, ending: Mark, stop: int, sign: str) -> None:
        reading = f"it is read as far as bar {self.roadmap.name(stop - 1)}, so lengthen the bracket"
        message = f"the ending stops short of its {sign}; {reading}"
        self.findings.append(Finding("ending-too-short", ending.bar, message))

    def _reach_over_bridge(self, index: int, ending: Ending, stop: int) -> int:
        """Where a middle ending closes. A chart brackets only the first bar of a bridge that leads back."""
        here = self.signs[index]
        group = self.closed or (self.open[-1] if self.open else None)
        if not (group and group.brackets and group.extent == here.at and group.leads_back(group.brackets[-1])):
            return stop
        end = self._unmatched_end(index)
        if end is None or self.signs[end].at <= stop or group.jumps_in(range(here.at, stop)):
            return stop
        at = self.signs[end].at
        following = self.signs[end + 1] if end + 1 < len(self.signs) else None
        if not following or following.at != at or not isinstance(following.sign, Ending):
            return stop
        if min(following.sign.passes, default=0) != max(ending.passes, default=0) + 1:
            return stop
        self._report_short(here, at, "repeat sign")
        return at

    def _unmatched_end(self, index: int) -> int | None:
        """The index of the next end repeat that closes no later start, unless an ending or a movement comes first."""
        depth = 0
        for later in range(index + 1, len(self.signs)):
            match self.signs[later].sign:
                case RepeatStart():
                    depth += 1
                case RepeatEnd() if depth:
                    depth -= 1
                case RepeatEnd():
                    return later
                case _:
                    break
        return None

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


def _fences(jumps: Sequence[LinkedJump], landings: Sequence[Mark]) -> list[int]:
    """The boundaries that play never runs across, and so no implied repeat does: a coda, or a jump with a stop."""
    resumes = [*landings, *(jump.resume for jump in jumps if jump.resume)]
    codas = [each.at for each in resumes if isinstance(each.sign, Coda)]
    dead_ends = [jump.mark.at for jump in jumps if jump.stop and jump.stop.at <= jump.mark.at]
    return sorted({0, *codas, *dead_ends})


def _begins_anew(here: Mark, group: Group) -> bool:
    """Whether a sign after the group's endings belongs to another repeat."""
    if isinstance(here.sign, Ending):
        return 1 in here.sign.passes and here.at > group.extent and bool(group.ends)
    return isinstance(here.sign, RepeatStart)
