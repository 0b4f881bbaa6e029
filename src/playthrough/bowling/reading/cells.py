"""What the score cells of a row hold: balls, totals, or the marks of an absence."""

import re
from collections.abc import Sequence

from playthrough.bowling.errors import BowlingError, shown, within
from playthrough.bowling.reading.absences import NotBowled, is_no_game, read_mark
from playthrough.bowling.reading.balls import ball_columns, choose_reader
from playthrough.bowling.reading.dates import looks_like_date
from playthrough.bowling.reading.headings import Columns, is_notation
from playthrough.bowling.reading.rows import UNSAVED, DateCell, Row, cell_at, whole_number
from playthrough.bowling.scoring.game import PERFECT, Game
from playthrough.bowling.scoring.notation import read_words, words_of

Outcome = Game | int | NotBowled  # a number is a game of which only the total was kept
Found = tuple[int | None, int | None, Outcome | BowlingError]  # with the week and the number that its column gives
_SAMPLE = 100
_DECIMAL_ZERO = re.compile(r"(?<=\d)\.00?$")


class Cells:
    """A reader of the score cells of one table."""

    def __init__(self, columns: Columns, rows: Sequence[Row], variant: str) -> None:
        self.columns, self.variant = columns, variant
        self.ball_columns = ball_columns(columns)
        self.read_balls = choose_reader(columns, [self._ball_cells(row) for row in rows[:_SAMPLE]], variant)

    def check_formulas(self, row: Row) -> None:
        """Refuse a row in which a cell that counts is a formula without a value."""
        if UNSAVED not in row.cells:
            return
        sums = {"series", "handicap"}  # these only check other cells, and so may be missing
        if self.columns.games or any(self._ball_cells(row)):
            sums.add("total")
        named = [column for role, column in self.columns.named.items() if role not in sums]
        for column in (*named, *self.ball_columns, *self.columns.games):
            if cell_at(row, column) == UNSAVED:
                cause = "this formula has no saved value; open the workbook in a spreadsheet program and save it"
                raise BowlingError(cause, place=f"column {shown(self.columns.written[column])}")

    def game(self, row: Row) -> Outcome | None:
        """The game of a row that holds one. Its balls are checked against its total."""
        total = self._total(row, self.columns.named.get("total"))
        cells = self._ball_cells(row)
        if isinstance(total, NotBowled):
            return total
        if mark := read_mark("".join(cells)):
            return mark._replace(score=mark.score or total or None)
        if not any(cells) or is_no_game("".join(cells)):
            return None if total == 0 and self.ball_columns else total  # the sum of no balls is no game
        for column in self.ball_columns:
            self._refuse_date(row, column)
        game = self.read_balls(cells, self.variant, total)
        if total is not None and not game.finished:
            raise BowlingError(f"the balls stop in frame {game.frame}, but a total of {total} is recorded")
        if total is not None and total != game.total:
            raise BowlingError(f"the balls score {game.total}, but the recorded total is {total}")
        return game

    def series(self, row: Row) -> list[Found]:
        """The games of a row that has a column for each."""
        games: list[Found] = []
        for column, number in self.columns.games.items():
            week = self.columns.weeks.get(column)
            try:
                if (game := self._game_cell(row, column)) is not None:
                    games.append((week, number, game))
            except BowlingError as error:
                games.append((week, number, within(f"week {week}, game {number}" if week else f"game {number}", error)))
        recorded = cell_at(row, self.columns.named.get("series")) or cell_at(row, self.columns.named.get("total"))
        if not games and (mark := read_mark(recorded.strip("0123456789 "))):
            return [(None, None, mark)]
        if not self.columns.weeks:
            self._check_sum(row, games, whole_number(recorded))
        return games

    def _check_sum(self, row: Row, games: list[Found], recorded: int | None) -> None:
        """The recorded series may include the handicap. It is not checked if a game is missing."""
        totals = [game if isinstance(game, int) else game.total for *_, game in games if isinstance(game, Game | int)]
        given = whole_number(cell_at(row, self.columns.named.get("handicap"))) or 0
        handicaps = (0, given, given * len(totals))
        if recorded and len(totals) == len(self.columns.games) and recorded - sum(totals) not in handicaps:
            raise BowlingError(f"the games add up to {sum(totals)}, but the recorded series is {recorded}")

    def _game_cell(self, row: Row, column: int) -> Outcome | None:
        cell = cell_at(row, column)
        self._refuse_date(row, column)
        if is_notation(cell):
            return read_words(words_of(cell), self.variant)
        return self._total(row, column)

    def _total(self, row: Row, column: int | None) -> int | NotBowled | None:
        cell = cell_at(row, column)
        if column is None or cell in ("", UNSAVED) or is_no_game(cell):
            return read_mark(cell)
        self._refuse_date(row, column)
        total = whole_number(cell)
        if total is None or total > PERFECT:
            raise BowlingError(f"a game's total must be a whole number from 0 to {PERFECT}, not {shown(cell)}")
        return total

    def _refuse_date(self, row: Row, column: int) -> None:
        cell = cell_at(row, column)
        if isinstance(cell, DateCell) or looks_like_date(cell):
            raise BowlingError(
                f"a spreadsheet has turned this cell into the date {shown(cell)}; format it as text and type it again",
                place=f"column {shown(self.columns.written[column])}",
            )

    def _ball_cells(self, row: Row) -> list[str]:
        cells = [cell_at(row, column) for column in self.ball_columns]
        return [_DECIMAL_ZERO.sub("", cell).lstrip("'") if len(cell) > 1 else cell for cell in cells]
