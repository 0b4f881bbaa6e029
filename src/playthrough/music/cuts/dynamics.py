"""The dynamic level at a cut."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial

from playthrough.music.cuts.cut import Cut, cuts
from playthrough.music.cuts.markings import (
    InForce,
    Marking,
    Markings,
    Moment,
    Ref,
    Reminder,
    Reminders,
    decide_at_cuts,
)
from playthrough.music.cuts.state import StateLog
from playthrough.music.order import PlayOrder
from playthrough.music.words.expression import is_bare_level, is_swell, level_of

_LEVEL = "level"


def levels_at_cuts(order: PlayOrder, markings: Markings[Ref]) -> dict[int, Reminders[Ref]]:
    """By visit, the level that one part needs again: where it differs, or a hairpin has left it.

    With no level marked before the bar entered, none is made up. Staves that are marked together each get their own.
    """
    if not markings.bars:
        return {}
    markings.follow(order)
    route_cuts = cuts(order)
    moments = list(markings.moments(route_cuts, _counts, markings.bars_near(route_cuts, _level)))
    answers = decide_at_cuts(route_cuts, partial(_decide, _logged(order, moments))) if moments else {}
    if order.presentation.for_stand:
        answers = dict(_unchanged_levels(order, markings, answers)) | answers
    return answers


def _logged(order: PlayOrder, moments: Sequence[Moment[Ref]]) -> StateLog[str, InForce[Ref]]:
    log: StateLog[str, InForce[Ref]] = StateLog(order, ends_with_ending=True)
    for bar, opening, passes, together in moments:
        if levels := list({each.staff: each for each in together if _level(each)}.values()):
            log.record(bar, _LEVEL, InForce(frozenset(map(_level, levels)), levels), opening=opening, passes=passes)
        if any(map(_drifts, together)):
            log.drift(bar, _LEVEL, passes)
    return log


def _decide(log: StateLog[str, InForce[Ref]], cut: Cut) -> Reminders[Ref]:
    needed, redundant = log.at_cut(cut)
    return Reminders(
        [_reminder(each) for level in needed.values() for each in level.markings],
        [each for level in redundant.values() for each in level.markings if _is_bare(each)],
    )


def _unchanged_levels(
    order: PlayOrder, markings: Markings[Ref], answers: Mapping[int, Reminders[Ref]]
) -> Iterator[tuple[int, Reminders[Ref]]]:
    """The first level after a return, where it holds already but does not open the bar, as after an upbeat."""
    by_bar: defaultdict[int, list[Sequence[Marking[Ref]]]] = defaultdict(list)
    for moment in markings.moments([], _counts):
        by_bar[moment.bar].append(moment.markings)
    held: set[Hashable] = set()  # empty where it is in doubt
    follows_cut = False
    for visit, bar in enumerate(order.bars):
        follows_cut = follows_cut or visit in order.entries
        if visit in answers and answers[visit].needed:
            held = {_level(each.model) for each in answers[visit].needed}
        for together in by_bar.get(bar, ()):
            marks = list(filter(_level, together))
            levels = set(map(_level, marks))
            if follows_cut and order.hearings[visit] > 1 and levels and levels == held:
                yield visit, Reminders((), list(filter(_is_bare, marks)))
            held = levels if _leave_no_doubt(together) else set()
            follows_cut = False


def _leave_no_doubt(together: Sequence[Marking[Ref]]) -> bool:
    return not any(_drifts(each) or each.passes for each in together)


def _level(marking: Marking[Ref]) -> Hashable:
    """The printed level, or where nothing is printed, the one for playback."""
    if marking.form != "sign" and not (marking.reworded and is_bare_level(marking.text)):
        return None
    return level_of(marking.text) if marking.text else marking.value


def _drifts(marking: Marking[Ref]) -> bool:
    return marking.form == "line" or is_swell(marking.text)


def _counts(marking: Marking[Ref]) -> bool:
    return bool(_level(marking)) or _drifts(marking)


def _is_bare(marking: Marking[Ref]) -> bool:
    """Whether it says its level and nothing else, unlike "fp" or "p dolce"."""
    return marking.text == (level_of(marking.text) or "")


def _reminder(marking: Marking[Ref]) -> Reminder[Ref]:
    """The velocity of an fp is that of its accent, so only a bare level keeps its own."""
    return Reminder(marking, level_of(marking.text) or "", marking.value if _is_bare(marking) else None)
