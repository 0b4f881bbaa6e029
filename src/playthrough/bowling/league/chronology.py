"""The order of bowling: when each week begins, and when each game counts.

A week begins when the league bowls it. A game bowled before then waits for it, and one bowled later counts from its
own date. Each choice rests only on the games up to its date, so later games never reorder earlier ones.
"""

import datetime
from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from playthrough.bowling.league.entries import Night, Score, TeamSheet
from playthrough.bowling.league.rules import Rules

_DAYS_A_WEEK = 7


class Moment(NamedTuple):
    """A place in the order of bowling. A game made up on the night of another week comes after that week."""

    date: str
    night: int
    made_up: bool
    week: int


class Chronology:
    """The order of a season's games. The weeks up to `through` are taken as begun, whoever has bowled them."""

    def __init__(self, rules: Rules, nights: Mapping[int, Night], through: int = 0) -> None:
        self.rules = rules
        self.latest = rules.calendar.first_week - 1  # the last week that has begun
        self._begun: dict[int, str] = {}
        self._night_of: dict[str, int] = {}  # the first week that began on each date
        self._usual_dates = _usual_dates(rules, nights)
        ready = {week: self._ready_dates(week, night) for week, night in nights.items()}
        events = sorted({(date, week) for week, night in nights.items() for date in self._dates(week, night)})
        for date, week in events:
            if week > self.latest and self._is_league_night(week, date, bisect_right(ready[week], date)):
                self._begin(week, date)
        if events:
            self._begin(max(through, min(nights)), events[-1][0])

    def start_of(self, week: int) -> Moment:
        return Moment(self._begun[week], week, False, week)

    def moment(self, week: int, score: Score) -> Moment:
        date = score.date or self._usual_dates[week]
        if date <= self._begun[week]:
            return self.start_of(week)
        night = max(week, self._night_of.get(date, week))
        return Moment(date, night, night > week, week)

    def before(self, moment: Moment, week: int, night: Night) -> Night:
        """A week's sheets without the games that count from this moment on."""
        result = {}
        for team, sheet in night.items():
            games = {
                member: {number: score for number, score in own.items() if self.moment(week, score) < moment}
                for member, own in sheet.games.items()
            }
            result[team] = TeamSheet(
                {member: own for member, own in games.items() if own}, sheet.marks, sheet.positions
            )
        return result

    def _dates(self, week: int, night: Night) -> set[str]:
        return {score.date or self._usual_dates[week] for sheet in night.values() for score in sheet.scores()}

    def _ready_dates(self, week: int, night: Night) -> list[str]:
        """For each team that has had a legal lineup, the date by which it had one."""
        dates = []
        for sheet in night.values():
            arrivals = [min(s.date or self._usual_dates[week] for s in own.values()) for own in sheet.games.values()]
            dates += sorted(arrivals)[self.rules.legal_lineup - 1 :][:1]
        return sorted(dates)

    def _is_league_night(self, week: int, date: str, ready: int) -> bool:
        """Whether most teams have bowled the week, or some have and it is due."""
        teams = len(self.rules.roster.teams_in(week))
        if 2 * ready > teams:
            return True
        return week == self.latest + 1 and (ready >= 2 or 2 * ready == teams) and self._is_due(week, date)

    def _is_due(self, week: int, date: str) -> bool:
        """Whether a week has passed since the one before began."""
        last = self._begun.get(week - 1)
        if not last or date == last:  # no dates tell the two weeks apart
            return True
        return (datetime.date.fromisoformat(date) - datetime.date.fromisoformat(last)).days >= _DAYS_A_WEEK

    def _begin(self, week: int, date: str) -> None:
        """Begin a week, and with it those that it passes over."""
        if week > self.latest:
            self._begun |= dict.fromkeys(range(self.latest + 1, week + 1), date)
            self._night_of.setdefault(date, week)
            self.latest = week


def _usual_dates(rules: Rules, nights: Mapping[int, Night]) -> dict[int, str]:
    """The date for a week's games that have none: the one in the rules, or else one that keeps the weeks in order."""
    dates, floor = {}, ""
    for week, night in nights.items():
        dates[week] = rules.calendar.dates.get(week, floor)
        floor = max(floor, min(score.date or floor for sheet in night.values() for score in sheet.scores()))
    return dates
