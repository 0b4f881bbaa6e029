"""Playing techniques at a cut: pizz. and arco, mutes, and the like."""

from typing import Generic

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
from playthrough.music.signs import MovementEnd
from playthrough.music.words.expression import USUAL_TECHNIQUES, techniques_in


def techniques_at_cuts(order: PlayOrder, markings: Markings[Ref]) -> dict[int, Reminders[Ref]]:
    """By visit, the techniques that one part needs again or taken back. Each movement begins with the usual ones."""
    if not markings.bars:
        return {}
    markings.follow(order)
    if not (bars := markings.bars_with(_counts)):
        return {}
    route_cuts = cuts(order)
    techniques: _Techniques[Ref] = _Techniques(order)
    for moment in markings.moments(route_cuts, _counts, bars):
        techniques.note(moment)
    techniques.begin_movements(len(order.roadmap))
    return decide_at_cuts(route_cuts, techniques.decide)


class _Techniques(Generic[Ref]):
    """The techniques in force through one part."""

    def __init__(self, order: PlayOrder) -> None:
        self._usual: dict[str, InForce[Ref]] = {aspect: InForce(state) for aspect, state in USUAL_TECHNIQUES.items()}
        self._log: StateLog[str, InForce[Ref]] = StateLog(order, ends_with_ending=True)
        self._movements = sorted(order.roadmap.boundaries_with(MovementEnd), reverse=True)

    def begin_movements(self, bar: int) -> None:
        """Return to the usual techniques at each movement that begins up to a bar."""
        while self._movements and self._movements[-1] <= bar:
            start = self._movements.pop()
            for aspect, state in self._usual.items():
                self._log.imply(start, aspect, state)

    def note(self, moment: Moment[Ref]) -> None:
        bar, opening, passes, together = moment
        self.begin_movements(bar)
        for marking in together:
            for aspect, state, _ in techniques_in(marking.text):
                self._log.record(bar, aspect, InForce(state, [marking]), opening=opening, passes=passes)

    def decide(self, cut: Cut) -> Reminders[Ref]:
        needed, redundant = self._log.at_cut(cut, self._usual)
        held = self._log.held(cut)
        reminders: dict[str, Reminder[Ref]] = {}
        for aspect, wanted in needed.items():
            if reminder := _reminder(aspect, wanted, held.get(aspect, self._usual[aspect])):
                reminders.setdefault(reminder.text, reminder)
        return Reminders(list(reminders.values()), [each for state in redundant.values() for each in state.markings])


def _counts(marking: Marking[Ref]) -> bool:
    return bool(techniques_in(marking.text))


def _reminder(aspect: str, wanted: InForce[Ref], held: InForce[Ref]) -> Reminder[Ref] | None:
    """The words that asked for the wanted technique, or else those that take the held one back."""
    if wanted.markings and wanted != held:
        return Reminder(wanted.markings[0], _words_for(aspect, wanted.markings[0]))
    if held.markings:
        return Reminder(held.markings[0], USUAL_TECHNIQUES[aspect])
    return None


def _words_for(aspect: str, marking: Marking[Ref]) -> str:
    return [each.words for each in techniques_in(marking.text) if each.aspect == aspect][-1]
