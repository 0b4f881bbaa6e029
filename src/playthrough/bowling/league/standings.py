"""Teams in order of their points."""

from collections.abc import Iterable
from dataclasses import dataclass

from playthrough.bowling.league.matches import Result, neat
from playthrough.bowling.league.roster import Carried
from playthrough.bowling.league.rules import Rules


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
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
    start = rules.calendar.first_week
    teams = [t for t in rules.roster.teams.values() if t.weeks.first <= max(last, start) and t.weeks.last >= first]
    own: dict[str, list[Result]] = {team.name: [] for team in teams}
    for result in results:
        if first <= result.week <= last:
            own[result.team].append(result)
    carried = {team.name: team.carried if first <= max(1, start - 1) else Carried() for team in teams}
    won = {team: carried[team].won + sum(result.won for result in own[team]) for team in own}
    pins = {team: carried[team].pins + sum(sum(result.games) for result in own[team]) for team in own}
    merit = {team: (won[team], pins[team] if rules.points.pins_break_ties else 0) for team in own}
    return [
        Standing(
            place=1 + sum(other > merit[team] for other in merit.values()),
            team=team,
            won=neat(won[team]),
            lost=neat(carried[team].lost + sum(result.lost for result in own[team])),
            unearned=sum(result.unearned for result in own[team]),
            pins=pins[team],
            scratch_pins=carried[team].scratch_pins + sum(sum(result.scratch_games) for result in own[team]),
        )
        for team in sorted(own, key=lambda team: (won[team], pins[team]), reverse=True)
    ]
