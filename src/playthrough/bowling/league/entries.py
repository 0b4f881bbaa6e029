"""Fitting the games of the score files to the league's bowlers, teams and weeks."""

from collections import defaultdict

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.league.rules import MAX_WEEKS, Member, Rules, team_keys
from playthrough.bowling.reading.dates import ISO
from playthrough.bowling.records import Record, name_key
from playthrough.errors import suggestion

Lineup = dict[Member, dict[int, int]]  # each bowler's pins, by the number of the game
Night = dict[str, Lineup]  # by team
_MOST_SUGGESTIONS = 50


def nights_of(records: list[Record], rules: Rules, problems: list[BowlingError]) -> dict[int, Night]:
    """The games by week. One that does not fit is added to `problems`."""
    weeks = _weeks_of_dates(records)
    teams = team_keys(rules.teams)
    nights: dict[int, Night] = defaultdict(dict)
    seen: dict[tuple[int, Member, int], Record] = {}
    for record in records:
        try:
            suggest = len(problems) < _MOST_SUGGESTIONS  # finding the nearest name is slow
            member = _member(record, rules, suggest=suggest)
            team = _team(record, member, teams, suggest=suggest)
            week, number = _week(record, weeks), _number(record, rules)
            if first := seen.get((week, member, number)):
                raise BowlingError(
                    f"{member.name} already has game {number} of week {week} ({first.file}, {first.place})"
                )
            if sum(number in games for games in nights.get(week, {}).get(team, {}).values()) == rules.team_size:
                raise BowlingError(f"{team} already has {rules.team_size} bowlers in game {number} of week {week}")
        except BowlingError as error:
            problem = BowlingError(error.cause, file=record.file, place=record.place)
            if not problems or str(problems[-1]) != str(problem):  # a row may hold several games
                problems.append(problem)
        else:
            seen[week, member, number] = record
            nights[week].setdefault(team, {}).setdefault(member, {})[number] = record.total
    return dict(sorted(nights.items()))


def _weeks_of_dates(records: list[Record]) -> dict[str | None, int]:
    """Where no game states its week, each date is one. With no dates either, all is week 1."""
    if any(record.week for record in records):
        return {record.date: record.week for record in records if record.date and record.week}
    dates = list(dict.fromkeys(record.date for record in records if record.date))
    if all(ISO.fullmatch(date) for date in dates):
        dates.sort()
    return {date: week for week, date in enumerate(dates, 1)} or {None: 1}


def _member(record: Record, rules: Rules, *, suggest: bool) -> Member:
    if not record.bowler:
        raise BowlingError("the bowler's name is missing")
    member = rules.members.get(name_key(record.bowler))
    if member is None:
        hint = suggestion(record.bowler, (member.name for member in rules.members.values())) if suggest else ""
        hint = hint if hint.endswith("?") else f"; add the name to a team or to [substitutes] in {rules.file}"
        raise BowlingError(f"{shown(record.bowler)} is not in the league{hint}")
    return member


def _team(record: Record, member: Member, teams: dict[str, str], *, suggest: bool) -> str:
    if record.team is None:
        if member.team is None:
            raise BowlingError(f"{member.name} is a substitute; say for whom in a Team column")
        return member.team
    if name_key(record.team) not in teams:
        hint = suggestion(record.team, teams.values()) if suggest else ""
        raise BowlingError(f"unknown team {shown(record.team)}{hint}")
    return teams[name_key(record.team)]


def _week(record: Record, weeks_of_dates: dict[str | None, int]) -> int:
    week = record.week or weeks_of_dates.get(record.date)
    if week is None:
        raise BowlingError("the week is unknown; add a Week column, or put it in the file's name, as in week3.csv")
    if week > MAX_WEEKS:
        raise BowlingError(f"week {week} is past the limit of {MAX_WEEKS}")
    return week


def _number(record: Record, rules: Rules) -> int:
    if record.game and record.game.variant != rules.variant:
        raise BowlingError(f"this game is {record.game.variant}, but the league bowls {rules.variant}")
    if not record.finished:
        raise BowlingError("the game is not finished")
    if record.number is None or not 1 <= record.number <= rules.games:
        raise BowlingError(
            f"this is game {record.number or 'without a number'}, but a night has games 1 to {rules.games}"
        )
    return record.number
