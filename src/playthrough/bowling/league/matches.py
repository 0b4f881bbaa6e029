"""The points of a match, for teams and for single bowlers."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from playthrough.bowling.league.lineups import Entrant, Lineup
from playthrough.bowling.league.pairing import Fixture
from playthrough.bowling.league.rules import Rules

_Outcome = Literal["won", "tied", "lost", "unearned"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One bowler, absentee or vacancy of a lineup. `scores` holds None for a game that it did not fill."""

    bowler: str | None
    status: str  # bowled, absent or vacant
    average: int
    handicap: int
    scores: tuple[int | None, ...]
    points: float = 0  # won against single bowlers


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One team's night. `games` and `against` include handicaps; a game with no legal lineup is 0."""

    week: int
    team: str
    opponent: str | None
    status: str  # match, bye, unopposed or forfeit
    lanes: str = ""
    lines: tuple[Line, ...] = ()
    games: tuple[int, ...] = ()
    scratch_games: tuple[int, ...] = ()
    against: tuple[int, ...] = ()
    won: float = 0
    lost: float = 0
    unearned: float = 0


class _Tally(NamedTuple):
    """Pins with handicap, and the `target` that earns the points where there is no opponent."""

    pins: int
    target: int | None
    entrant: Entrant | None = None


def play_match(rules: Rules, week: int, fixture: Fixture, ours: Lineup, theirs: Lineup) -> list[Result]:
    """The result of each side. A game for which neither has a score is yet to be bowled, and so is the series."""
    bowled = {number for lineup in (ours, theirs) for entrant in lineup.entrants for number in entrant.scores}
    if not bowled:
        return []
    results = [_result(rules, week, fixture, ours, theirs, bowled)]
    if fixture.opponent is not None:
        reverse = Fixture(fixture.lanes, fixture.opponent, fixture.team)
        results.append(_result(rules, week, reverse, theirs, ours, bowled))
    return sorted(results, key=lambda result: result.status == "forfeit")


def _result(rules: Rules, week: int, fixture: Fixture, ours: Lineup, theirs: Lineup, bowled: Collection[int]) -> Result:
    totals: dict[_Outcome, float] = defaultdict(int)
    by_entrant: dict[Entrant | None, float] = defaultdict(int)
    share_of_tie = 0.5 if rules.points.split_ties else 0
    for points, mine, other in _contests(rules, ours, theirs, bowled):
        outcome = _outcome(mine, other, is_bye=fixture.opponent is None)
        totals[outcome] += points
        if mine and outcome in ("won", "tied"):
            by_entrant[mine.entrant] += points if outcome == "won" else points * share_of_tie
    numbers = rules.game_numbers if ours.places else ()
    games, their_games = _team_tallies(rules, ours), _team_tallies(rules, theirs)
    return Result(
        week=week,
        team=fixture.team,
        opponent=fixture.opponent,
        status=_status(fixture, ours, theirs),
        lanes=fixture.lanes,
        lines=tuple(_line(rules, entrant, by_entrant[entrant]) for entrant in ours.entrants),
        games=tuple(games[number].pins if number in games else 0 for number in numbers),
        scratch_games=tuple(sum(each.scores[number] for each in ours.places.get(number, ())) for number in numbers),
        against=tuple(_to_beat(games.get(number), their_games.get(number)) for number in numbers),
        won=tidy_points(totals["won"] + totals["tied"] * share_of_tie),
        lost=tidy_points(totals["lost"] + totals["tied"] * share_of_tie),
        unearned=totals["unearned"],
    )


def _contests(
    rules: Rules, ours: Lineup, theirs: Lineup, bowled: Collection[int]
) -> Iterator[tuple[int, _Tally | None, _Tally | None]]:
    """The points at stake and both tallies: for each game and the series, of the team and of each of its places."""
    points = rules.points
    rivals = [(points.game, points.series, _team_tallies(rules, ours), _team_tallies(rules, theirs))]
    if points.bowler_game or points.bowler_series:
        for place in range(rules.team_size):
            tallies = _place_tallies(rules, ours, place), _place_tallies(rules, theirs, place)
            rivals.append((points.bowler_game, points.bowler_series, *tallies))
    for game_points, series_points, mine, other in rivals:
        for number in bowled:
            yield game_points, mine.get(number), other.get(number)
        if len(bowled) == rules.games:
            yield series_points, _series(rules, list(mine.values())), _series(rules, list(other.values()))


def _outcome(ours: _Tally | None, theirs: _Tally | None, *, is_bye: bool) -> _Outcome:
    """How one contest ends. A side without a tally had no legal lineup."""
    if ours is None:
        return "unearned" if is_bye else "lost"
    if theirs is None:
        return "won" if ours.target is not None and ours.pins >= ours.target else "unearned"
    if ours.pins == theirs.pins:
        return "tied"
    return "won" if ours.pins > theirs.pins else "lost"


def _team_tallies(rules: Rules, lineup: Lineup) -> dict[int, _Tally]:
    return {
        number: _Tally(sum(_pins(rules, each, number) for each in places), sum(_target(rules, each) for each in places))
        for number, places in lineup.places.items()
    }


def _place_tallies(rules: Rules, lineup: Lineup, place: int) -> dict[int, _Tally]:
    """The games of one place. An absent or vacant score can beat a bowler, but earns nothing against nobody."""
    tallies = {}
    for number, places in lineup.places.items():
        entrant = places[place]
        target = _target(rules, entrant) if entrant.status == "bowled" else None
        tallies[number] = _Tally(_pins(rules, entrant, number), target, entrant)
    return tallies


def _series(rules: Rules, games: Sequence[_Tally]) -> _Tally | None:
    if not games:
        return None
    targets = [game.target for game in games if game.target is not None]
    target = sum(targets) if len(targets) == rules.games else None
    return _Tally(sum(game.pins for game in games), target, games[-1].entrant)


def _pins(rules: Rules, entrant: Entrant, number: int) -> int:
    return entrant.scores[number] + rules.handicap.of(entrant.average)


def _target(rules: Rules, entrant: Entrant) -> int:
    return entrant.average - rules.bye_less + rules.handicap.of(entrant.average)


def _to_beat(ours: _Tally | None, theirs: _Tally | None) -> int:
    if theirs:
        return theirs.pins
    return ours.target if ours and ours.target is not None else 0


def _status(fixture: Fixture, ours: Lineup, theirs: Lineup) -> str:
    if not ours.places:
        return "forfeit"
    if fixture.opponent is None:
        return "bye"
    return "match" if theirs.places else "unopposed"


def _line(rules: Rules, entrant: Entrant, points: float) -> Line:
    return Line(
        bowler=entrant.member.name if entrant.member else None,
        status=entrant.status,
        average=entrant.average,
        handicap=rules.handicap.of(entrant.average),
        scores=tuple(entrant.scores.get(number) for number in rules.game_numbers),
        points=tidy_points(points),
    )


def tidy_points(points: float) -> float:
    """Points as they are shown: whole ones as whole. They come in halves, which floats hold exactly."""
    return int(points) if points == int(points) else points
