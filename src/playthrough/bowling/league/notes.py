"""What the secretary should confirm, since it may be a missing row, date or key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from playthrough.bowling.errors import shown
from playthrough.bowling.league.entries import TeamSheet
from playthrough.bowling.league.lineups import Lineup
from playthrough.bowling.league.pairing import Fixture
from playthrough.bowling.league.replay import Replay
from playthrough.bowling.league.roster import Member
from playthrough.bowling.league.rules import Rules
from playthrough.bowling.reading.dates import ISO
from playthrough.bowling.records import Record, name_key
from playthrough.bowling.stats import order_warning

_WEEKS_AWAY = 4  # in a row and unexplained, before it looks as if someone has left

_Attendance = dict[tuple[Member, str], list[int]]  # weeks, by member and team


def notes(replay: Replay, records: Sequence[Record]) -> list[str]:
    found = [*_on_dates(replay.rules, records), *_on_weeks(replay)]
    found += [*_on_team_size(replay), *_on_teams(replay), *_on_members(replay)]
    for week, lineups in replay.lineups.items():
        for fixture in replay.fixtures(week):
            found += [f"week {week}: {note}" for note in _on_match(replay.rules, fixture, lineups)]
    return found


def _on_dates(rules: Rules, records: Sequence[Record]) -> Iterator[str]:
    if records and not any(record.week or record.date for record in records):
        week = rules.calendar.first_week
        yield f"no week is given, so this is taken as week {week}; add a Week column, or name the file like week3.csv"
    if warning := order_warning(records):
        yield warning
    for week, date in _unclear_dates(records):
        yield f"week {week}: the date {shown(date)} is unclear, so all counts as bowled on time; write it as 2025-03-14"
    for week in _listed_late(records):
        fix = "if it was made up late, give its Date, or it changes the handicaps of the weeks between"
        yield f"week {week} is listed after a later week; {fix}"


def _unclear_dates(records: Sequence[Record]) -> Iterator[tuple[int, str]]:
    """Each week that has several dates, with the first of them that cannot be put in order."""
    dates: dict[int, set[str]] = defaultdict(set)
    for record in records:
        if record.week and record.date:
            dates[record.week].add(record.date)
    for week, own in dates.items():
        if len(own) > 1 and (unclear := sorted(date for date in own if not ISO.fullmatch(date))):
            yield week, unclear[0]


def _listed_late(records: Sequence[Record]) -> list[int]:
    """The weeks that follow a later week of the same bowler in a table, with no date to explain it."""
    above: dict[tuple[str, str, str], Record] = {}
    forward, late = 0, []
    for record in records:
        key = (record.file, record.place.rpartition("row")[0], name_key(record.bowler))
        before, above[key] = above.get(key, record), record
        if before.week and record.week:
            forward += record.week > before.week
            if record.week < before.week and record.date in (None, before.date):
                late.append(record.week)
    return sorted(set(late)) if len(late) <= forward else []  # else the newest week is simply listed first


def _on_weeks(replay: Replay) -> Iterator[str]:
    calendar, order = replay.rules.calendar, replay.chronology
    for week in range(calendar.first_week, replay.week):
        night = replay.nights.get(week)
        if night is None:
            yield f"week {week} has no scores"
        elif min(order.moment(week, s) for sheet in night.values() for s in sheet.scores()) > order.start_of(week + 1):
            yield f"week {week} is dated after week {week + 1}, so it counts as made up late"
    for week, night in replay.waiting.items():
        teams = ", ".join(team for team, sheet in night.items() if sheet.games)
        fix = "the `week` option counts them now"
        yield f"week {week}: the scores of {teams} wait until the league bowls that week; {fix}"
    if not calendar.pairings and calendar.last_week is None and len(replay.rules.roster.teams) > 2:
        yield "the rules have no [schedule], so the teams meet in a round robin"


def _on_team_size(replay: Replay) -> Iterator[str]:
    rules = replay.rules
    sheets = [sheet for night in replay.nights.values() for sheet in night.values()]
    most = max((len(sheet.present(number)) for sheet in sheets for number in rules.game_numbers), default=0)
    if not rules.team_size_stated and 0 < most < rules.team_size and len(sheets) > 2:
        yield f"lineups have {rules.team_size} places, but none had more than {most} bowlers; set team_size"


def _on_teams(replay: Replay) -> Iterator[str]:
    """Teams that look as if they joined late, although the rules do not say so."""
    for name, team in replay.rules.roster.teams.items():
        if team.weeks.dated:
            continue
        seen = [week for week, night in replay.nights.items() if night.get(name, TeamSheet()).games]
        due = list(filter(team.weeks.include, replay.nights))
        if seen and any(week < seen[0] for week in due):
            yield f"{name} has no scores before week {seen[0]}; if it joined then, give it first_week = {seen[0]}"
        elif not seen and len(due) > 1:
            yield f"{name} has no scores at all; if it joins later, give it a first_week"


def _on_members(replay: Replay) -> Iterator[str]:
    """Absent scores that the sheet does not ask for, where they look like someone who joined, moved or left."""
    seen, assumed = _attendance(replay)
    for (member, team), absent in assumed.items():
        if listing := replay.rules.roster.listing(member, absent[0]):
            who = f"{member.name} of {team}"
            if not listing.weeks.dated:
                yield from _on_joining(who, seen[member, team], absent, len(replay.nights))
            if listing.weeks.include(replay.week + 1):
                yield from _on_leaving(who, seen[member, team], absent)


def _attendance(replay: Replay) -> tuple[_Attendance, _Attendance]:
    """The weeks in which the sheet names each member of a team, and those in which an absence is assumed."""
    seen: _Attendance = defaultdict(list)
    assumed: _Attendance = defaultdict(list)
    for week, lineups in replay.lineups.items():
        for team, lineup in lineups.items():
            for member in replay.nights[week].get(team, TeamSheet()).positions:
                seen[member, team].append(week)
            for entrant in lineup.entrants:
                if entrant.member and not entrant.named:
                    assumed[entrant.member, team].append(week)
    return seen, assumed


def _on_joining(who: str, seen: Sequence[int], absent: Sequence[int], weeks_bowled: int) -> Iterator[str]:
    if seen and absent[0] < seen[0]:
        when, fix = f"before week {seen[0]}", f"first_week = {seen[0]}"
    elif not seen and weeks_bowled > 1:
        when, fix = "yet", "a first_week"
    else:
        return
    yield (
        f"{who} is not on the sheet {when}, but counts as absent from week {absent[0]}; "
        f"give one who joined late {fix}, or else write 'absent'"
    )


def _on_leaving(who: str, seen: Sequence[int], absent: Sequence[int]) -> Iterator[str]:
    if seen and sum(week > seen[-1] for week in absent) >= _WEEKS_AWAY:
        yield f"{who} is not on the sheet after week {seen[-1]}, but counts as absent; give one who left a last_week"


def _on_match(rules: Rules, fixture: Fixture, lineups: dict[str, Lineup]) -> Iterator[str]:
    sides = {team: lineups[team] for team in (fixture.team, fixture.opponent) if team}
    bowled = {number for lineup in sides.values() for entrant in lineup.entrants for number in entrant.scores}
    if not bowled:
        yield (
            f"{fixture.team} against {fixture.opponent} has no scores yet"
            if fixture.opponent
            else f"{fixture.team} has no scores, so its bye earns nothing"
        )
        return
    for number in rules.game_numbers:
        if number not in bowled:
            yield f"game {number} has no scores for {' or '.join(sides)}, so its points and those of the series wait"
    for team, lineup in sides.items():
        lost = sorted(bowled - lineup.places.keys())
        if not lineup.entrants:
            yield f"{team} has no scores, so it forfeits"
        elif lost:
            games = f" game {' and '.join(map(str, lost))}" if lineup.places else ""
            yield f"{team} has no legal lineup of {rules.legal_lineup}, so it forfeits{games}"
