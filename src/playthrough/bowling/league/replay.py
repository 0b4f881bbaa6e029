"""A season played through, week by week."""

from collections.abc import Mapping

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.league.averages import Averages
from playthrough.bowling.league.chronology import Chronology
from playthrough.bowling.league.entries import Night, TeamSheet
from playthrough.bowling.league.lineups import Lineup, lineup_of
from playthrough.bowling.league.matches import Result, play_match
from playthrough.bowling.league.pairing import Draw, Fixture
from playthrough.bowling.league.rules import Rules
from playthrough.bowling.league.standings import standings


class Replay:
    """The lineups and results of every week up to `week`, or up to the last that has begun."""

    def __init__(self, rules: Rules, nights: Mapping[int, Night], week: int | None = None) -> None:
        self.rules, self.draw = rules, Draw(rules)
        self.chronology = Chronology(rules, nights, through=week or 0)
        self.week = week or self.chronology.latest
        begun = {number: night for number, night in nights.items() if number <= self.chronology.latest}
        self.waiting = {number: night for number, night in nights.items() if number not in begun}
        self.nights = {number: night for number, night in begun.items() if number <= self.week}
        self.averages = Averages(rules, begun, self.chronology)
        self.lineups: dict[int, dict[str, Lineup]] = {}
        self._fixtures: dict[int, list[Fixture]] = {}
        self._results: dict[int, list[Result]] = {}
        self._ends = {
            number: max(self.chronology.moment(number, score) for sheet in night.values() for score in sheet.scores())
            for number, night in self.nights.items()
        }
        for number, night in self.nights.items():
            if not self.draw.is_drawn(number):
                raise BowlingError(f"week {number} has scores but no pairings", file=rules.file, place="schedule")
            self.lineups[number] = self._lineups(number, night)
            self._results[number] = self._play(number, self.lineups[number])

    @property
    def results(self) -> list[Result]:
        return [result for results in self._results.values() for result in results]

    def fixtures(self, week: int) -> list[Fixture]:
        """The fixtures of a week that is drawn. A position round needs the weeks before it to have been played."""
        if week not in self._fixtures:
            by_standings = self.draw.goes_by_standings(week)
            self._fixtures[week] = self._position_round(week) if by_standings else self.draw.fixtures(week)
        return self._fixtures[week]

    def _position_round(self, week: int) -> list[Fixture]:
        part_start = 1 + max((last for last in self.rules.calendar.split_after if last < week - 1), default=0)
        known = [result for each in self._results if part_start <= each < week for result in self._known(each, week)]
        ranked = [standing.team for standing in standings(self.rules, known, part_start, week - 1)]
        bowling = self.rules.roster.teams_in(week)
        return self.draw.position_round([team for team in dict.fromkeys([*ranked, *bowling]) if team in bowling])

    def _known(self, earlier: int, week: int) -> list[Result]:
        """The results of an earlier week as they stood when `week` began, without what was made up since."""
        if week > self.chronology.latest or self._ends[earlier] < self.chronology.start_of(week):
            return self._results[earlier]
        night = self.chronology.before(self.chronology.start_of(week), earlier, self.nights[earlier])
        return self._play(earlier, self._lineups(earlier, night))

    def _lineups(self, week: int, night: Night) -> dict[str, Lineup]:
        return {
            team: lineup_of(self.rules, team, week, night.get(team, TeamSheet()), self.chronology, self.averages)
            for team in self.rules.roster.teams_in(week)
        }

    def _play(self, week: int, lineups: dict[str, Lineup]) -> list[Result]:
        results = []
        for fixture in self.fixtures(week):
            theirs = lineups[fixture.opponent] if fixture.opponent else Lineup([], {})
            results += play_match(self.rules, week, fixture, lineups[fixture.team], theirs)
        return results
