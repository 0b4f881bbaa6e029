"""What words that name a pass, such as "8va 2nd time", say on each visit of their bar."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from playthrough.music.cuts.passes import Hearings, time_through
from playthrough.music.order import PlayOrder
from playthrough.music.problems import Finding
from playthrough.music.signs import Jump, RepeatEnd
from playthrough.music.words.expression import is_bare_level, level_of
from playthrough.music.words.passes import SYMBOL, read_passes

if TYPE_CHECKING:
    from playthrough.music.words.clauses import Clause, PassWords
    from playthrough.music.words.pass_names import When

Times = tuple[int, ...]
_NEVER: Times = (0,)  # no times at all would mean all of them


class Wording(NamedTuple):
    """A direction on one visit. With no text it goes, and its playback data with it."""

    text: str
    removed: tuple[tuple[int, int], ...] = ()  # the characters to take out, if that gives the text
    varies: bool = False  # the direction has other words on another visit

    @property
    def level(self) -> str:
        """The level, if the text is nothing else. It is then written as a dynamic."""
        return (level_of(self.text) or "") if is_bare_level(self.text) else ""

    @property
    def words(self) -> str:
        return self.text.replace(SYMBOL, "").strip()


class Wordings:
    """The directions of a piece along one order. `findings` gathers the warnings for those that were asked about."""

    def __init__(self, order: PlayOrder) -> None:
        self._order = order
        self._whole = Wordings(order.presentation.whole) if order.presentation.whole else None
        self.findings: list[Finding] = self._whole.findings if self._whole else []

    def by_visit(self, bar: int, text: str) -> Mapping[int, Wording]:
        """The wording on each visit of the bar. Empty for a direction that stays as it is."""
        if self._whole:
            return self._in_folded_order(bar, self._whole.by_visit(bar, text))
        words, visits = read_passes(text), self._order.visits.get(bar, ())
        if words is None or not visits or self._is_a_remark(bar, words):
            return {}
        said = {visit: [each for each in words.clauses if self._holds(each.when, visit)] for visit in visits}
        if words.kind == "unclear" or (words.kind == "name" and not all(said.values())):
            self.report(bar, text)
            return {}
        if words.kind == "tacet" and not any(words.clauses[0] in clauses for clauses in said.values()):
            return dict.fromkeys(visits, Wording(""))  # nobody rests, so nobody need be told to play
        return {
            visit: _wording(text, clauses)._replace(varies=len(words.clauses) > 1) for visit, clauses in said.items()
        }

    def _in_folded_order(self, bar: int, wordings: Mapping[int, Wording]) -> Mapping[int, Wording]:
        """Between repeat signs that stay, words stay as they are written, unless all passes read them alike."""
        folded = {}
        for visit in self._order.visits.get(bar, ()) if wordings else ():
            said = {wordings[each] for each in self._order.presentation.stands_for[visit]}
            if len(said) == 1:
                folded[visit] = said.pop()
        return folded

    def by_time(self, bar: int, text: str) -> Mapping[str, Times]:
        """Each wording that has any text, with its hearings. Words that stay as they are have none: all."""
        if not (wordings := self.by_visit(bar, text)):
            return {text: ()}
        times: defaultdict[str, set[int]] = defaultdict(set)
        for visit, wording in wordings.items():
            times[wording.text].add(self._order.hearings[visit])
        return {said: Hearings(sorted(own)) for said, own in times.items() if said}

    def times_heard(self, bar: int, text: str) -> Times:
        """The hearings on which a direction's playback data counts; none if on all."""
        if not (wordings := self.by_visit(bar, text)) or all(wording.text for wording in wordings.values()):
            return ()
        return Hearings(self._order.hearings[visit] for visit, each in wordings.items() if each.text) or _NEVER

    def report(self, bar: int, text: str, advice: str = "write it like '8va 2nd time'") -> None:
        """Warn of words that name a pass, and stand on all."""
        if self._order.totals[bar] > 1:
            shown = " ".join(text.split())
            message = f"'{shown}' names a pass, but is not understood, so it stands on every pass"
            self.findings.append(Finding("unclear-words", bar, f"{message}; {advice}"))

    def _is_a_remark(self, bar: int, words: "PassWords") -> bool:
        """Whether the words are not about the passes of this bar, as "2nd verse" over a verse that is written out."""
        order = self._order
        whens = [clause.when for clause in words.clauses if clause.when]
        if any(when.verses for when in whens):
            comes = any(self._holds(when, visit) for when in whens for visit in order.visits[bar])
            return words.kind == "name" or (not order.singing.turns and (order.totals[bar] == 1 or not comes))
        if order.totals[bar] > 1 or time_through(order, order.visits[bar][0]) > 1:
            return False
        return words.kind == "levels" or not (order.singing.turns or bar < self._last_return)

    @cached_property
    def _last_return(self) -> int:
        """The boundary after which no bar can be repeated."""
        roadmap = self._order.roadmap
        return len(roadmap) if roadmap.plans else max(roadmap.boundaries_with(RepeatEnd, Jump), default=0)

    def _holds(self, when: "When | None", visit: int) -> bool:
        if when is None:
            return True
        order = self._order
        number = (when.verses and order.verse(visit)) or time_through(order, visit)
        is_last = order.hearings[visit] == order.totals[order.bars[visit]]
        is_named = number in when.numbers or (when.last and is_last) or (when.after_jump and self._follows_jump(visit))
        return is_named != when.excepted

    def _follows_jump(self, visit: int) -> bool:
        """Whether a jump was taken since the bar was first played in this round, or if it is played once, at all."""
        order = self._order
        hearings = order.visits_in_round(visit)
        first = order.visits[order.bars[visit]][hearings.start]
        since = first + 1 if len(hearings) > 1 else order.round_of(visit).start
        return bisect_left(self._jumps, visit + 1) > bisect_left(self._jumps, since)

    @cached_property
    def _jumps(self) -> list[int]:
        """The visits that follow a D.C. or D.S., also in an order that is stated."""
        from playthrough.music.cuts.repeats import returns_for_jumps

        return returns_for_jumps(self._order)


def names_several(text: str) -> bool:
    """Whether a direction says one thing on some passes and another on others, as "f-p" does."""
    words = read_passes(text)
    return words is not None and len(words.clauses) > 1


def _wording(text: str, clauses: Sequence["Clause"]) -> Wording:
    parts = [clause.words_in(text) for clause in clauses]
    if len(clauses) != 1 or clauses[0].instead or not parts[0]:
        return Wording(", ".join(filter(None, parts)))
    spans = clauses[0].spans
    inside = [(stop, start - 1) for (_, stop), (start, _) in pairwise(spans)]  # a space stays between them
    return Wording(parts[0], ((0, spans[0][0]), *inside, (spans[-1][1], len(text))))
