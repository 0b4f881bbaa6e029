"""The tempo at a cut. It has a speed, which is played, and a name such as "Allegro", which is read."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Generic, Literal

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
from playthrough.music.words.expression import TempoKind, may_name_a_tempo, tempo_kind
from playthrough.music.words.navigation import read_words

Aspect = Literal["speed", "name"]
_ASPECTS: tuple[Aspect, ...] = ("speed", "name")


def tempos_at_cuts(order: PlayOrder, markings: Markings[Ref]) -> dict[int, Reminders[Ref]]:
    """By visit, the tempo that the score needs again: where it differs, or a rit. has left it.

    With no mark before the bar entered, the tempo carries on. Words such as "meno mosso" are never restated, since
    after a cut they would compare with another tempo. Of several speeds at one moment, the last holds.
    """
    if not markings.bars:
        return {}
    markings.follow(order)
    bars = markings.bars_with(_counts)
    if not any(each.value or _kind(each) == "absolute" for bar in bars for each in markings.in_bar(bar)):
        return {}
    route_cuts, tempos = cuts(order), _Tempos(order, markings)
    for moment in markings.moments(route_cuts, _counts, bars):
        tempos.note(moment)
    tempos.begin_movements(len(order.roadmap))
    return decide_at_cuts(route_cuts, tempos.decide)


def tempo_may_differ(order: PlayOrder, bars: Iterable[int]) -> bool:
    """Whether tempo marks in these bars may change a result. If not, an adapter need not read them.

    Going back over the first of them changes nothing, since no tempo is made up for the bars before it.
    """
    if not (marked := sorted(set(bars))):
        return False
    for _, left, entered in cuts(order):
        if entered is not None:
            after = 0 if left is None else left + 1
            first, stop = bisect_left(marked, min(after, entered)), bisect_left(marked, max(after, entered))
            if stop > (max(first, 1) if entered < after else first):
                return True
    return order.presentation.for_stand or bool(order.roadmap.boundaries_with(MovementEnd))


class _Tempos(Generic[Ref]):
    """The speed and the name of the tempo through a piece."""

    def __init__(self, order: PlayOrder, markings: Markings[Ref]) -> None:
        self._markings = markings
        self._log: StateLog[Aspect, InForce[Ref]] = StateLog(order)
        self._movements = sorted(order.roadmap.boundaries_with(MovementEnd), reverse=True)
        self._first: InForce[Ref] | None = None  # of the movement, for "Tempo I"
        self._latest: InForce[Ref] = InForce(None)

    def begin_movements(self, bar: int) -> None:
        """Forget the name at each movement that begins up to a bar."""
        while self._movements and self._movements[-1] <= bar:
            self._first, self._latest = None, InForce(None)
            self._log.imply(self._movements.pop(), "name", self._latest)

    def note(self, moment: Moment[Ref]) -> None:
        bar, opening, passes, together = moment
        self.begin_movements(bar)
        kinds = {_kind(each) for each in together}
        if speeds := [each for each in together if each.value]:
            self._log.record(bar, "speed", InForce(speeds[-1].value, speeds), opening=opening, passes=passes)
        if name := self._name(together):
            self._log.record(bar, "name", name, opening=opening, passes=passes)
            self._latest = name
        for aspect in _ASPECTS:
            if kinds - {None, "gradual"}:
                self._log.settle(bar, aspect, opening=opening, passes=passes)
            if "gradual" in kinds:
                self._log.drift(bar, aspect, passes)

    def _name(self, together: Sequence[Marking[Ref]]) -> InForce[Ref] | None:
        """The name that these markings give the tempo, with those of them that may be restated."""
        by_kind: dict[TempoKind | None, list[Marking[Ref]]] = {}
        for each in together:
            by_kind.setdefault(_kind(each), []).append(each)
        if named := by_kind.get("absolute"):
            name = InForce(named[0].text.strip(), named)
            self._first = self._first or name
            return name
        if "first" in by_kind:
            return self._first or InForce("first")
        if "relative" in by_kind:
            return InForce((by_kind["relative"][0].text.strip(),))
        if any(_is_doubtful(each) for each in by_kind.get(None, ())):
            return InForce(self._latest.meaning)
        return None

    def decide(self, cut: Cut) -> Reminders[Ref]:
        needed, redundant = self._log.at_cut(cut)
        if not (needed or redundant):
            return Reminders()
        reminders = _reminders(needed.get("speed", InForce(None)), needed.get("name", InForce(None)))
        idle = _idle(redundant.get("speed"), redundant.get("name"))
        own = self._markings.in_bar(cut.entered or 0) if idle else ()  # "Tempo I" has the markings of another bar
        return Reminders(reminders, [each for each in idle if each in own])


def _reminders(speed: InForce[Ref], name: InForce[Ref]) -> list[Reminder[Ref]]:
    """What restates a speed and a name."""
    # A name with a speed of its own, as in "Allegro ♩ = 120", is true only where that speed is restated.
    names = [each for each in name.markings if each.value in (None, speed.meaning)]
    reminders = [Reminder(each, each.text, each.value) for each in names]
    served = {each.staff for each in names if each.value}
    for each in speed.markings:
        if each.staff not in served:
            keeps_words = not names if _kind(each) == "absolute" else _says_only_a_speed(each)
            reminders.append(Reminder(each, each.text if keeps_words else "", speed.markings[-1].value))
    return reminders


def _idle(speed: InForce[Ref] | None, name: InForce[Ref] | None) -> list[Marking[Ref]]:
    """The markings of a redundant speed and name that say nothing else."""
    speeds = speed.markings if speed else ()
    names = name.markings if name else ()
    bare_speeds = [each for each in speeds if _says_only_a_speed(each)]
    return bare_speeds + [each for each in names if not each.value or each in speeds]


def _kind(marking: Marking[Ref]) -> TempoKind | None:
    """Any words in a tempo mark name a tempo, unless they are known to do something else."""
    if marking.form == "line":
        return "gradual"
    kind = tempo_kind(marking.text)
    if kind is None and marking.form == "sign" and _has_words(marking.text):
        kind = "absolute"
    return None if kind == "absolute" and read_words(marking.text).spans else kind


def _says_only_a_speed(marking: Marking[Ref]) -> bool:
    return _kind(marking) is None and not read_words(marking.text).spans


def _has_words(text: str) -> bool:
    return any(word.isalpha() and len(word) > 2 for word in text.replace(".", " ").replace(",", " ").split())


def _is_doubtful(marking: Marking[Ref]) -> bool:
    """Whether it may be a tempo that the tables lack. The name before it is then not restated."""
    return marking.form == "words" and may_name_a_tempo(marking.text) and not read_words(marking.text).signs


def _counts(marking: Marking[Ref]) -> bool:
    return bool(marking.value or _kind(marking) or _is_doubtful(marking))
