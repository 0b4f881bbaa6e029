"""The games of some files and their statistics, with the JSON, pages and workbooks that show them."""

from dataclasses import asdict, dataclass, field

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.output.fields import problem_json, record_json
from playthrough.bowling.output.grid import left_out, page
from playthrough.bowling.output.svg import sheets_page, sheets_svg, trends, trends_svg
from playthrough.bowling.output.tables import games_table, sheets, stats_table
from playthrough.bowling.output.xlsx import workbook
from playthrough.bowling.records import Record
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.stats import Stats, order_warning, statistics

_STATISTICS = "Bowling statistics"


@dataclass(frozen=True, slots=True)
class Summary:
    """Each bowler's figures, best average first, with the rows that they leave out and what to confirm."""

    bowlers: list[Stats]
    problems: list[BowlingError]
    warnings: list[str]

    def as_json(self) -> list[dict[str, object]]:
        """An object for each bowler, and then for each problem."""
        return [*map(asdict, self.bowlers), *map(problem_json, self.problems)]

    def as_html(self) -> str:
        return page(_STATISTICS, [stats_table(self.bowlers)], left_out(self.problems), trends=trends(self.bowlers))

    def as_svg(self) -> str:
        return trends_svg(self.bowlers)

    def as_xlsx(self) -> bytes:
        return workbook(_STATISTICS, [stats_table(self.bowlers)], left_out(self.problems))


@dataclass(frozen=True, slots=True)
class Scores:
    """The good games of some files, what is wrong with the others, and what to confirm."""

    records: list[Record] = field(default_factory=list)
    problems: list[BowlingError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, game: Game, bowler: str = "") -> "Scores":
        """One game that is in no file, so that its sheet can be drawn."""
        return cls([Record(file="", place="", bowler=bowler, total=game.total, game=game)])

    def summary(self) -> Summary:
        warnings = list(self.warnings)
        if unfinished := sum(not record.finished for record in self.records):
            warnings.append(f"unfinished games are left out: {unfinished}")
        if nameless := next((record for record in self.records if not record.bowler), None):
            fix = "head the names 'Bowler', or give the `columns` option bowler=HEADING"
            warnings.append(f"{nameless.file}: no bowler is named, so all its games count together; {fix}")
        warnings += filter(None, [order_warning(self.records)])
        return Summary(statistics(self.records), self.problems, warnings)

    def as_json(self, target: int | None = None) -> list[dict[str, object]]:
        """An object for each game, and then for each problem."""
        return [*(record_json(record, target) for record in self.records), *map(problem_json, self.problems)]

    def as_html(self) -> str:
        return sheets_page(sheets(self.records), left_out(self.problems))

    def as_svg(self) -> str:
        return sheets_svg(sheets(self.records))

    def as_xlsx(self) -> bytes:
        return workbook("Games", [games_table(self.records)], left_out(self.problems))
