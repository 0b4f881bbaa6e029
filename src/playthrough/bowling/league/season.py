"""A season so far: the nights in order, with the averages that each one changes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.league.entries import Night, nights_of
from playthrough.bowling.league.matches import Result, neat, pairings, play_night
from playthrough.bowling.league.rules import Member, Rules, read_rules
from playthrough.bowling.reading.games import read_all
from playthrough.bowling.records import Record
from playthrough.bowling.stats import order_warning
from playthrough.errors import PlaythroughError
from playthrough.files import StrPath

History = dict[Member, list[list[int]]]  # each bowler's games, night by night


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
class Bowler:
    """`average` is of the games bowled; `handicap` is for the next night."""

    bowler: str
    team: str | None
    games: int
    pins: int
    average: int | None
    handicap: int | None
    high_game: int | None
    high_series: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Season:
    """A league after `week`. Games named in `problems` are left out."""

    name: str
    week: int
    standings: list[Standing]
    results: list[Result]
    bowlers: list[Bowler]
    warnings: list[str]
    problems: list[BowlingError]


def read_season(rules: StrPath, *scores: StrPath, week: int | None = None) -> Season:
    """The season that a rules file and files of scores make, up to `week` or the last one bowled."""
    try:
        league = read_rules(rules)
    except PlaythroughError as error:
        raise BowlingError(error.cause, file=error.file, place=error.place) from None
    found = read_all(scores, league.variant)
    nights = nights_of(found.records, league, found.problems)
    if week is not None and week not in nights and not found.problems:
        raise BowlingError(f"week {week} has no scores; the last that has is week {max(nights, default=0)}")
    nights = {number: night for number, night in nights.items() if week is None or number <= week}
    history: History = defaultdict(list)
    results: list[Result] = []
    for number, night in nights.items():
        tonight = _games_by_bowler(night)
        results += play_night(league, number, night, partial(_average, league, history, tonight))
        for member, games in tonight.items():
            history[member].append(games)
    bowlers = [_bowler(league, history, member) for member in league.members.values()]
    return Season(
        name=league.name,
        week=max(nights, default=0),
        standings=_standings(league, results),
        results=results,
        bowlers=sorted(bowlers, key=lambda bowler: -bowler.pins / (bowler.games or 1)),
        warnings=[*_calendar_warnings(found.records), *_warnings(league, nights)],
        problems=found.problems,
    )


def _games_by_bowler(night: Night) -> dict[Member, list[int]]:
    games = defaultdict[Member, list[int]](list)
    for lineup in night.values():
        for member, scores in lineup.items():
            games[member] += scores.values()
    return dict(games)


def _average(rules: Rules, history: History, tonight: dict[Member, list[int]], member: Member) -> int | None:
    """From the games before the night. A bowler who has no average sets it with the night's own games."""
    games = [score for night in history[member] for score in night]
    if member.entering is not None and len(games) < rules.entering_games:
        return member.entering
    games = games or tonight.get(member, [])
    return sum(games) // len(games) if games else None


def _bowler(rules: Rules, history: History, member: Member) -> Bowler:
    games = [score for night in history[member] for score in night]
    serving = _average(rules, history, {}, member)
    return Bowler(
        bowler=member.name,
        team=member.team,
        games=len(games),
        pins=sum(games),
        average=sum(games) // len(games) if games else None,
        handicap=None if serving is None else rules.handicap(serving),
        high_game=max(games, default=None),
        high_series=max((sum(night) for night in history[member] if len(night) == rules.games), default=None),
    )


def _standings(rules: Rules, results: list[Result]) -> list[Standing]:
    by_team: dict[str, list[Result]] = {team: [] for team in rules.teams}
    for result in results:
        by_team[result.team].append(result)
    merit = {team: (sum(r.won for r in own), sum(sum(r.games) for r in own)) for team, own in by_team.items()}
    deciding = 2 if rules.pins_break_ties else 1
    return [
        Standing(
            place=1 + sum(other[:deciding] > merit[team][:deciding] for other in merit.values()),
            team=team,
            won=neat(merit[team][0]),
            lost=neat(sum(result.lost for result in by_team[team])),
            unearned=sum(result.unearned for result in by_team[team]),
            pins=merit[team][1],
            scratch_pins=sum(score or 0 for result in by_team[team] for line in result.lines for score in line.scores),
        )
        for team in sorted(rules.teams, key=lambda team: merit[team], reverse=True)
    ]


def _calendar_warnings(records: list[Record]) -> list[str]:
    if records and not any(record.week or record.date for record in records):
        return ["no week is given, so this is taken as week 1; add a Week column, or name the file like week3.csv"]
    return list(filter(None, [order_warning(records)]))


def _warnings(rules: Rules, nights: dict[int, Night]) -> list[str]:
    """What the secretary should confirm, since it may be a row or a file that is missing."""
    warnings = [f"week {week} has no scores" for week in range(1, max(nights, default=0)) if week not in nights]
    if not rules.schedule and len(rules.teams) > 2:
        warnings.append("the rules have no [schedule], so the teams meet in a round robin")
    for week, night in nights.items():
        for member, games in _games_by_bowler(night).items():
            if 0 in games:
                warnings.append(f"week {week}: {member.name}'s 0 counts as a game; for an absence leave it blank")
        for number in range(1, rules.games + 1):
            if idle := [team for team, lineup in night.items() if all(number not in own for own in lineup.values())]:
                warnings.append(f"week {week}: game {number} has no scores for {', '.join(idle)}; all count as absent")
        for team, opponent in pairings(rules, week):
            missing = [name for name in (team, opponent) if name is not None and name not in night]
            if len(missing) == 2:
                warnings.append(f"week {week}: {team} against {opponent} has no scores yet")
            elif missing:
                outcome = "its bye earns nothing" if opponent is None else "it forfeits"
                warnings.append(f"week {week}: {missing[0]} has no scores, so {outcome}")
    return warnings
