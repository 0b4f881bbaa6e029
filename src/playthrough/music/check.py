"""The problems of a roadmap that show only once its route is known."""

from collections.abc import Iterator
from itertools import groupby

from playthrough.music.engine.chart import Chart
from playthrough.music.order import PlayOrder
from playthrough.music.problems import ERRORS, Finding
from playthrough.music.signs import Coda, Fine, Mark, MovementEnd, RepeatEnd, Segno, ToCoda, printed


def findings(chart: Chart, order: PlayOrder, *, as_written: bool) -> list[Finding]:
    """Every problem, by bar. Bars that the user's own options leave out are none."""
    found = list(chart.findings)
    if chart.plan and not chart.plan.takes_repeats:  # the signs decide nothing, so doubts about them do not matter
        found = [each for each in found if each.code not in ("unclear-words", "jump-moved", "parts-disagree")]
    if not any(each.code in ERRORS for each in found):
        if as_written:
            found += _never_played(order)
        if not chart.plan:
            found += [*_unused_signs(chart), *_programs_differ(chart)]
    return sorted(found, key=lambda each: each.bar)


def _never_played(order: PlayOrder) -> Iterator[Finding]:
    roadmap = order.roadmap
    if len(order.totals) == len(roadmap):
        return
    codas = {each.at for each in roadmap.marks if isinstance(each.sign, Coda)}
    for played, run in groupby(range(len(roadmap)), order.totals.__contains__):
        if not played:
            bars = list(run)
            what = f"bar {roadmap.ranges(bars)} is" if len(bars) == 1 else f"bars {roadmap.ranges(bars)} are"
            advice = "no jump leads to this coda; write al Coda" if bars[0] in codas else "mend the signs before it"
            yield Finding("never-played", bars[0], f"{what} never played: {advice}, or remove what is not needed")


def _unused_signs(chart: Chart) -> Iterator[Finding]:
    used = [each for aim in chart.aims for each in (aim.target, aim.stop, aim.resume) if each]
    implied = {each.at for each in used if each.source == "implied"}
    marks = chart.roadmap.marks
    closings = {len(chart.roadmap), *(each.at for each in marks if isinstance(each.sign, MovementEnd))}
    worded = {aim.mark.bar for aim in chart.aims}

    def is_needed(each: Mark) -> bool:
        match each.sign:
            case Fine():
                return each.at not in closings and not (each.source == "words" and each.bar in worded)
            case Coda(late=late):  # the word alone may be a heading
                return each.source != "words" and each.at + late not in implied
            case Segno():
                return each.bar not in worded and each.at not in implied
        return isinstance(each.sign, ToCoda)

    for each in filter(is_needed, marks):
        if each not in chart.node_of:
            message = f"no jump uses this {printed(each.sign)}, so it is passed; add the D.C. or D.S., or remove it"
            yield Finding("unused-sign", each.bar, message)


def _programs_differ(chart: Chart) -> Iterator[Finding]:
    for loop in chart.loops:
        for end in loop.ends:
            bracket = loop.bracket_over(end.bar)
            if not (bracket and bracket.passes and isinstance(end.sign, RepeatEnd)):
                continue
            returns = sum(index not in loop.last_passes for index in loop.passes_through(bracket))
            if end.sign.times is not None and end.sign.times <= returns:
                message = (
                    f"the endings send the player back {returns} times from here, but the repeat count is "
                    f"{end.sign.times}, and some programs stop early; set it to {returns + 1}"
                )
                yield Finding("programs-differ", end.bar, message)
            elif end.source == "words" and (end.sign.times or 0) > len(loop.numbers):
                message = f"the words ask for {end.sign.times} times, but the endings for {len(loop.numbers)}"
                yield Finding("unclear-words", end.bar, f"{message}, and are followed; number them for every pass")
