"""Who meets whom, and on which lanes. No week depends on a later one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from playthrough.bowling.league.calendar import Pairing
from playthrough.bowling.league.rules import Rules


@dataclass(frozen=True, slots=True)
class Fixture:
    """A match on a pair of lanes, such as `3-4`. `opponent` is None for a bye."""

    lanes: str
    team: str
    opponent: str | None


def first_lane(lanes: str) -> int:
    """The 3 of `3-4`, by which pairs of lanes are sorted; 0 for none."""
    return int(lanes.partition("-")[0] or 0)


class Draw:
    """The fixtures of each week: as the rules write them, by the standings, or as a round robin."""

    def __init__(self, rules: Rules) -> None:
        self.roster, self.calendar = rules.roster, rules.calendar
        self._round_robin: dict[int, list[Fixture]] = {}
        self._visits = Counter[tuple[str | None, int]]()  # of a team to a pair of lanes

    def goes_by_standings(self, week: int) -> bool:
        """Whether this is a position round whose pairs the rules leave open."""
        return week in self.calendar.position_rounds and week not in self.calendar.pairings

    def is_drawn(self, week: int) -> bool:
        return not self.calendar.pairings or week in self.calendar.pairings or self.goes_by_standings(week)

    def position_round(self, ranked: Sequence[str]) -> list[Fixture]:
        """First against second, third against fourth, and so on."""
        return self._on_lanes(list(zip_longest(ranked[::2], ranked[1::2])))

    def fixtures(self, week: int) -> list[Fixture]:
        """The fixtures of a week that does not go by the standings."""
        if week in self.calendar.pairings:
            return self._on_lanes(self.calendar.pairings[week])
        for each in range(self.calendar.first_week + len(self._round_robin), week + 1):
            self._round_robin[each] = [] if each in self.calendar.position_rounds else self._next_round(each)
        return self._round_robin[week]

    def _on_lanes(self, pairings: Sequence[Pairing], lanes: Sequence[int] = ()) -> list[Fixture]:
        firsts = [self.calendar.first_lane + 2 * pair for pair in lanes or range(len(pairings))]
        return [Fixture(f"{lane}-{lane + 1}", *pairing) for lane, pairing in zip(firsts, pairings, strict=True)]

    def _next_round(self, week: int) -> list[Fixture]:
        turn = week - sum(position < week for position in self.calendar.position_rounds)
        pairings = round_robin(self._seats(week), turn)
        return self._on_lanes(pairings, self._spread(pairings, turn))

    def _seats(self, week: int) -> list[str | None]:
        """The teams in their places in the round robin. One that leaves frees its place for the next that joins."""
        seated: list[str] = []
        teams = self.roster.teams
        for name, team in teams.items():
            if team.weeks.first <= week:
                freed = (seat for seat, other in enumerate(seated) if teams[other].weeks.last < team.weeks.first)
                seat = next(freed, len(seated))
                seated[seat : seat + 1] = [name]
        return [name if teams[name].weeks.include(week) else None for name in seated]

    def _spread(self, pairings: Sequence[Pairing], turn: int) -> list[int]:
        """A pair of lanes for each match: the free one that its teams have had least. Matches take turns to choose."""
        free, chosen = list(range(len(pairings))), {}
        for index in sorted(free, key=lambda index: (index - turn + 1) % len(pairings)):
            team, opponent = pairings[index]
            pair = min(free, key=lambda pair: self._visits[team, pair] ** 2 + self._visits[opponent, pair] ** 2)
            free.remove(pair)
            chosen[index] = pair
            self._visits.update((name, pair) for name in pairings[index] if name)
        return [chosen[index] for index in range(len(pairings))]


def round_robin(teams: Sequence[str | None], turn: int) -> list[Pairing]:
    """The pairs of one turn. The first is 1 v 2, 3 v 4 and so on; then team 1 stays, and the others move round it.

    None is an empty place. Two teams that would each have a bye meet each other.
    """
    seats = [*teams, None] if len(teams) % 2 else [*teams]
    if not seats:
        return []
    ring = seats[2::2] + seats[1::2][::-1]
    shift = (turn - 1) % len(ring)
    order = [seats[0], *ring[shift:], *ring[:shift]]
    pairs: list[list[str]] = []
    for index in range(len(order) // 2):
        pair = [team for team in (order[index], order[-1 - index]) if team is not None]
        waiting = next((other for other in pairs if len(other) == 1), None) if len(pair) == 1 else None
        if waiting:
            waiting += pair
        elif pair:
            pairs.append(pair)
    return [(pair[0], pair[1] if len(pair) == 2 else None) for pair in pairs]
