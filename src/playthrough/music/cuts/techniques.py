"""Playing techniques at a cut: pizz. and arco, mutes, and the like."""

from playthrough.music.cuts.cut import Cut, cuts
from playthrough.music.cuts.markings import (
    InForce,
    Marking,
    Markings,
    Ref,
    Reminder,
    Reminders,
    decide_at_cuts,
    movement_starts,
)
from playthrough.music.cuts.state import StateLog
from playthrough.music.order import PlayOrder
from playthrough.music.words.expression import USUAL_TECHNIQUES, techniques_in


def techniques_at_cuts(order: PlayOrder, markings: Markings[Ref]) -> dict[int, Reminders[Ref]]:
    """By visit, the techniques that one part needs again or taken back. Each movement begins with the usual ones."""
    route_cuts = cuts(order) if markings.bars else []
    moments = list(markings.along(order).moments(route_cuts, lambda marking: techniques_in(marking.text)))
    if not moments:
        return {}
    usual: dict[str, InForce[Ref]] = {aspect: InForce(state) for aspect, state in USUAL_TECHNIQUES.items()}
    log: StateLog[str, InForce[Ref]] = StateLog(order, ends_with_ending=True)
    movements = sorted(movement_starts(order), reverse=True)

    def begin_movements(bar: int) -> None:
        while movements and movements[-1] <= bar:
            start = movements.pop()
            for aspect, state in usual.items():
                log.imply(start, aspect, state)

    for bar, opening, passes, together in moments:
        begin_movements(bar)
        for marking in together:
            for aspect, state, _ in techniques_in(marking.text):
                log.record(bar, aspect, InForce(state, [marking]), opening=opening, passes=passes)
    begin_movements(len(order.roadmap))

    def decide(cut: Cut) -> Reminders[Ref]:
        needed, redundant = log.at_cut(cut, usual)
        held = log.held(cut)
        reminders: dict[str, Reminder[Ref]] = {}
        for aspect, wanted in needed.items():
            if wanted.markings and wanted != held.get(aspect, usual[aspect]):
                reminder = Reminder(wanted.markings[0], _words_for(aspect, wanted.markings[0]))
            elif aspect in held and held[aspect].markings:
                reminder = Reminder(held[aspect].markings[0], USUAL_TECHNIQUES[aspect])
            else:
                continue
            reminders.setdefault(reminder.text, reminder)
        return Reminders(list(reminders.values()), [each for state in redundant.values() for each in state.markings])

    return decide_at_cuts(route_cuts, decide)


def _words_for(aspect: str, marking: Marking[Ref]) -> str:
    return [each.words for each in techniques_in(marking.text) if each.aspect == aspect][-1]
