"""A season as tables."""

from playthrough.bowling.league.matches import Line, Result
from playthrough.bowling.league.season import Season
from playthrough.bowling.output.grid import Cell, Grid


def title(season: Season) -> str:
    return f"{season.name}, after week {season.week}"


def tables(season: Season, *, whole: bool) -> list[Grid]:
    """The standings, the last week and the bowlers; with `whole`, also the lineups and the earlier weeks."""
    latest = [result for result in season.results if result.week == season.week]
    grids = [_standings(season), _results(f"Week {season.week}", latest, weeks=False), _bowlers(season)]
    if whole:
        grids += [_lineups(f"Week {season.week} lineups", latest), _results("All weeks", season.results, weeks=True)]
    return [grid.filled() for grid in grids if grid.rows]


def _standings(season: Season) -> Grid:
    places = [standing.place for standing in season.standings]
    rows = [
        [s.place, s.team, s.won, s.lost, s.unearned or None, s.pins, s.scratch_pins, _tied(places, s.place)]
        for s in season.standings
    ]
    return Grid("Standings", ["Place", "Team", "Won", "Lost", "Unearned", "Pins", "Scratch pins", "Note"], rows)


def _tied(places: list[int], place: int) -> str | None:
    return "tied" if places.count(place) > 1 else None


def _game_headers(results: list[Result]) -> list[str]:
    return [f"Game {number + 1}" for number in range(max((len(result.games) for result in results), default=0))]


def _results(name: str, results: list[Result], *, weeks: bool) -> Grid:
    games = _game_headers(results)

    def row(result: Result) -> list[Cell]:
        pins: list[Cell] = [*result.games, sum(result.games)] if result.games else [None] * (len(games) + 1)
        absent = ", ".join(line.bowler or "" for line in result.lines if line.status == "absent")
        return [result.week if weeks else None, result.team, *pins, result.won, _against(result), absent or None]

    return Grid(name, ["Week", "Team", *games, "Total", "Points", "Against", "Absent"], list(map(row, results)))


def _against(result: Result) -> str:
    needed = f"needed {', '.join(map(str, result.against))}"
    wording = {
        "match": f"{result.opponent}",
        "forfeit": f"{result.opponent} (forfeited)",
        "unopposed": f"{result.opponent} (away; {needed})",
        "bye": f"bye ({needed})",
    }
    return wording[result.status]


def _lineups(name: str, results: list[Result]) -> Grid:
    rows: list[list[Cell]] = []
    sums = set()
    for result in results:
        if result.lines:
            rows += [[result.team, *_line(line)] for line in result.lines]
            sums.add(len(rows))
            rows.append([result.team, "Total with handicap", None, None, *result.games, sum(result.games)])
    return Grid(name, ["Team", "Bowler", "Average", "Handicap", *_game_headers(results), "Series"], rows, sums)


def _line(line: Line) -> list[Cell]:
    name = {"bowled": line.bowler, "absent": f"{line.bowler} (absent)", "vacant": "(vacant)"}[line.status]
    return [name, line.average, line.handicap, *line.scores, sum(score or 0 for score in line.scores)]


def _bowlers(season: Season) -> Grid:
    headers = ["Bowler", "Team", "Games", "Pins", "Average", "Next handicap", "High game", "High series"]
    rows = [
        [b.bowler, b.team or "(substitute)", b.games, b.pins, b.average, b.handicap, b.high_game, b.high_series]
        for b in season.bowlers
    ]
    return Grid("Bowlers", headers, rows)
