"""The problems of a roadmap that show only once its route is known."""

from collections.abc import Iterator
from itertools import groupby

from playthrough.music.cuts.numbering import movement_ends
from playthrough.music.engine.chart import Chart
from playthrough.music.order import PlayOrder
from playthrough.music.problems import ERRORS, Finding
from playthrough.music.signs import Coda, Fine, Mark, MovementEnd, RepeatEnd, Segno, ToCoda, printed

_DOUBTS_ABOUT_SIGNS = ("unclear-words", "jump-moved", "parts-disagree")


def findings(chart: Chart, order: PlayOrder, *, as_written: bool) -> list[Finding]:
    """Every problem: music that is never played first, then by bar. What the user's options leave out is none."""
    found = list(chart.findings)
    if chart.plan and not chart.plan.takes_repeats:  # the signs decide nothing, so doubts about them do not matter
        found = [each for each in found if each.code not in _DOUBTS_ABOUT_SIGNS]
    if not any(each.code in ERRORS for each in found):
        if as_written:
            found += _never_played(order)
        if not chart.plan:
            found += [*_unused_signs(chart, order), *_programs_differ(chart)]
    return sorted(found, key=lambda each: (each.code != "never-played", each.bar))


def _never_played(order: PlayOrder) -> Iterator[Finding]:
    roadmap = order.roadmap
    if len(order.totals) == len(roadmap):
        return
    runs = [list(run) for played, run in groupby(range(len(roadmap)), order.totals.__contains__) if not played]
    lost = len({roadmap.positions[bar] for run in runs for bar in run})
    share = f"{lost:,} of {roadmap.positions[-1]:,} written bars {'is' if lost == 1 else 'are'} never played"
    codas = roadmap.boundaries_with(Coda)
    for bars in runs:
        which = f"{'bar' if len(bars) == 1 else 'bars'} {roadmap.ranges(bars)}"
        advice = "no jump leads to this coda; write al Coda" if bars[0] in codas else "mend the signs before it"
        message = f"{share} ({'among them ' if runs[1:] else ''}{which}): {advice}, or remove what is not needed"
        yield Finding("never-played", bars[0], message)


def _unused_signs(chart: Chart, order: PlayOrder) -> Iterator[Finding]:
    signs = [each for each in chart.roadmap.marks if isinstance(each.sign, Segno | Coda | ToCoda | Fine)]
    unused = [each for each in signs if each not in chart.node_of]
    if not unused:
        return
    implied, closing = _implied_boundaries(chart), _closing_bars(order)
    jump_bars = {jump.mark.bar for jump in chart.jumps}
    for each in unused:
        if not _is_harmless(each, implied, jump_bars, closing):
            message = f"no jump uses this {printed(each.sign)}, so it is passed; add the D.C. or D.S., or remove it"
            yield Finding("unused-sign", each.bar, message)


def _implied_boundaries(chart: Chart) -> set[int]:
    """Where a jump lands or stops although no sign says so."""
    used = [each for jump in chart.jumps for each in (jump.target, jump.stop, jump.resume) if each]
    return {each.at for each in used if each.source == "implied"}


def _is_harmless(unused: Mark, implied: set[int], jump_bars: set[int], closing: set[int]) -> bool:
    match unused.sign:
        case Fine():
            return unused.bar in closing or (unused.source == "words" and unused.bar in jump_bars)
        case Coda(late=late):  # the word alone may be a heading
            return unused.source == "words" or unused.at + late in implied
        case Segno():
            return unused.bar in jump_bars or unused.at in implied
    return False


def _closing_bars(order: PlayOrder) -> set[int]:
    """The bars in which a Fine only says that a movement is over: its last, as written or played, or just before."""
    roadmap = order.roadmap
    written = [len(roadmap) - 1, *roadmap.bars_with(MovementEnd)]
    lasts = {*written, *(order.bars[visit] for visit in movement_ends(order) if order.bars)}
    others = [each for each in roadmap.marks if not isinstance(each.sign, Fine)]
    signed = {*roadmap.double_bars, *(each.at - 1 for each in others)}
    return lasts | {last - 1 for last in lasts if last - 1 not in signed}


def _programs_differ(chart: Chart) -> Iterator[Finding]:
    for loop in chart.loops:
        for end in loop.ends:
            bracket = loop.bracket_over(end.bar)
            if not (bracket and bracket.passes and isinstance(end.sign, RepeatEnd)):
                continue
            returns = sum(each != loop.end_of_round(each) for each in loop.passes_through(bracket))
            if end.sign.times is not None and end.sign.times <= returns:
                message = (
                    f"the endings send the player back {returns} times from here, but the repeat count is "
                    f"{end.sign.times}, and some programs stop early; set it to {returns + 1}"
                )
                yield Finding("programs-differ", end.bar, message)
            elif end.source == "words" and (end.sign.times or 0) > len(loop.numbers):
                message = f"the words ask for {end.sign.times} times, but the endings for {len(loop.numbers)}"
                yield Finding("unclear-words", end.bar, f"{message}, and are followed; number them for every pass")
