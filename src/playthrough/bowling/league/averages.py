"""Each bowler's average at any moment of a season."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate

from playthrough.bowling.league.chronology import Chronology, Moment
from playthrough.bowling.league.entries import Night
from playthrough.bowling.league.roster import Member
from playthrough.bowling.league.rules import Rules


class Averages:
    """The games of every bowler, in the order of bowling."""

    def __init__(self, rules: Rules, nights: Mapping[int, Night], chronology: Chronology) -> None:
        self.rules = rules
        games: dict[Member, list[tuple[Moment, int]]] = defaultdict(list)
        for week, night in nights.items():
            for sheet in night.values():
                for member, own in sheet.games.items():
                    games[member] += [(chronology.moment(week, score), score.pins) for score in own.values()]
        self._games = {member: sorted(games[member]) for member in rules.roster.members.values()}
        self._pins = {
            member: list(accumulate((pins for _, pins in own), initial=member.pins))
            for member, own in self._games.items()
        }

    def games_before(self, member: Member, moment: Moment) -> int:
        return member.games + bisect_left(self._games[member], (moment, 0))

    def at(self, member: Member, moment: Moment) -> int | None:
        """The average that serves for a series. A bowler who has none sets it with that night's own games."""
        games = self.games_before(member, moment)
        average = serving_average(self.rules, member, games, self._pins[member][games - member.games])
        if average is not None:
            return average
        tonight = [pins for when, pins in self._games[member][: self.rules.games] if when == moment]
        return sum(tonight) // len(tonight) if tonight else None


def serving_average(rules: Rules, member: Member, games: int, pins: int) -> int | None:
    """The average that a handicap comes from, after so many games."""
    if member.entering is not None and games < rules.entering_games:
        return member.entering
    return pins // games if games else None
