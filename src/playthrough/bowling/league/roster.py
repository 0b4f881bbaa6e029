"""Who is in a league: its teams and members, each for some of its weeks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from playthrough.bowling.records import MAX_NAME, name_key
from playthrough.bowling.scoring.game import PERFECT
from playthrough.settings import Table

MAX_TEAMS = 200
MAX_WEEKS = 200
MAX_CARRIED = 10_000_000
NEW = "new"
BYE = "bye"
_WEEK_KEYS = ("first_week", "last_week")
_FIGURES = ("average", "games", "pins", "high_game", "high_series")
_TEAM_FIGURES = ("won", "lost", "pins", "scratch_pins")


class Weeks(NamedTuple):
    """The weeks from `first` to `last`. `dated` is whether the rules state the first."""

    first: int
    last: int
    dated: bool

    def include(self, week: int) -> bool:
        return self.first <= week <= self.last


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    """A bowler, with the entering average and the figures carried from before the league's first week."""

    name: str
    entering: int | None
    games: int = 0
    pins: int = 0
    high_game: int | None = None
    high_series: int | None = None


class Listing(NamedTuple):
    """A member's time on one team, or among the substitutes if `team` is None."""

    member: Member
    team: str | None
    weeks: Weeks


class Carried(NamedTuple):
    """A team's figures from before the league's first week."""

    won: float = 0
    lost: float = 0
    pins: int = 0
    scratch_pins: int = 0


@dataclass(frozen=True, slots=True)
class Team:
    """A team, with its weeks and those of each of its members."""

    name: str
    weeks: Weeks
    carried: Carried
    listings: Sequence[Listing]

    def members(self, week: int) -> list[Member]:
        return [listing.member for listing in self.listings if listing.weeks.include(week)]


@dataclass(frozen=True, slots=True)
class Roster:
    """The teams and members of a league."""

    teams: Mapping[str, Team]  # in the order of joining, so that a new team renumbers no other
    members: Mapping[str, Member]  # by `name_key`
    listings: Mapping[Member, Sequence[Listing]]  # in order of time

    def teams_in(self, week: int) -> list[str]:
        return [name for name, team in self.teams.items() if team.weeks.include(week)]

    def listing(self, member: Member, week: int) -> Listing | None:
        return next((listing for listing in self.listings[member] if listing.weeks.include(week)), None)

    def team_keys(self) -> dict[str, str]:
        """Each team by its `name_key`, and by its number, as on a printed schedule."""
        numbers = {str(number): team for number, team in enumerate(self.teams, 1)}
        return numbers | {name_key(team): team for team in self.teams}


class _Written(NamedTuple):
    """A bowler's line in the rules."""

    name: str
    team: str | None
    weeks: Weeks
    table: Table


def read_roster(top: Table, first_week: int) -> Roster:
    season = Weeks(first_week, MAX_WEEKS, dated=False)
    tables = _team_tables(top)
    weeks = {name: _weeks(table, season) for name, table in tables.items()}
    lines = [line for name, table in tables.items() for line in _lines(table, name, weeks[name])]
    by_bowler: dict[str, list[_Written]] = {}
    for line in [*lines, *_lines(top.table("substitutes"), None, season)]:
        by_bowler.setdefault(name_key(line.name), []).append(line)
    members, listings = {}, {}
    for key, own in by_bowler.items():
        own.sort(key=lambda line: line.weeks.first)
        member = members[key] = _member(own)
        listings[member] = [Listing(member, line.team, line.weeks) for line in own]
    on_team: dict[str | None, list[Listing]] = {name: [] for name in tables}
    for line in lines:
        on_team[line.team].append(Listing(members[name_key(line.name)], line.team, line.weeks))
    joined = sorted(tables, key=lambda name: weeks[name].first)
    teams = {name: Team(name, weeks[name], _carried(tables[name]), on_team[name]) for name in joined}
    return Roster(teams, members, listings)


def _team_tables(top: Table) -> dict[str, Table]:
    table = top.table("teams")
    if not 2 <= len(table.values) <= MAX_TEAMS:
        raise top.error("teams", f'a league has 2 to {MAX_TEAMS} teams, each written as [teams."Its Name"]')
    taken = {BYE}
    for team in table.values:
        if name_key(team) in taken or not 0 < len(team.strip()) <= MAX_NAME:
            raise table.error(team, f"a team needs a name of its own, of up to {MAX_NAME} characters, and not 'bye'")
        taken.add(name_key(team))
    return {team: table.table(team) for team in table.values}


def _weeks(table: Table, outer: Weeks) -> Weeks:
    """The weeks that a table states, within those of its team or league."""
    first = table.whole("first_week", 1, least=1, most=MAX_WEEKS)
    last = table.whole("last_week", MAX_WEEKS, least=first, most=MAX_WEEKS)
    return Weeks(max(first, outer.first), min(last, outer.last), dated="first_week" in table.values)


def _carried(team: Table) -> Carried:
    if not isinstance(team.values.get("carried"), dict):
        return Carried()
    table = team.table("carried")
    table.allow(_TEAM_FIGURES)
    pins, scratch_pins = (table.whole(key, 0, most=MAX_CARRIED) for key in ("pins", "scratch_pins"))
    return Carried(_points(table, "won"), _points(table, "lost"), pins, scratch_pins)


def _points(table: Table, key: str) -> float:
    value = table.get(key, 0)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_CARRIED or value * 2 % 1:
        raise table.error(key, f"must be a number of whole or half points, not {value!r}")
    return value


def _lines(table: Table, team: str | None, outer: Weeks) -> list[_Written]:
    """The bowlers of a team. Each is an average, a table, or a list of tables for one who leaves and returns."""
    lines = []
    for name, value in table.values.items():
        if team is not None and (name in _WEEK_KEYS or (name == "carried" and isinstance(value, dict))):
            continue
        for each in value if isinstance(value, list) and value else [value]:
            if not isinstance(each, dict):
                _check_average(table, name, each)
            own = replace(table, values={name: each if isinstance(each, dict) else {"average": each}}).table(name)
            own.allow((*_FIGURES, *_WEEK_KEYS))
            lines.append(_Written(name, team, _weeks(own, outer), own))
    return lines


def _check_average(table: Table, key: str, average: object) -> None:
    is_new = isinstance(average, str) and average.casefold() == NEW
    if not is_new and not (type(average) is int and 0 <= average <= PERFECT):
        raise table.error(key, f'must be an entering average from 0 to {PERFECT}, or "{NEW}", not {average!r}')


def _member(lines: list[_Written]) -> Member:
    """The bowler of one or more lines, of which the earliest gives the figures."""
    table = lines[0].table
    for before, after in pairwise(lines):
        if after.weeks.first <= before.weeks.last:
            fix = "give two bowlers different names, or one who moves a last_week and a later first_week"
            raise replace(after.table, path="").error(after.table.path, f"this bowler is listed twice; {fix}")
        for key in _FIGURES:
            if key in after.table.values and after.table.values[key] != table.values.get(key):
                raise after.table.error(key, f"a bowler's figures run on; give them once, in {table.path}")
    games = table.whole("games", None if "pins" in table.values else 0, most=MAX_CARRIED)
    average = table.get("average", NEW if games else None)
    _check_average(table, "average", average)
    return Member(
        name=lines[0].name,
        entering=average if isinstance(average, int) else None,
        games=games,
        pins=table.whole("pins", None if games else 0, most=games * PERFECT),
        high_game=table.whole("high_game", 0, most=PERFECT) or None,
        high_series=table.whole("high_series", 0, most=MAX_CARRIED) or None,
    )
