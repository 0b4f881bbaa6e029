"""Mend the endings of a repeat as a musician would. Faults go to `findings`."""

from bisect import insort

from playthrough.music.engine.groups import Group
from playthrough.music.problems import Finding
from playthrough.music.signs import RepeatEnd, mark, printed

_LEAST_LONE_ENDING = 3  # a lone second ending has more likely lost its first


def mend_doubled_passes(group: Group, findings: list[Finding]) -> None:
    gone: set[int] = set()  # passes that an earlier ending has sent back
    for index, bracket in enumerate(group.brackets):
        if doubled := bracket.passes & gone:
            passes = bracket.passes - gone or frozenset([max(gone) + 1])
            group.brackets[index] = bracket._replace(passes=passes)
            reading = f"this one is read as ending {', '.join(map(str, sorted(passes)))}"
            message = f"pass {min(doubled)} has two endings; {reading}, so renumber it"
            findings.append(Finding("doubled-pass", bracket.mark.bar, message))
        overlapped = any(other.bars.start < bracket.bars.stop for other in group.brackets[index + 1 : index + 2])
        if group.repeats_in(bracket) and not overlapped:
            gone |= group.brackets[index].passes


def mend_missing_repeats(group: Group, findings: list[Finding]) -> None:
    for bracket in group.stranded():
        if not any(end.bar >= bracket.bars.stop and not group.covers(end.bar) for end in group.ends):
            insort(group.ends, mark(RepeatEnd(), bracket.bars[-1], "implied"), key=lambda end: end.at)
            message = f"{printed(bracket.mark.sign)} has no repeat sign; it is played as if it had, so add one"
            findings.append(Finding("ending-without-repeat", bracket.bars[-1], message))
    if not group.ends:
        lone = group.brackets[0].mark
        message = f"{printed(lone.sign)} belongs to no repeat, and is played once; add a repeat sign, or remove it"
        findings.append(Finding("ending-without-repeat", lone.bar, message))


def mend_missing_passes(group: Group, findings: list[Finding]) -> None:
    listed = sorted({number for bracket in group.brackets for number in bracket.passes})
    missing = _first_gap(listed)
    if missing is None or not group.ends or _marks_only_the_last_pass(group):
        return
    open_ends = [end for end in group.ends if not group.covers(end.bar)]
    if open_ends and open_ends[-1].bar >= group.brackets[0].bars.start:
        return  # the passes that no ending lists reach this end repeat
    after = next(bracket for bracket in group.brackets if max(bracket.passes) > missing)
    findings.append(Finding("missing-pass", after.mark.bar, f"no ending is numbered {missing}; add it, or renumber"))
    if not open_ends:
        _close_gaps(group, listed)


def _first_gap(numbers: list[int]) -> int | None:
    return next((number for number, found in enumerate(numbers, 1) if number != found), None)


def _close_gaps(group: Group, listed: list[int]) -> None:
    """Number the passes that the endings list from 1 on."""
    rank = {number: index for index, number in enumerate(listed, 1)}
    group.brackets = [each._replace(passes=frozenset(rank[n] for n in each.passes)) for each in group.brackets]


def _marks_only_the_last_pass(group: Group) -> bool:
    """Whether one bracket follows a repeat that is played as often as its number says."""
    end = group.ends[0].sign
    if len(group.brackets) > 1 or not isinstance(end, RepeatEnd) or group.covers(group.ends[0].bar):
        return False
    return group.brackets[0].passes == {end.times} and group.highest >= _LEAST_LONE_ENDING
