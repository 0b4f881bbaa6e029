"""A season's schedule: each week's date, pairs and lanes."""

from dataclasses import dataclass

from playthrough.bowling.league.pairing import Fixture, first_lane
from playthrough.bowling.league.replay import Replay
from playthrough.bowling.league.roster import MAX_WEEKS
from playthrough.text import ordinal


@dataclass(frozen=True, slots=True, kw_only=True)
class Week:
    """A week's matches. Until a position round is `decided`, its teams are places, such as `1st`."""

    week: int
    date: str | None
    position_round: bool
    decided: bool
    matches: list[Fixture]


def week_of(replay: Replay, week: int) -> Week | None:
    """The week's matches; None if the season has no such week."""
    calendar = replay.rules.calendar
    if week > (calendar.last_week or MAX_WEEKS) or not replay.draw.is_drawn(week):
        return None
    decided = not replay.draw.goes_by_standings(week) or week <= replay.week + 1
    places = [ordinal(place) for place, _ in enumerate(replay.rules.roster.teams_in(week), 1)]
    matches = replay.fixtures(week) if decided else replay.draw.position_round(places)
    return Week(
        week=week,
        date=calendar.dates.get(week),
        position_round=week in calendar.position_rounds,
        decided=decided,
        matches=sorted(matches, key=lambda match: first_lane(match.lanes)),
    )


def all_weeks(replay: Replay) -> list[Week]:
    """The weeks of the season. Where the rules give no length, each team meets each other at least once."""
    calendar, teams = replay.rules.calendar, len(replay.rules.roster.teams)
    one_round = calendar.first_week + teams + teams % 2 - 2 + len(calendar.position_rounds)
    last = calendar.last_week or max(one_round, replay.week + 1, *calendar.pairings, *calendar.position_rounds)
    return list(filter(None, (week_of(replay, week) for week in range(calendar.first_week, last + 1))))
