"""Each bowler's season so far, and the season's highs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from playthrough.bowling.league.averages import serving_average
from playthrough.bowling.league.matches import Line, Result, tidy_points
from playthrough.bowling.league.roster import Member
from playthrough.bowling.league.rules import Rules

_HIGHS_OF_A_KIND = 3
_KINDS = ("game", "series", "handicap game", "handicap series")


@dataclass(frozen=True, slots=True, kw_only=True)
class Bowler:
    """A bowler's figures. `average` is of the games bowled; `next_average` and `handicap` serve on the next night."""

    bowler: str
    team: str | None
    games: int
    pins: int
    average: int | None
    handicap: int | None
    high_game: int | None
    high_series: int | None
    next_average: int | None = None
    points: float = 0  # won against single bowlers


@dataclass(frozen=True, slots=True, kw_only=True)
class High:
    """One of the best scores of a kind, such as `team handicap series`. A carried one has no week."""

    kind: str
    name: str
    score: int
    week: int | None


def bowlers_after(rules: Rules, results: list[Result], week: int) -> dict[Member, Bowler]:
    """The figures of every member. `team` is the last that the bowler had joined by this week, or else the first."""
    nights: dict[str | None, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for line in result.lines:
            if line.status == "bowled":
                nights[line.bowler][result.week].append(line)
    return {m: _bowler(rules, m, list(nights[m.name].values()), week) for m in rules.roster.members.values()}


def _bowler(rules: Rules, member: Member, nights: list[list[Line]], week: int) -> Bowler:
    series = [_games_bowled(night) for night in nights]
    scores = [score for night in series for score in night]
    games, pins = member.games + len(scores), member.pins + sum(scores)
    serving = serving_average(rules, member, games, pins)
    listings = rules.roster.listings[member]
    joined = [listing for listing in listings if listing.weeks.first <= week] or listings[:1]
    return Bowler(
        bowler=member.name,
        team=joined[-1].team,
        games=games,
        pins=pins,
        average=pins // games if games else None,
        handicap=None if serving is None else rules.handicap.of(serving),
        high_game=_best(scores, member.high_game),
        high_series=_best([sum(night) for night in series if len(night) == rules.games], member.high_series),
        next_average=serving,
        points=tidy_points(sum(line.points for night in nights for line in night)),
    )


def _games_bowled(lines: list[Line]) -> list[int]:
    return [score for line in lines for score in line.scores if score is not None]


def _best(scores: list[int], carried: int | None) -> int | None:
    return max([*scores, carried] if carried else scores, default=None)


def highs(rules: Rules, results: list[Result]) -> list[High]:
    """The three best bowlers and teams in each kind of score, each with their own best. The earlier wins a tie."""
    by_kind: dict[str, dict[str, High]] = {f"{who}{kind}": {} for who in ("", "team ") for kind in _KINDS}
    for kind, name, score, week in _scores(rules, results):
        best = by_kind[kind].get(name)
        if score > (best.score if best else 0):
            by_kind[kind][name] = High(kind=kind, name=name, score=score, week=week)
    return [
        high
        for kind, best_of_each in by_kind.items()
        if (rules.handicap.percent or "handicap" not in kind) and (rules.games > 1 or "series" not in kind)
        for high in sorted(best_of_each.values(), key=lambda high: (-high.score, high.week or 0))[:_HIGHS_OF_A_KIND]
    ]


def _scores(rules: Rules, results: list[Result]) -> Iterator[tuple[str, str, int, int | None]]:
    for member in rules.roster.members.values():
        yield "game", member.name, member.high_game or 0, None
        yield "series", member.name, member.high_series or 0, None
    for result in results:
        nights = [("team ", result.team, list(filter(None, result.scratch_games)))]
        nights.append(("team handicap ", result.team, list(filter(None, result.games))))
        for line in result.lines:
            if line.status == "bowled" and line.bowler:
                scores = _games_bowled([line])
                nights += [("", line.bowler, scores), ("handicap ", line.bowler, [s + line.handicap for s in scores])]
        for kind, name, scores in nights:
            yield f"{kind}game", name, max(scores, default=0), result.week
            if len(scores) == rules.games:
                yield f"{kind}series", name, sum(scores), result.week
