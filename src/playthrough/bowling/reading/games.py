"""Games from files of any kind that is known."""

import os
import re
from collections.abc import Iterable
from itertools import islice

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.reading.delimited import DELIMITERS, text_rows
from playthrough.bowling.reading.rows import MAX_ROWS
from playthrough.bowling.reading.saved import lines_into, read_lines, saved_variant
from playthrough.bowling.reading.table import HEADER_WITHIN, TableReader, find_header, week_in
from playthrough.bowling.reading.workbook import is_workbook, workbook_rows
from playthrough.bowling.records import Scores
from playthrough.bowling.scoring.variants import TEN_PIN, variant_named
from playthrough.errors import PlaythroughError, located
from playthrough.files import MEGABYTE, StrPath, decode, read_bytes

MAX_FILE_BYTES = 20 * MEGABYTE
_NO_HEADER = (
    "no header row found; head the columns Bowler and one of: Score, Notation, Game 1 to Game 3, "
    "Frame 1 to Frame 10, or Ball 1 to Ball 21"
)


def read_games(path: StrPath, *, variant: str = TEN_PIN) -> Scores:
    """The games in a CSV file, a workbook or a text file. Bad rows go to `problems`; an unreadable file raises."""
    variant_named(variant)
    file, scores = os.fspath(path), Scores()
    try:
        data = read_bytes(file, MAX_FILE_BYTES)
        if is_workbook(data):
            _read_workbook(scores, data, file, variant)
        else:
            _read_text(scores, decode(data)[0], file, variant)
    except PlaythroughError as error:
        raise BowlingError(error.cause, file=file, place=error.place) from None
    if not scores.records and not scores.problems:
        raise BowlingError("the file holds no games", file=file)
    return scores


def _read_workbook(scores: Scores, data: bytes, file: str, variant: str) -> None:
    tables = 0
    for name, rows in workbook_rows(data):
        if header := find_header(rows):
            tables += 1
            sheet, week = f"sheet {shown(name)}", week_in(name, os.path.basename(file))
            with located(place=sheet):
                reader = TableReader(rows, header[1], file=file, where=f"{sheet}, row", variant=variant, week=week)
            reader.read_into(scores)
    if not tables:
        raise BowlingError(_NO_HEADER)


def _read_text(scores: Scores, text: str, file: str, variant: str) -> None:
    if text.count("\n") > MAX_ROWS:
        raise BowlingError(f"the file has more than the limit of {MAX_ROWS:,} rows")
    if stated := saved_variant(text):
        lines_into(scores, text, file, stated)
        return
    headers = {mark: find_header(list(islice(text_rows(text, mark), HEADER_WITHIN + 10))) for mark in DELIMITERS}
    if found := {mark: header for mark, header in headers.items() if header}:
        delimiter = max(found, key=lambda mark: found[mark][0])
        rows, header = list(text_rows(text, delimiter)), found[delimiter][1]
        if len(rows[header].cells) == 1:  # with one column, commas and bars belong to the notation
            rows = list(text_rows(text, "\0"))
            header = (find_header(rows) or (0, header))[1]
        week = week_in(os.path.basename(file))
        TableReader(rows, header, file=file, where="line", variant=variant, week=week).read_into(scores)
    elif _is_list_of_games(text, variant):
        lines_into(scores, text, file, variant)
    else:
        raise BowlingError(_NO_HEADER)


def _is_list_of_games(text: str, variant: str) -> bool:
    """Bare totals such as `132` would pass for balls, so a game must show a mark or be finished."""
    games = (line.game for line in islice(read_lines(text, "", variant), 5) if not isinstance(line, BowlingError))
    return any(game and (game.finished or re.search("[X/]", game.notation)) for game in games)


def read_all(paths: Iterable[StrPath], variant: str) -> Scores:
    """The games of several files; the first that cannot be read raises."""
    scores = Scores()
    for path in paths:
        found = read_games(path, variant=variant)
        scores.records.extend(found.records)
        scores.problems.extend(found.problems)
    return scores
