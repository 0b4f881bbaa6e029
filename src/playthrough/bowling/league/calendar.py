"""What a league's rules say of its weeks: pairings, position rounds, parts, lanes and dates."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from playthrough.bowling.league.roster import BYE, MAX_WEEKS, Roster
from playthrough.bowling.records import name_key
from playthrough.errors import suggestion
from playthrough.settings import Table

KEYS = ("weeks", "first_week", "first_lane", "first_date", "skip_dates", "position_rounds", "split_after", "schedule")
_WEEK = datetime.timedelta(days=7)

Pairing = tuple[str, str | None]  # a team and its opponent, or None for a bye


@dataclass(frozen=True, slots=True, kw_only=True)
class Calendar:
    """The weeks of a league, as its rules state them."""

    first_week: int
    last_week: int | None
    first_lane: int
    dates: Mapping[int, str]
    position_rounds: Sequence[int]
    split_after: Sequence[int]
    pairings: Mapping[int, list[Pairing]]  # as the rules write them out

    def part_of(self, week: int) -> int:
        """Which part of a split season a week is in, from 1."""
        return 1 + sum(last < week for last in self.split_after)


def read_first_week(top: Table) -> int:
    return top.whole("first_week", 1, least=1, most=MAX_WEEKS)


def read_calendar(top: Table, roster: Roster) -> Calendar:
    first = read_first_week(top)
    last = top.whole("weeks", MAX_WEEKS, least=first, most=MAX_WEEKS)
    return Calendar(
        first_week=first,
        last_week=last if "weeks" in top.values else None,
        first_lane=top.whole("first_lane", 1, least=1, most=1000),
        dates=_dates(top, first),
        position_rounds=_week_list(top, "position_rounds", last),
        split_after=_week_list(top, "split_after", last - 1),
        pairings=_schedule(top.table("schedule"), roster),
    )


def _listed(table: Table, key: str) -> list[object]:
    """The values of a key that may hold one or a list."""
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def _week_list(top: Table, key: str, last: int) -> list[int]:
    weeks = set()
    for week in _listed(top, key):
        if type(week) is not int or not 1 <= week <= last:
            raise top.error(key, f"must be a list of weeks from 1 to {last}, and cannot hold {week!r}")
        weeks.add(week)
    return sorted(weeks)


def _dates(top: Table, first_week: int) -> dict[int, str]:
    if "first_date" not in top.values and "skip_dates" not in top.values:
        return {}
    day = _date(top, "first_date", top.get("first_date"))
    skipped = {_date(top, "skip_dates", value) for value in _listed(top, "skip_dates")}
    if stray := sorted(date for date in skipped if date.weekday() != day.weekday()):
        raise top.error("skip_dates", f"{stray[0]} is not on the same day of the week as first_date")
    dates = {}
    for week in range(first_week, MAX_WEEKS + 1):
        while day in skipped:
            day += _WEEK
        dates[week] = day.isoformat()
        day += _WEEK
    return dates


def _date(top: Table, key: str, value: object) -> datetime.date:
    with suppress(ValueError):
        date = datetime.date.fromisoformat(str(value))
        if date.year < 9000:  # leave room for a season
            return date
    raise top.error(key, f"must be a date such as 2025-09-02, not {value}")


def _schedule(table: Table, roster: Roster) -> dict[int, list[Pairing]]:
    schedule = {}
    for key in table.values:
        if not (key.isdecimal() and len(key) < 4 and 1 <= int(key) <= MAX_WEEKS) or int(key) in schedule:
            raise table.error(key, f"each key is the number of a week of its own, 1 to {MAX_WEEKS}")
        schedule[int(key)] = _pairings(table, key, roster)
    return schedule


def _pairings(table: Table, week: str, roster: Roster) -> list[Pairing]:
    """A week's pairs. A team has a bye if it is left out, or set against `bye` or a team that is not in that week."""
    pairs = table.get(week)
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise table.error(week, 'must be a list of pairs, such as [["Owls", "Larks"], ["Jays", "Wrens"]]')
    unpaired, pairings = dict.fromkeys(roster.teams_in(int(week))), list[Pairing]()
    for teams in _teams_named(table, week, pairs, roster):
        sides = [team for team in teams if team in unpaired]
        for team in sides:
            del unpaired[team]
        if sides:
            pairings.append((sides[0], sides[1] if len(sides) == 2 else None))
    return pairings + [(team, None) for team in unpaired]


def _teams_named(table: Table, week: str, pairs: list[list[object]], roster: Roster) -> Iterator[list[str]]:
    """The teams of each pair, without `bye`. A name that is unknown or comes twice is refused."""
    known, named = roster.team_keys(), set[str]()
    for pair in pairs:
        names = [str(name) for name in pair if name_key(str(name)) != BYE]
        for name in names:
            if name_key(name) not in known:
                raise table.error(week, f"unknown team {name!r}{suggestion(name, roster.teams)}")
            if known[name_key(name)] in named:
                raise table.error(week, f"{name!r} bowls twice")
            named.add(known[name_key(name)])
        yield [known[name_key(name)] for name in names]
