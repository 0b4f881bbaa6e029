"""The plain file that `bowling play` saves. Every version of it must open in every later release.

Version 2 adds a mark for a bowler who is skipped or has left, and is written only while a sheet has one.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from playthrough.bowling.errors import BowlingError, within
from playthrough.bowling.records import Reading, Record, tidy_name
from playthrough.bowling.scoring.game import Game
from playthrough.bowling.scoring.notation import read_words, words_of
from playthrough.bowling.scoring.variants import variant_named
from playthrough.errors import located

VERSION = 2
_SIGNATURE = re.compile(r"\s*playthrough bowling (\d{1,9}) *, *([\w-]+) *$", re.IGNORECASE | re.MULTILINE)
_HEADING = re.compile(r"game (\d{1,9})(?: *, *(\d{4}-\d\d-\d\d))?", re.IGNORECASE)
_AWAY = re.compile(r"\[(skipped|left)\]$", re.IGNORECASE)

Away = Literal["skipped", "left"]


class Round(NamedTuple):
    """One game for each bowler, in the order in which they bowl, and those of them who are not taking turns."""

    date: str | None
    games: dict[str, Game]
    away: dict[str, Away]


def saved_variant(text: str) -> str | None:
    """The variant that a saved file states, or None if this is another kind of text."""
    signature = _SIGNATURE.match(text)
    if signature is None:
        return None
    if int(signature[1]) > VERSION:
        raise BowlingError(f"the file is in version {signature[1]} of the format; upgrade playthrough to open it")
    with located(place="line 1"):
        variant_named(signature[2].lower())
    return signature[2].lower()


def write_saved(variant: str, rounds: Sequence[Round]) -> bytes:
    version = 2 if any(each.away for each in rounds) else 1
    lines = [f"playthrough bowling {version}, {variant}"]
    for number, (date, games, away) in enumerate(rounds, 1):
        lines += ["", f"game {number}, {date}" if date else f"game {number}"]
        for name, game in games.items():
            line = f"{name}: {game.notation}".rstrip()
            lines.append(f"{line} [{away[name]}]" if name in away else line)
    return "".join(f"{line}\n" for line in lines).encode()


def read_lines(text: str, file: str, variant: str) -> Iterator[Record | BowlingError]:
    """One game a line, as `Ana: X 7/ 9-` or the notation alone, with or without the headings of a saved file."""
    number, date = None, None
    for index, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or _SIGNATURE.match(line):
            continue
        if heading := _HEADING.fullmatch(line):
            number, date = int(heading[1]), heading[2]
            continue
        place = f"line {index}"
        name, _, notation = line.rpartition(":")
        try:
            bowler, game = tidy_name(name), read_words(words_of(_AWAY.sub("", notation)), variant)
        except BowlingError as error:
            yield within(place, error, file=file)
        else:
            yield Record(file=file, place=place, bowler=bowler, total=game.total, game=game, number=number, date=date)


def lines_into(reading: Reading, text: str, file: str, variant: str) -> None:
    for result in read_lines(text, file, variant):
        if isinstance(result, BowlingError):
            reading.problems.append(result)
        elif result.game and result.game.balls:
            reading.entries.append(result)


def read_rounds(text: str, file: str, variant: str) -> list[Round]:
    """All of a saved file, or an error: the file is about to be written again, and no line may be lost."""
    rounds: list[Round] = []
    heading = None
    lines = {f"line {index}": line.strip() for index, line in enumerate(text.split("\n"), 1)}
    for record in read_lines(text, file, variant):
        if isinstance(record, BowlingError):
            raise record
        if not rounds or (record.number, record.date) != heading:
            heading = (record.number, record.date)
            rounds.append(Round(record.date, {}, {}))
        if not record.bowler or record.bowler.casefold() in map(str.casefold, rounds[-1].games):
            raise BowlingError("each line of a game needs a name of its own", file=file, place=record.place)
        assert record.game is not None
        rounds[-1].games[record.bowler] = record.game
        if mark := _AWAY.search(lines[record.place]):
            rounds[-1].away[record.bowler] = "left" if mark[1].lower() == "left" else "skipped"
    return rounds
