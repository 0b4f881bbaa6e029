"""The ways in which a sheet says that a game was not bowled."""

import re
from collections import defaultdict
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.records import Absence, Entry, Missing, Reading, Record, name_key
from playthrough.bowling.scoring.game import PERFECT

_WORD = r"absent(?:ee)?|abs|a|blind|b|vacant|vacancy|vac|v"
_MARK = re.compile(rf"\(?({_WORD})\.?\)? ?\(?(\d{{1,9}})?\)?|(\d{{1,9}}) ?\(?({_WORD})\)?", re.IGNORECASE)
_NO_SCORE = re.compile(r"-|–|—|dnb|n/?a", re.IGNORECASE)
_IN_NAME = re.compile(r"(?:(.*) )?\((absent|blind|vacant)\)|(absent|absentee|blind|vacant|vacancy) ?\d?", re.IGNORECASE)
_YES = {"1", "1.0", "-1", "true", "yes", "y", "x", "✓", "✔"}
_NO = {"", "0", "0.0", "false", "no", "n", "-"}


class NotBowled(NamedTuple):
    """An absence or a vacancy in a cell, with the score that it gives, if any."""

    status: Missing
    score: int | None = None


def is_no_game(cell: str) -> bool:
    """Whether a cell holds a word such as `absent` or `dnb` in place of a game."""
    return bool(_NO_SCORE.fullmatch(cell) or _MARK.fullmatch(cell))


def read_mark(cell: str) -> NotBowled | None:
    """What `absent`, `a139` or `vacant` says; None for any other cell."""
    mark = _MARK.fullmatch(cell)
    if mark is None:
        return None
    digits = mark[2] or mark[3]
    if digits and int(digits) > PERFECT:
        raise BowlingError(f"an absent or vacant score must be from 0 to {PERFECT}, not {shown(cell)}")
    return NotBowled(_status(mark[1] or mark[4]), int(digits) if digits else None)


def read_name(name: str) -> tuple[str, Missing | None]:
    """The bowler and the status in a name such as `Una (absent)` or `Vacant`."""
    marked = _IN_NAME.fullmatch(name)
    return (marked[1] or marked[3] or "", _status(marked[2] or marked[3])) if marked else (name, None)


def read_flag(cell: str, meaning: Missing) -> Missing | None:
    """What a cell says in a column headed Blind, Absent or Vacant."""
    if cell.casefold() in _NO:
        return None
    if cell.casefold() in _YES:
        return meaning
    if mark := read_mark(cell):
        return mark.status
    fix = f"if it means something else, give the `columns` option {meaning}= with no heading"
    raise BowlingError(f"a column that flags {meaning} scores must hold 1 or 0, not {shown(cell)}; {fix}")


def _status(word: str) -> Missing:
    return "vacant" if word[0] in "vV" else "absent"


def settle_zeros(reading: Reading) -> None:
    """Turn each night of nothing but zeros into an absence. Any other total of 0 counts, with a warning."""
    nights: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for index, entry in enumerate(reading.entries):
        if isinstance(entry, Record):
            night = (entry.week, entry.date) if entry.week or entry.date else entry.place
            nights[name_key(entry.bowler), night].append(index)
    for indexes in nights.values():
        zeros = [index for index in indexes if _is_zero(reading.entries[index])]
        if not zeros:
            continue
        first = reading.entries[zeros[0]]
        if zeros == indexes and (len(zeros) > 1 or first.week or first.date):
            for index in zeros:
                reading.entries[index] = _as_absence(reading.entries[index])
        else:
            cause = "a total of 0 counts as a game; for an absence write 'absent'"
            reading.warnings.append(f"{first.file}: {first.place}: {cause}")


def _is_zero(entry: Entry) -> bool:
    return isinstance(entry, Record) and entry.total == 0 and entry.game is None


def _as_absence(game: Entry) -> Absence:
    return Absence(
        file=game.file,
        place=game.place,
        bowler=game.bowler,
        status="absent",
        number=game.number,
        date=game.date,
        week=game.week,
        team=game.team,
    )
