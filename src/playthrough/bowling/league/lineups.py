"""A team's lineup for one week: who bowled, and whose score fills each open place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from playthrough.bowling.league.averages import Averages
from playthrough.bowling.league.chronology import Chronology
from playthrough.bowling.league.entries import Mark, TeamSheet
from playthrough.bowling.league.roster import Member
from playthrough.bowling.league.rules import Rules

_LAST = 10**9  # the position of one whom the sheet does not name


@dataclass(slots=True, eq=False)
class Entrant:
    """A bowler, an absentee or a vacancy, with the scores that count for it by the number of the game."""

    member: Member | None
    status: Literal["bowled", "absent", "vacant"]
    average: int
    position: int
    named: bool = True  # by the sheet
    scores: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Lineup:
    """A team's entrants. `places` holds those of each legal game, in the order in which they meet their opponents."""

    entrants: list[Entrant]
    places: dict[int, list[Entrant]]


def lineup_of(rules: Rules, team: str, week: int, sheet: TeamSheet, order: Chronology, averages: Averages) -> Lineup:
    if not sheet.games:
        return Lineup([], {})
    builder = _Builder(rules, team, week, sheet, order, averages)
    for number in rules.game_numbers:
        if len(sheet.present(number)) >= rules.legal_lineup:
            builder.fill(number)
    return Lineup(builder.entrants(), builder.places)


class _Builder:
    """Fills the places of one team's lineup, game by game."""

    def __init__(
        self, rules: Rules, team: str, week: int, sheet: TeamSheet, order: Chronology, averages: Averages
    ) -> None:
        self.rules, self.sheet, self.averages = rules, sheet, averages
        self.places: dict[int, list[Entrant]] = {}
        self.stand_ins: dict[tuple[object, ...], Entrant] = {}
        self.bowlers: dict[Member, Entrant] = {}
        starts = {member: min(order.moment(week, s) for s in own.values()) for member, own in sheet.games.items()}
        for member, own in sheet.games.items():
            pins = {number: score.pins for number, score in own.items()}
            average = averages.at(member, starts[member]) or 0
            self.bowlers[member] = Entrant(member, "bowled", average, sheet.positions[member], scores=pins)
        self.moment = min(starts.values())
        self.members = sorted(rules.roster.teams[team].members(week), key=self._preference)

    def entrants(self) -> list[Entrant]:
        listed: dict[Member | None, int] = {member: index for index, member in enumerate(self.members)}
        stand_ins = sorted(self.stand_ins.values(), key=lambda each: (each.status, listed.get(each.member, _LAST)))
        return [*self.bowlers.values(), *stand_ins]

    def fill(self, number: int) -> None:
        """Fill the open places of one game."""
        entrants = [self.bowlers[member] for member in self.sheet.present(number)]
        marks = self._marks(number)
        while len(entrants) < self.rules.team_size:
            entrants.append(self._stand_in(next(marks, Mark(None, "vacant", None, None, _LAST)), number))
        self.places[number] = self._in_places(entrants)

    def _marks(self, number: int) -> Iterator[Mark]:
        """Who may fill an open place, best claim first: those marked in this game, in another, or not at all."""
        unmarked = [Mark(member, "absent", None, None, _LAST) for member in self._with_an_average()]
        marked = {mark.member for mark in self.sheet.marks}
        taken = set(self.sheet.present(number))
        for mark in [*self._written_marks(number), *unmarked]:
            if mark.member is None and mark.status == "absent":  # a row that only says "Blind"
                free = (each.member for each in unmarked if each.member not in marked | taken)
                mark = mark._replace(member=next(free, None))
            if mark.member is None:
                yield mark
            elif mark.member not in taken:
                taken.add(mark.member)
                yield mark

    def _written_marks(self, number: int) -> list[Mark]:
        """The sheet's marks for this game, and then those of members for any game, without their scores."""
        own = [mark for mark in self.sheet.marks if mark.number in (number, None)]
        others = [mark._replace(score=None) for mark in self.sheet.marks if mark.member]
        return [*sorted(own, key=self._claim), *sorted(others, key=self._claim)]

    def _with_an_average(self) -> list[Member]:
        return [member for member in self.members if self._average(member) is not None]

    def _claim(self, mark: Mark) -> tuple[object, ...]:
        """The order of marks where there are more than open places: a written score first, a vacancy last."""
        is_vacant = mark.status == "vacant" or self._average(mark.member) is None
        return mark.score is None, is_vacant, self._preference(mark.member)

    def _preference(self, member: Member | None) -> tuple[int, int]:
        by_games = member is not None and self.rules.absentee_by_games
        games = self.averages.games_before(member, self.moment) if member and by_games else 0
        return -games, self._average(member) or 0

    def _average(self, member: Member | None) -> int | None:
        if member in self.bowlers:
            return self.bowlers[member].average
        return self.averages.at(member, self.moment) if member else None

    def _stand_in(self, mark: Mark, number: int) -> Entrant:
        """The absentee or vacancy of a mark, with its score for this game. One with no average is a vacancy."""
        average = self._average(mark.member)
        if mark.status == "absent" and (average is not None or mark.score is not None):
            score = self.rules.absent_score(average or 0) if mark.score is None else mark.score
            named = mark.position != _LAST
            position = self.sheet.positions.get(mark.member, mark.position) if mark.member else mark.position
            entrant = Entrant(mark.member, "absent", score if average is None else average, position, named)
        else:
            score = self.rules.vacant if mark.score is None else mark.score
            entrant = Entrant(None, "vacant", score, mark.position)
        key: tuple[object, ...] = (entrant.member, entrant.status, entrant.average)
        while number in self.stand_ins.setdefault(key, entrant).scores:  # a second vacancy
            key += (None,)
        self.stand_ins[key].scores[number] = score
        return self.stand_ins[key]

    def _in_places(self, entrants: list[Entrant]) -> list[Entrant]:
        """The entrants in order. Whoever had a place in the game before keeps it, and the others take those left."""
        entrants.sort(key=lambda entrant: -entrant.average if self.rules.points.by_average else entrant.position)
        if not self.places:
            return entrants
        now = {entrant.member or entrant: entrant for entrant in entrants}
        kept = [now.pop(entrant.member or entrant, None) for entrant in self.places[max(self.places)]]
        newcomers = iter(now.values())
        return [entrant or next(newcomers) for entrant in kept]
