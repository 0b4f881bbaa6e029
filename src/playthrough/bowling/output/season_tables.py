"""A season and its schedule as tables."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from playthrough.bowling.league.matches import Line, Result
from playthrough.bowling.league.pairing import first_lane
from playthrough.bowling.league.schedule import Week
from playthrough.bowling.league.season import SeasonFigures
from playthrough.bowling.league.standings import Standing
from playthrough.bowling.output.grid import Cell, Grid


def title(season: SeasonFigures) -> str:
    if not season.results and season.next_week:
        return f"{season.name}, before week {season.next_week.week}"
    return f"{season.name}, after week {season.week}"


def latest(season: SeasonFigures) -> list[Result]:
    return [result for result in season.results if result.week == season.week]


def standings_table(season: SeasonFigures) -> Grid:
    """The standings. In a split season they are the current part's, beside the points of the earlier ones."""
    earlier = season.parts[:-1]
    won_before = [{standing.team: standing.won for standing in part.standings} for part in earlier]
    places = Counter(standing.place for standing in season.standings)

    def row(standing: Standing) -> list[Cell]:
        figures = standing.won, standing.lost, standing.unearned or None, standing.pins, standing.scratch_pins
        note = "tied" if places[standing.place] > 1 and standing.pins else None
        return [standing.place, standing.team, *figures, *(won.get(standing.team) for won in won_before), note]

    parts = [f"Won {part.first_week}-{part.last_week}" for part in earlier]
    headers = ["Place", "Team", "Won", "Lost", "Unearned", "Pins", "Scratch pins", *parts, "Note"]
    name = f"Standings from week {season.parts[-1].first_week}" if earlier else "Standings"
    return Grid(name, headers, list(map(row, season.standings))).filled()


def results_table(name: str, results: Sequence[Result], *, weeks: bool = False, absent: bool = True) -> Grid:
    """Each team's games with handicap. The first column is the week, or else the lanes."""
    games = _game_headers(results)

    def row(result: Result) -> list[Cell]:
        pins: list[Cell] = [*result.games, sum(result.games)] if result.games else [None] * (len(games) + 1)
        away = ", ".join(line.bowler or "" for line in result.lines if absent and line.status == "absent")
        return [result.week if weeks else result.lanes, result.team, *pins, result.won, _against(result), away or None]

    in_order = sorted(results, key=lambda result: (result.week, first_lane(result.lanes)))
    headers = ["Week" if weeks else "Lanes", "Team", *games, "Total", "Points", "Against", "Absent"]
    return Grid(name, headers, list(map(row, in_order))).filled()


def _game_headers(results: Sequence[Result]) -> list[str]:
    games = max((len(line.scores) for result in results for line in result.lines), default=0)
    return [f"Game {number + 1}" for number in range(games)]


def _against(result: Result) -> str:
    needed = f"needed {', '.join(map(str, result.against))}"
    wording = {
        "match": f"{result.opponent}",
        "forfeit": f"{result.opponent or 'bye'} (forfeited)",
        "unopposed": f"{result.opponent} (away; {needed})",
        "bye": f"bye ({needed})",
    }
    return wording[result.status]


def lineups_table(name: str, results: Sequence[Result]) -> Grid:
    rows: list[list[Cell]] = []
    sums = set()
    for result in results:
        rows += [[result.team, *_line(line)] for line in result.lines]
        if result.games:
            sums.add(len(rows))
            rows.append([result.team, "Total with handicap", None, None, *result.games, sum(result.games), None])
    headers = ["Team", "Bowler", "Average", "Handicap", *_game_headers(results), "Series", "Points"]
    return Grid(name, headers, rows, sums).filled()


def _line(line: Line) -> list[Cell]:
    name = {"bowled": line.bowler, "absent": f"{line.bowler or ''} (absent)", "vacant": "(vacant)"}[line.status]
    series = sum(score or 0 for score in line.scores)
    return [name, line.average, line.handicap, *line.scores, series, line.points or None]


def bowlers_table(season: SeasonFigures) -> Grid:
    headers = ["Bowler", "Team", "Games", "Pins", "Average", "Next handicap", "High game", "High series", "Points"]
    rows: list[list[Cell]] = [
        [
            *(bowler.bowler, bowler.team or "(substitute)", bowler.games, bowler.pins, bowler.average),
            *(bowler.handicap, bowler.high_game, bowler.high_series, bowler.points or None),
        ]
        for bowler in season.bowlers
    ]
    return Grid("Bowlers", headers, rows).filled()


def highs_table(season: SeasonFigures) -> Grid:
    rows = [
        ["Teams" if kind.startswith("team ") else "Bowlers", kind.removeprefix("team ").capitalize(), best]
        for kind, highs in groupby(season.highs, lambda high: high.kind)
        if (best := ",  ".join(f"{high.score} {high.name}" for high in highs))
    ]
    return Grid("Season highs", ["Of", "High", "Best three"], rows)


def next_week_table(week: Week) -> Grid:
    name = ", ".join(filter(None, (f"Next: week {week.week}", week.date, "position round" * week.position_round)))
    return Grid(name, ["Lanes", "Team", "Against"], [[m.lanes, m.team, m.opponent or "bye"] for m in week.matches])


def schedule_table(weeks: Sequence[Week]) -> Grid:
    """A row for each week, and a column for each pair of lanes."""
    used = {match.lanes for week in weeks for match in week.matches}
    lanes = sorted(used, key=first_lane)

    def row(week: Week) -> list[Cell]:
        matches = {match.lanes: f"{match.team} v {match.opponent or 'bye'}" for match in week.matches}
        return [week.week, week.date, *map(matches.get, lanes), "position round" if week.position_round else None]

    headers = ["Week", "Date", *(f"Lanes {pair}" for pair in lanes), "Note"]
    return Grid("Schedule", headers, list(map(row, weeks))).filled()
