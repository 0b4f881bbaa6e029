"""The games in a table, row by row. A bad row never stops the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from playthrough.bowling.errors import BowlingError, shown, within
from playthrough.bowling.reading.balls import ball_columns, choose_reader
from playthrough.bowling.reading.dates import iso_dates, looks_like_date
from playthrough.bowling.reading.headings import Columns, check_headings, is_notation, read_headings
from playthrough.bowling.reading.rows import UNSAVED, BrokenRow, DateCell, Row, whole_number
from playthrough.bowling.records import Record, Scores, name_key, tidy_name
from playthrough.bowling.scoring.game import PERFECT, Game
from playthrough.bowling.scoring.notation import read_words, words_of

HEADER_WITHIN = 30
_SAMPLE = 100
_NOT_BOWLED = re.compile(r"-|–|—|a|abs|absent|b|blind|v|vac|vacant|dnb|n/?a|[abv] ?\d+|\d+ ?[abv]", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((team|grand|sub|scratch|league|with|w/|\+) ?)?"
    r"(totals?|averages?|avg|sum|handicap|hdcp|hcp|high (game|series)|points( won)?)"
    r"( (total|pins|(with|w/|\+) ?(handicap|hdcp|hcp)))?[.:]?",
    re.IGNORECASE,
)
_DECIMAL_ZERO = re.compile(r"(?<=\d)\.00?$")
_WEEK = re.compile(r"(?<![a-z])(?:week|wk)[ ._#-]*([0-9]{1,3})(?![0-9])", re.IGNORECASE)


def find_header(rows: Sequence[Row]) -> tuple[int, int] | None:
    """How many columns the likeliest header explains, and its index. Titles may stand above it."""
    found = []
    for index in range(min(len(rows), HEADER_WITHIN)):
        columns = _columns(rows, index)
        if columns.hold_scores:
            found.append((len({*columns.named.values(), *ball_columns(columns), *columns.games}), -index))
    return (max(found)[0], -max(found)[1]) if found else None


def _columns(rows: Sequence[Row], header: int) -> Columns:
    return read_headings(rows[header].cells, [row.cells for row in rows[header + 1 : header + 11]])


def week_in(*titles: str) -> int | None:
    return next((int(match[1]) for title in titles if (match := _WEEK.search(title))), None)


class TableReader:
    """Reads the rows under one header. A blank week or date is that of the row above, as in merged cells."""

    def __init__(self, rows: Sequence[Row], header: int, *, file: str, where: str, variant: str, week: int | None):
        self.file, self.where, self.variant = file, where, variant
        self.columns, self.rows = _columns(rows, header), rows[header + 1 :]
        check_headings(self.columns)
        self.ball_columns = ball_columns(self.columns)
        sample = [self._ball_cells(row) for row in self.rows[:_SAMPLE]]
        self.read_balls = choose_reader(self.columns, sample, variant)
        self.dates = iso_dates(self._named(row, "date") for row in self.rows)
        self.week = week_in(*(" ".join(row.cells) for row in reversed(rows[:header]))) or week
        self.date: str | None = None
        self.above = ("", 0)  # the last bowler, and the number in the Game column
        self.games_seen = Counter[tuple[object, ...]]()

    def read_into(self, scores: Scores) -> None:
        for row in self.rows:
            place = f"{self.where} {row.number}"
            try:
                results = list(self._row(row, place))
            except BowlingError as error:
                results = [error]
            for result in results:
                if isinstance(result, Record):
                    scores.records.append(result)
                else:
                    scores.problems.append(within(place, result, file=self.file))

    def _row(self, row: Row, place: str) -> Iterator[Record | BowlingError]:
        if self._is_no_game(row):
            return
        self._check_shape(row)
        if UNSAVED in row.cells:
            self._check_formulas(row)
        if week := self._named(row, "week"):
            self.week = week_in(week) or whole_number(week) or None
            if self.week is None:
                raise BowlingError(f"the week must be a whole number, 1 or more, not {shown(week)}")
        self.date = self.dates[self._named(row, "date")] or self.date
        bowler, label = tidy_name(self._bowler(row)), self._game_number(row)
        if not bowler and label == self.above[1] + 1:  # a name merged over its games
            bowler = self.above[0]
        self.above = (bowler, label) if label else ("", 0)
        games = self._series(row) if self.columns.games else self._single(row, bowler)
        for number, result in games:
            if not bowler and self.columns.hold_names:
                raise BowlingError("the bowler's name is missing")
            if isinstance(result, BowlingError):
                yield result
                continue
            game, total = (result, result.total) if isinstance(result, Game) else (None, result)
            yield Record(
                file=self.file,
                place=place,
                bowler=bowler,
                total=total,
                game=game,
                number=number,
                date=self.date,
                week=self.week,
                team=tidy_name(self._named(row, "team")) or None,
            )

    def _is_no_game(self, row: Row) -> bool:
        """A repeated header, a row of sums, or a line of text such as `Week 2`."""
        filled = [cell for cell in row.cells if cell]
        if len(filled) == 1 and (week := week_in(filled[0])):
            self.week = week
            return True
        if self.columns.hold_names and self._is_unused(row):
            return True
        is_sum = any(map(_SUMMARY.fullmatch, [self._bowler(row)] if self._bowler(row) else filled))
        return is_sum or filled == [heading for heading in self.columns.headings if heading]

    def _is_unused(self, row: Row) -> bool:
        """Whether only the formula for a total has been filled down to here."""
        total = self.columns.named.get("total")
        return all(not cell or (column == total and cell in ("0", UNSAVED)) for column, cell in enumerate(row.cells))

    def _check_shape(self, row: Row) -> None:
        if isinstance(row.cells, BrokenRow):
            raise BowlingError("a quote is opened and not closed")
        if any(row.cells[len(self.columns.headings) :]):
            raise BowlingError("more cells than headings; put quotes round a cell that holds the separator")

    def _check_formulas(self, row: Row) -> None:
        sums = {"series", "handicap"}  # these only check other cells, and so may be missing
        if self.columns.games or any(self._ball_cells(row)):
            sums.add("total")
        named = [column for kind, column in self.columns.named.items() if kind not in sums]
        for column in (*named, *self.ball_columns, *self.columns.games):
            if _cell(row, column) == UNSAVED:
                cause = "this formula has no saved value; open the workbook in a spreadsheet program and save it"
                raise BowlingError(cause, place=f"column {shown(self.columns.headings[column])}")

    def _single(self, row: Row, bowler: str) -> Iterator[tuple[int | None, Game | int]]:
        night = (name_key(bowler), self.week, self.date)
        self.games_seen[night] += 1
        number = self._game_number(row)
        if number is None and (self.week or self.date):
            number = self.games_seen[night]
        total = self._total(row, self.columns.named.get("total"))
        cells = self._ball_cells(row)
        if not any(cells) or _NOT_BOWLED.fullmatch("".join(cells)):
            if total or (total == 0 and not self.ball_columns):  # the sum of no balls is no game
                yield number, total
            return
        for column in self.ball_columns:
            self._refuse_date(row, column)
        game = self.read_balls(cells, self.variant, total)
        if total is not None and not game.finished:
            raise BowlingError(f"the balls stop in frame {game.frame}, but a total of {total} is recorded")
        if total is not None and total != game.total:
            raise BowlingError(f"the balls score {game.total}, but the recorded total is {total}")
        yield number, game

    def _series(self, row: Row) -> Iterator[tuple[int, Game | int | BowlingError]]:
        """A column a game. Their sum is checked, with or without the handicap, unless a game is missing."""
        games: list[tuple[int, Game | int | BowlingError]] = []
        for column, number in self.columns.games.items():
            try:
                if (game := self._game_cell(row, column)) is not None:
                    games.append((number, game))
            except BowlingError as error:
                games.append((number, within(f"game {number}", error)))
        totals = [game if isinstance(game, int) else game.total for _, game in games if isinstance(game, Game | int)]
        recorded = whole_number(self._named(row, "series") or self._named(row, "total"))
        given = whole_number(self._named(row, "handicap")) or 0
        handicaps = (0, given, given * len(totals))
        if recorded and len(totals) == len(self.columns.games) and recorded - sum(totals) not in handicaps:
            raise BowlingError(f"the games add up to {sum(totals)}, but the recorded series is {recorded}")
        yield from games

    def _game_cell(self, row: Row, column: int) -> Game | int | None:
        cell = _cell(row, column)
        self._refuse_date(row, column)
        if is_notation(cell):
            return read_words(words_of(cell), self.variant)
        return self._total(row, column)

    def _total(self, row: Row, column: int | None) -> int | None:
        cell = _cell(row, column)
        if column is None or cell in ("", UNSAVED) or _NOT_BOWLED.fullmatch(cell):
            return None
        self._refuse_date(row, column)
        total = whole_number(cell)
        if total is None or total > PERFECT:
            raise BowlingError(f"a game's total must be a whole number from 0 to {PERFECT}, not {shown(cell)}")
        return total

    def _refuse_date(self, row: Row, column: int) -> None:
        cell = _cell(row, column)
        if isinstance(cell, DateCell) or looks_like_date(cell):
            raise BowlingError(
                f"a spreadsheet has turned this cell into the date {shown(cell)}; format it as text and type it again",
                place=f"column {shown(self.columns.headings[column])}",
            )

    def _ball_cells(self, row: Row) -> list[str]:
        cells = [_cell(row, column) for column in self.ball_columns]
        return [_DECIMAL_ZERO.sub("", cell).lstrip("'") if len(cell) > 1 else cell for cell in cells]

    def _game_number(self, row: Row) -> int | None:
        label = re.fullmatch(r"(?:game|g|#)? ?([0-9]{1,6})(?:[.,]00?)?", self._named(row, "number").lower())
        return int(label[1]) if label else None

    def _bowler(self, row: Row) -> str:
        first = self._named(row, "bowler") or self._named(row, "first")
        last = self._named(row, "last")
        return first if first.endswith(last) else f"{first} {last}"

    def _named(self, row: Row, kind: str) -> str:
        return _cell(row, self.columns.named.get(kind))


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""
