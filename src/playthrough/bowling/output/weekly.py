"""The weekly sheet of a league: two pages to hand out, and an archive that is not printed."""

from dataclasses import replace
from itertools import groupby

from playthrough.bowling.league.bowlers import Bowler
from playthrough.bowling.league.season import SeasonFigures
from playthrough.bowling.output import season_tables
from playthrough.bowling.output.grid import Cell, Grid, left_out, render
from playthrough.bowling.output.xlsx import Book

_PROVISIONAL = "Provisional: some scores could not be counted."


def as_page(season: SeasonFigures) -> str:
    return render(
        "weekly.html",
        title=season_tables.title(season),
        caution=_PROVISIONAL if season.problems else "",
        notes=_notes(season),
        front=_front(season),
        rosters=_rosters(season),
        archive=[*_lineups_by_week(season), season_tables.bowlers_table(season)],
    )


def as_workbook(season: SeasonFigures) -> bytes:
    book = Book(season_tables.title(season))
    book.add_stacked("Weekly sheet", _front(season), caution=_PROVISIONAL if season.problems else "")
    book.add_side_by_side("Rosters", _rosters(season))
    latest = season_tables.latest(season)
    archive = [
        replace(season_tables.standings_table(season), title="Standings"),
        season_tables.results_table(f"Week {season.week}", latest),
        season_tables.bowlers_table(season),
        season_tables.lineups_table(f"Week {season.week} lineups", latest),
        season_tables.results_table("All weeks", season.results, weeks=True),
        Grid("Notes", ["Note"], [[note] for note in _notes(season)]),
    ]
    for grid in archive:
        if grid.rows:
            book.add_table(grid, printed=False)
    return book.close()


def terminal_tables(season: SeasonFigures) -> list[Grid]:
    grids = [
        season_tables.standings_table(season),
        season_tables.results_table(f"Week {season.week}", season_tables.latest(season)),
        *map(season_tables.next_week_table, filter(None, [season.next_week])),
        season_tables.bowlers_table(season),
    ]
    return [grid for grid in grids if grid.rows]


def _notes(season: SeasonFigures) -> list[str]:
    return [*left_out(season.problems), *(f"Note: {warning}" for warning in season.warnings)]


def _front(season: SeasonFigures) -> list[Grid]:
    grids = [
        season_tables.standings_table(season),
        season_tables.results_table(f"Week {season.week}", season_tables.latest(season), absent=False),
        *map(season_tables.next_week_table, filter(None, [season.next_week])),
        season_tables.highs_table(season),
    ]
    return [grid for grid in grids if grid.rows]


def _lineups_by_week(season: SeasonFigures) -> list[Grid]:
    grids = []
    for week, group in groupby(season.results, lambda result: result.week):
        results = list(group)
        grids.append(season_tables.lineups_table(f"Week {week} lineups", results))
        grids.append(season_tables.results_table(f"Week {week} results", results))
    return grids[::-1]


def _rosters(season: SeasonFigures) -> list[Grid]:
    """The teams and substitutes as two tables of about one length, to stand side by side."""
    has_points = any(bowler.points for bowler in season.rosters)
    headers = ["Bowler", "Avg", "Hdcp", "Games", "Pins", "HG", "HS", *["Pts"] * has_points]

    def row(bowler: Bowler) -> list[Cell]:
        figures = bowler.games or None, bowler.pins or None, bowler.high_game, bowler.high_series
        points = [bowler.points] * has_points
        return [bowler.bowler, bowler.next_average, bowler.handicap, *figures, *points]

    rows: list[list[Cell]] = []
    headings = []
    for team, group in groupby(season.rosters, lambda bowler: bowler.team):
        headings.append(len(rows))
        rows += [[team or "Substitutes", *[None] * (len(headers) - 1)], *map(row, group)]
    middle = min([*headings[1:], len(rows)], key=lambda start: abs(len(rows) - 2 * start))
    name = f"Averages and handicaps for week {season.next_week.week}" if season.next_week else "Final averages"
    left = Grid(name, headers, rows[:middle], {start for start in headings if start < middle})
    right = Grid(name, headers, rows[middle:], {start - middle for start in headings if start >= middle})
    return [left, right] if right.rows else [left]
