"""Gather the empty bars of a part into multi-bar rests."""

from collections.abc import Collection, Iterator, Sequence

from playthrough.music.formats.mei.syntax import name_of, number
from playthrough.music.formats.xml import Element, remove

_OPENING_MARKS = ("tempo", "reh")


def gather_rests(mei: Element) -> None:
    """A run of empty bars ends at any barline, mark or change that the player must see."""
    measures = list(mei.iter("{*}measure"))
    for run in _runs(measures, _under_lines(measures)):
        if len(run) < 2:
            continue
        for rest in run[0].iter("{*}mRest"):
            rest.tag = str(rest.tag).replace("mRest", "multiRest")
            rest.set("num", str(len(run)))
        run[0].set("right", run[-1].get("right", "single"))
        for measure in run[1:]:
            remove(measure)


def _under_lines(measures: Sequence[Element]) -> set[Element]:
    """The bars that a hairpin or other line reaches by counting barlines."""
    reached: set[Element] = set()
    for index, measure in enumerate(measures):
        for mark in measure.iterfind("*[@tstamp2]"):
            barlines = int(number(mark.get("tstamp2", "").rpartition("m")[0]) or 0)
            reached.update(measures[index + 1 : index + 1 + barlines])
    return reached


def _runs(measures: Sequence[Element], in_use: Collection[Element]) -> Iterator[list[Element]]:
    run: list[Element] = []
    for measure in measures:
        if measure in in_use or not _is_empty(measure):
            continue
        if run and not _runs_on(run[-1], measure):
            yield run
            run = []
        run.append(measure)
    yield run


def _runs_on(before: Element, measure: Element) -> bool:
    is_plain = before.get("right", "single") == "single" and not measure.get("left")
    return before.getnext() is measure and is_plain and not _marks(measure)


def _marks(measure: Element) -> list[Element]:
    return [each for each in measure.iterchildren("{*}*") if name_of(each) not in ("staff", "mNum")]


def _is_empty(measure: Element) -> bool:
    """Whether it is a full bar of rest, with no mark but those that may open a multi-bar rest."""
    events = [each for layer in measure.iter("{*}layer") for each in layer.iterchildren("{*}*")]
    if not events or measure.get("metcon") == "false":
        return False
    if any(name_of(each) != "mRest" or each.get("fermata") for each in events):
        return False
    return all(name_of(each) in _OPENING_MARKS and (number(each.get("tstamp")) or 1) <= 1 for each in _marks(measure))
