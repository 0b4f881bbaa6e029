"""Teams in order of their points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from playthrough.bowling.league.matches import Result, tidy_points
from playthrough.bowling.league.roster import Carried
from playthrough.bowling.league.rules import Rules


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """A team's place, points and pins."""

    place: int
    team: str
    won: float
    lost: float
    unearned: float
    pins: int
    scratch_pins: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """One part of a split season, as far as it has been bowled."""

    first_week: int
    last_week: int
    standings: list[Standing]


def parts(rules: Rules, results: list[Result], week: int) -> list[Part]:
    """The standings of each part up to `week`. A season that is not split has one."""
    calendar = rules.calendar
    ends = [*(last for last in calendar.split_after if last < week), week]
    firsts = [1, *(last + 1 for last in ends[:-1])]
    return [
        Part(first_week=first, last_week=last, standings=standings(rules, results, first, last))
        for first, last in zip(firsts, ends, strict=True)
        if last >= calendar.first_week - 1
    ]


def standings(rules: Rules, results: Iterable[Result], first: int, last: int) -> list[Standing]:
    """The standings over some weeks. Carried figures count in the week before the league's first."""
    teams = rules.roster.teams
    has_carried = first <= max(1, rules.calendar.first_week - 1)
    unplaced = [
        _added_up(team, teams[team].carried if has_carried else Carried(), own)
        for team, own in _by_team(rules, results, first, last).items()
    ]
    unplaced.sort(key=lambda standing: (standing.won, standing.pins), reverse=True)
    merits = [(each.won, each.pins if rules.points.pins_break_ties else 0) for each in unplaced]
    return [replace(each, place=1 + merits.index(merit)) for each, merit in zip(unplaced, merits, strict=True)]


def _by_team(rules: Rules, results: Iterable[Result], first: int, last: int) -> dict[str, list[Result]]:
    """The results of these weeks, for each team that is in the league in any of them."""
    joined_by = max(last, rules.calendar.first_week)
    teams = [team for team in rules.roster.teams.values() if team.weeks.first <= joined_by and team.weeks.last >= first]
    own: dict[str, list[Result]] = {team.name: [] for team in teams}
    for result in results:
        if first <= result.week <= last:
            own[result.team].append(result)
    return own


def _added_up(team: str, carried: Carried, results: Sequence[Result]) -> Standing:
    """A team's figures, as yet with no place."""
    return Standing(
        place=0,
        team=team,
        won=tidy_points(carried.won + sum(result.won for result in results)),
        lost=tidy_points(carried.lost + sum(result.lost for result in results)),
        unearned=sum(result.unearned for result in results),
        pins=carried.pins + sum(sum(result.games) for result in results),
        scratch_pins=carried.scratch_pins + sum(sum(result.scratch_games) for result in results),
    )
