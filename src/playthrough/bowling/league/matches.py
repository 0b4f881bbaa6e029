"""One night's matches: lineups, absent and vacant scores, handicaps and points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.league.entries import Lineup, Night
from playthrough.bowling.league.rules import Member, Pairing, Rules

AverageOf = Callable[[Member], int | None]  # the average that serves on the night


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One place in a team's lineup. `scores` holds None for a game that it did not fill."""

    bowler: str | None
    status: str  # bowled, absent or vacant
    average: int
    handicap: int
    scores: tuple[int | None, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One team's night. `games` and `against` include handicaps."""

    week: int
    team: str
    opponent: str | None
    status: str  # match, bye, unopposed or forfeit
    lines: tuple[Line, ...] = ()
    games: tuple[int, ...] = ()
    against: tuple[int, ...] = ()
    won: float = 0
    lost: float = 0
    unearned: float = 0


def pairings(rules: Rules, week: int) -> list[Pairing]:
    if not rules.schedule:
        return round_robin(list(rules.teams), week)
    if week not in rules.schedule:
        raise BowlingError(f"week {week} has scores but no pairings", file=rules.file, place="schedule")
    return rules.schedule[week]


def round_robin(teams: list[str], week: int) -> list[Pairing]:
    """Week 1 is 1 v 2, 3 v 4 and so on. Then the first team stays, and the others move round it."""
    seats: list[str | None] = [*teams, None] if len(teams) % 2 else [*teams]
    ring = seats[2::2] + seats[1::2][::-1]
    turn = (week - 1) % len(ring)
    order = [seats[0], *ring[turn:], *ring[:turn]]
    pairs = ([team for team in (order[i], order[-1 - i]) if team is not None] for i in range(len(order) // 2))
    return [(pair[0], pair[1] if len(pair) == 2 else None) for pair in pairs]


def play_night(rules: Rules, week: int, night: Night, average_of: AverageOf) -> Iterator[Result]:
    """A match for which neither team has a score is yet to be bowled."""
    for team, opponent in pairings(rules, week):
        sides = [
            _side(rules, Result(week=week, team=name, opponent=other, status="match"), night[name], average_of)
            for name, other in ((team, opponent), (opponent, team))
            if name is not None and name in night
        ]
        if len(sides) == 2:
            yield _match(rules, sides[0], sides[1].games)
            yield _match(rules, sides[1], sides[0].games)
        elif sides:
            yield _alone(rules, sides[0])
            if absent := sides[0].opponent:
                yield Result(week=week, team=absent, opponent=sides[0].team, status="forfeit", lost=_at_stake(rules))


def _side(rules: Rules, result: Result, lineup: Lineup, average_of: AverageOf) -> Result:
    numbers = range(1, rules.games + 1)

    def line(name: str | None, status: str, average: int, scores: dict[int, int]) -> Line:
        by_game = tuple(scores.get(number) for number in numbers)
        return Line(bowler=name, status=status, average=average, handicap=rules.handicap(average), scores=by_game)

    lines = [line(member.name, "bowled", average_of(member) or 0, games) for member, games in lineup.items()]
    open_places = {number: rules.team_size - sum(number in games for games in lineup.values()) for number in numbers}

    def fill(score: int, bowled: dict[int, int]) -> dict[int, int]:
        filled = {number: score for number in numbers if open_places[number] and number not in bowled}
        open_places.update({number: open_places[number] - 1 for number in filled})
        return filled

    # Where more are away than places are open, the lowest averages count.
    roster = [(average, member) for member in rules.teams[result.team] if (average := average_of(member)) is not None]
    for average, member in sorted(roster, key=lambda entry: entry[0]):
        if scores := fill(max(0, average - rules.absent_less), lineup.get(member, {})):
            lines.append(line(member.name, "absent", average, scores))
    while scores := fill(rules.vacant, {}):
        lines.append(line(None, "vacant", rules.vacant, scores))
    games = tuple(sum((line.scores[n - 1] or 0) + line.handicap for line in _in_game(lines, n)) for n in numbers)
    return replace(result, lines=tuple(lines), games=games)


def _in_game(lines: list[Line] | tuple[Line, ...], number: int) -> list[Line]:
    return [line for line in lines if line.scores[number - 1] is not None]


def _contests(rules: Rules, ours: tuple[int, ...], theirs: tuple[int, ...]) -> list[tuple[int, int]]:
    """The points at stake and our lead, for each game and for the series."""
    games = [(rules.game_points, mine - other) for mine, other in zip(ours, theirs, strict=True)]
    return [*games, (rules.series_points, sum(ours) - sum(theirs))]


def _at_stake(rules: Rules) -> int:
    return rules.games * rules.game_points + rules.series_points


def _match(rules: Rules, side: Result, against: tuple[int, ...]) -> Result:
    contests = _contests(rules, side.games, against)
    tied = sum(points for points, lead in contests if lead == 0) / 2 if rules.split_ties else 0
    won = sum(points for points, lead in contests if lead > 0)
    lost = sum(points for points, lead in contests if lead < 0)
    return replace(side, against=against, won=neat(won + tied), lost=neat(lost + tied))


def _alone(rules: Rules, side: Result) -> Result:
    """With no opponent, points are earned by bowling at least the team's average less a margin."""
    against = tuple(
        sum(line.average - rules.bye_less + line.handicap for line in _in_game(side.lines, number))
        for number in range(1, rules.games + 1)
    )
    won = sum(points for points, lead in _contests(rules, side.games, against) if lead >= 0)
    status = "bye" if side.opponent is None else "unopposed"
    return replace(side, status=status, against=against, won=won, unearned=_at_stake(rules) - won)


def neat(points: float) -> float:
    """Points come in halves, which floats hold exactly. Whole ones are shown as whole."""
    return int(points) if points == int(points) else points
