"""Games from files of any kind that is known."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.absences import settle_zeros
from playthrough.bowling.reading.delimited import DELIMITERS, text_rows
from playthrough.bowling.reading.header import HEADER_WITHIN, SAMPLE, Header, find_header, no_header
from playthrough.bowling.reading.roles import checked_roles
from playthrough.bowling.reading.rows import MAX_ROWS, Row, whole_number
from playthrough.bowling.reading.saved import lines_into, read_lines, saved_variant
from playthrough.bowling.reading.season_totals import holds_totals
from playthrough.bowling.reading.table import Source, TableReader, week_in
from playthrough.bowling.reading.workbook import is_workbook, workbook_rows
from playthrough.bowling.records import Reading
from playthrough.bowling.scores import Scores
from playthrough.bowling.scoring.variants import TEN_PIN, variant_named
from playthrough.errors import PlaythroughError, describe, located
from playthrough.files import MEGABYTE, Readable, decode, name_of, read_bytes

MAX_FILE_BYTES = 20 * MEGABYTE
_JSON = re.compile(r'[\s\[]*\{\s*"')
_IS_JSON = "this is JSON, whose layout differs from program to program; give a CSV or XLSX table with a game a row"
_IS_TOTALS = (
    "the table holds totals of several games, not single games; give the scores game by game, "
    "or choose them with the `sheet` option or the `columns` option"
)


class Layout(NamedTuple):
    """What the user says of the files: the kind of bowling, the heading for some roles, and the sheet."""

    variant: str
    roles: Mapping[str, str]
    sheet: str | None


def layout_of(variant: str, columns: Mapping[str, str] | None, sheet: str | None) -> Layout:
    variant_named(variant)
    return Layout(variant, checked_roles(columns), sheet)


def read_games(
    path: Readable, *, variant: str = TEN_PIN, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> Scores:
    """The games in a CSV file, a workbook or a text file. Bad rows go to `problems`; an unreadable file raises.

    `columns` gives the heading for a role, as in `{"bowler": "Jugador"}`. `sheet` chooses one sheet of a workbook.
    """
    reading = read_file(path, layout_of(variant, columns, sheet))
    if not reading.records and not reading.problems:
        raise BowlingError("the file holds no games", file=name_of(path))
    return Scores(reading.records, reading.problems, reading.warnings)


def read_files(
    *paths: Readable, variant: str = TEN_PIN, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> Scores:
    """The games of several files. A file that is refused goes to `problems`, and does not stop the others."""
    layout_of(variant, columns, sheet)  # a wrong option is no fault of any file
    scores = Scores()
    for path in paths:
        file = name_of(path)
        try:
            found = read_games(path, variant=variant, columns=columns, sheet=sheet)
        except BowlingError as error:
            found = Scores(problems=[error])
        except OSError as error:
            found = Scores(problems=[BowlingError(describe(error).removeprefix(f"{file}: "), file=file)])
        scores.records.extend(found.records)
        scores.problems.extend(found.problems)
        scores.warnings.extend(found.warnings)
    return scores


def read_file(path: Readable, layout: Layout) -> Reading:
    """All that one file holds, absences included. It may be a header and no more."""
    file, reading = name_of(path), Reading()
    try:
        data = read_bytes(path, MAX_FILE_BYTES)
        if is_workbook(data):
            _read_workbook(reading, data, file, layout)
        else:
            _read_text(reading, decode(data)[0], file, layout)
    except PlaythroughError as error:
        raise BowlingError(error.cause, file=file, place=error.place) from None
    settle_zeros(reading)
    return reading


def _read_workbook(reading: Reading, data: bytes, file: str, layout: Layout) -> None:
    tables, has_totals, first_rows, passed_over = 0, False, list[Row](), []
    for name, rows in workbook_rows(data, layout.sheet):
        sheet = f"sheet {shown(name)}"
        with located(place=sheet):
            header = find_header(rows, layout.roles)
            if header is None:
                first_rows += rows[:HEADER_WITHIN]
                passed_over += [f"{sheet} has no known header"] if _has_numbers(rows) else []
            elif _is_totals(rows, header, layout):
                has_totals = True
                passed_over.append(f"{sheet} holds totals, not games")
            else:
                tables += 1
                source = Source(file, f"{sheet}, row", week_in(name, os.path.basename(file)))
                TableReader(rows, header, source, layout.variant).read_into(reading)
    if not tables:
        raise BowlingError(_IS_TOTALS) if has_totals else no_header(first_rows, layout.roles)
    reading.warnings.extend(
        f"{file}: {why}, and is not read; the `sheet` option reads one alone" for why in passed_over
    )


def _read_text(reading: Reading, text: str, file: str, layout: Layout) -> None:
    if text.count("\n") > MAX_ROWS:
        raise BowlingError(f"the file has more than the limit of {MAX_ROWS:,} rows")
    if stated := saved_variant(text):
        lines_into(reading, text, file, stated)
        return
    if _JSON.match(text):
        raise BowlingError(_IS_JSON)
    tops = {mark: list(islice(text_rows(text, mark), HEADER_WITHIN + SAMPLE + 1)) for mark in DELIMITERS}
    headers = {mark: header for mark, rows in tops.items() if (header := find_header(rows, layout.roles))}
    if headers:
        delimiter = max(headers, key=lambda mark: len(headers[mark].columns.used))
        _read_delimited(reading, text, delimiter, headers[delimiter], file, layout)
    elif _is_list_of_games(text, layout.variant):
        lines_into(reading, text, file, layout.variant)
    else:
        raise no_header([row for rows in tops.values() for row in rows], layout.roles)


def _read_delimited(reading: Reading, text: str, delimiter: str, header: Header, file: str, layout: Layout) -> None:
    if len(header.columns.headings) == 1:  # with one column, commas and bars belong to the notation
        rows = list(text_rows(text, "\0"))
        header = find_header(rows, layout.roles) or header
    else:
        rows = list(text_rows(text, delimiter))
    if _is_totals(rows, header, layout):
        raise BowlingError(_IS_TOTALS)
    TableReader(rows, header, Source(file, "line", week_in(os.path.basename(file))), layout.variant).read_into(reading)


def _is_totals(rows: Sequence[Row], header: Header, layout: Layout) -> bool:
    """Whether the table sums up games. A column that the user names as the total is believed."""
    return "total" not in layout.roles and holds_totals(header.columns, rows[header.end :])


def _has_numbers(rows: Sequence[Row]) -> bool:
    """Whether a sheet might hold scores, and is no mere page of notes."""
    return sum(any(map(whole_number, row.cells)) for row in rows[:HEADER_WITHIN]) > 1


def _is_list_of_games(text: str, variant: str) -> bool:
    """Whether each line is a game. Bare totals such as `132` would pass for balls, so one must show a mark or end."""
    games = (line.game for line in islice(read_lines(text, "", variant), 5) if not isinstance(line, BowlingError))
    return any(game and (game.finished or re.search("[X/]", game.notation)) for game in games)
