"""The games in a table, row by row. A bad row never stops the others."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError, shown, within
from playthrough.bowling.reading.absences import NotBowled, read_flag, read_name
from playthrough.bowling.reading.cells import Cells, Found, Outcome
from playthrough.bowling.reading.dates import iso_dates
from playthrough.bowling.reading.frame_rows import game_rows
from playthrough.bowling.reading.header import Header
from playthrough.bowling.reading.headings import check_headings
from playthrough.bowling.reading.rows import UNSAVED, BrokenRow, Row, cell_at, whole_number
from playthrough.bowling.records import MAX_NAME, Absence, Entry, Missing, Reading, Record, name_key, tidy_name
from playthrough.bowling.scoring.game import Game

_SUMMARY = re.compile(
    r"((team|grand|sub|scratch|league|with|w/|\+) ?)?"
    r"(totals?|averages?|avg|sum|handicap|hdcp|hcp|high (game|series)|points( won)?|all events)"
    r"( (total|pins|(with|w/|\+) ?(handicap|hdcp|hcp)))?[.:]?",
    re.IGNORECASE,
)
_WEEK = re.compile(r"(?<![a-z])(?:week|wk)[ ._#-]*([0-9]{1,3})(?![0-9])", re.IGNORECASE)


class Source(NamedTuple):
    """Where a table stands: its file, how its rows are named in messages, and the week that those names give."""

    file: str
    where: str
    week: int | None


def week_in(*titles: str) -> int | None:
    return next((int(match[1]) for title in titles if (match := _WEEK.search(title))), None)


class TableReader:
    """A reader of the rows under one header. A blank week or date is that of the row above, as in merged cells."""

    def __init__(self, rows: Sequence[Row], header: Header, source: Source, variant: str) -> None:
        self.source = source
        self.columns, self.rows = header.columns, rows[header.end :]
        check_headings(self.columns)
        if self.columns.by_frame:
            self.columns, self.rows = game_rows(self.columns, self.rows, variant)
        self.cells = Cells(self.columns, self.rows, variant)
        self.header_rows = [list(filter(None, row.cells)) for row in rows[header.start : header.end]]
        self.dates = iso_dates(self._named(row, "date") for row in self.rows)
        self.week = week_in(*(" ".join(row.cells) for row in reversed(rows[: header.start]))) or source.week
        self.date: str | None = None
        self.above = ("", 0)  # the last bowler, and the number in the Game column
        self.games_seen = Counter[tuple[object, ...]]()

    def read_into(self, reading: Reading) -> None:
        for row in self.rows:
            place = f"{self.source.where} {row.number}"
            try:
                results = list(self._row(row, place))
            except BowlingError as error:
                results = [error]
            for result in results:
                if isinstance(result, BowlingError):
                    reading.problems.append(within(place, result, file=self.source.file))
                else:
                    reading.entries.append(result)

    def _row(self, row: Row, place: str) -> Iterator[Entry | BowlingError]:
        if isinstance(row.cells, BrokenRow):
            raise BowlingError(row.cells.cause)
        if self._is_no_game(row):
            return
        if any(row.cells[len(self.columns.headings) :]):
            raise BowlingError("more cells than headings; put quotes round a cell that holds the separator")
        self.cells.check_formulas(row)
        self._move_to_night(row)
        yield from self._entries(row, place, *self._name_and_label(row))

    def _name_and_label(self, row: Row) -> tuple[str, int | None]:
        """A row's bowler, and its number in the Game column. A name may be merged over its games."""
        name, label = tidy_name(self._bowler(row)), self._game_number(row)
        if not name and label == self.above[1] + 1:
            name = self.above[0]
        self.above = (name, label) if label else ("", 0)
        return name, label

    def _entries(self, row: Row, place: str, name: str, label: int | None) -> Iterator[Entry | BowlingError]:
        bowler, status = read_name(name)
        status = status or self._flag(row)
        games = self.cells.series(row) if self.columns.games else self._single(row, name, label)
        if status and not games:
            games = [(None, None, NotBowled(status))]
        lacks_name = self.columns.hold_names and not name and not status
        for week, number, outcome in games:
            if lacks_name and not isinstance(outcome, NotBowled):
                raise BowlingError("the bowler's name is missing")
            if isinstance(outcome, BowlingError):
                yield outcome
            else:
                yield self._entry(row, place, bowler, (week or self.week, number), _flagged(outcome, status))

    def _entry(self, row: Row, place: str, bowler: str, when: tuple[int | None, int | None], outcome: Outcome) -> Entry:
        week, number = when
        file, date, team = self.source.file, self.date, tidy_name(self._named(row, "team")) or None
        if isinstance(outcome, NotBowled):
            status, score = outcome
            return Absence(
                file=file,
                place=place,
                bowler=bowler,
                status=status,
                score=score,
                number=number,
                date=date,
                week=week,
                team=team,
            )
        game, total = (outcome, outcome.total) if isinstance(outcome, Game) else (None, outcome)
        return Record(
            file=file,
            place=place,
            bowler=bowler,
            total=total,
            game=game,
            number=number,
            date=date,
            week=week,
            team=team,
        )

    def _single(self, row: Row, name: str, number: int | None) -> list[Found]:
        """The game of a row that holds one. Without a number of its own, it is counted within its night."""
        night = (name_key(name), self.week, self.date, "" if name else self._named(row, "team"))
        self.games_seen[night] += 1
        if number is None and (self.week or self.date):
            number = self.games_seen[night]
        outcome = self.cells.game(row)
        return [] if outcome is None else [(None, number, outcome)]

    def _move_to_night(self, row: Row) -> None:
        if week := self._named(row, "week"):
            self.week = week_in(week) or whole_number(week) or None
            if self.week is None:
                raise BowlingError(f"the week must be a whole number, 1 or more, not {shown(week)}")
        self.date = self.dates[self._named(row, "date")] or self.date

    def _is_no_game(self, row: Row) -> bool:
        """Whether this is a repeated header, a row of sums, or a line of text such as `Week 2`."""
        filled = [cell for cell in row.cells if cell]
        if len(filled) == 1 and (week := week_in(filled[0])):
            self.week = week
            return True
        if self.columns.hold_names and self._is_unused(row):
            return True
        is_sum = any(map(_SUMMARY.fullmatch, [self._bowler(row)] if self._bowler(row) else filled))
        return is_sum or filled in self.header_rows

    def _is_unused(self, row: Row) -> bool:
        """Whether only the formula for a total has been filled down to here."""
        total = self.columns.named.get("total")
        return all(not cell or (column == total and cell in ("0", UNSAVED)) for column, cell in enumerate(row.cells))

    def _flag(self, row: Row) -> Missing | None:
        return read_flag(self._named(row, "vacant"), "vacant") or read_flag(self._named(row, "absent"), "absent")

    def _game_number(self, row: Row) -> int | None:
        label = re.fullmatch(r"(?:game|g|#)? ?([0-9]{1,6})(?:[.,]00?)?", self._named(row, "game").lower())
        return int(label[1]) if label else None

    def _bowler(self, row: Row) -> str:
        if self.columns.ball_bowlers:
            names = list(dict.fromkeys(filter(None, (cell_at(row, column) for column in self.columns.ball_bowlers))))
            together = " & ".join(names)[:MAX_NAME]  # a game that several bowl in turn is none of theirs
            return (self._named(row, "team") or together) if len(names) > 1 else together
        first = self._named(row, "bowler") or self._named(row, "first")
        last = self._named(row, "last")
        return first if first.endswith(last) else f"{first} {last}"

    def _named(self, row: Row, role: str) -> str:
        return cell_at(row, self.columns.named.get(role))


def _flagged(outcome: Outcome, status: Missing | None) -> Outcome:
    """The outcome in a row that may be flagged as absent or vacant: there a total is the score to count."""
    if status is None or isinstance(outcome, NotBowled):
        return outcome
    return NotBowled(status, (outcome.total if isinstance(outcome, Game) else outcome) or None)
