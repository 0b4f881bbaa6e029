"""Games as files hold them: who bowled, when, and where it is written."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.scoring.game import Game

MAX_NAME = 100
_AS_TYPED = str.maketrans("‘’ʼ‐‑–", "'''---")
_INVISIBLE = re.compile("[\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufeff]")
_JOINERS = "\u200c\u200d"  # these shape the letters of some scripts, so they stay inside a name
_SHAPING = re.compile(f"[{_JOINERS}\ufe00-\ufe0f\U000e0000-\U000e01ef]")

Missing = Literal["absent", "vacant"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One game in a file. `game` is None where only the total was kept."""

    file: str
    place: str
    bowler: str
    total: int
    game: Game | None = None
    number: int | None = None
    date: str | None = None
    week: int | None = None
    team: str | None = None

    @property
    def finished(self) -> bool:
        return self.game is None or self.game.finished


@dataclass(frozen=True, slots=True, kw_only=True)
class Absence:
    """A game that a file marks as not bowled. `score` is the one that the file gives for it, as in `a139`."""

    file: str
    place: str
    bowler: str
    status: Missing
    score: int | None = None
    number: int | None = None
    date: str | None = None
    week: int | None = None
    team: str | None = None


Entry = Record | Absence


@dataclass(frozen=True, slots=True)
class Reading:
    """All that was found in some files: games and absences, in the order written."""

    entries: list[Entry] = field(default_factory=list)
    problems: list[BowlingError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return [entry for entry in self.entries if isinstance(entry, Record)]


def visible(text: str) -> str:
    """The text without surrounding space, and without the invisible characters that pasting brings along."""
    return text.strip() if text.isascii() else _INVISIBLE.sub("", text).strip().strip(_JOINERS).strip()


def tidy_name(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(tidy) > MAX_NAME:
        raise BowlingError(f"the name {shown(tidy)} is longer than the limit of {MAX_NAME} characters")
    return tidy


def name_key(name: str) -> str:
    """What the spellings of one name share.

    They may differ in letter case, spacing, invisible characters, kind of apostrophe or dash, or a final stop.
    """
    if not name.isascii():
        name = unicodedata.normalize("NFKC", _SHAPING.sub("", visible(name))).translate(_AS_TYPED)
    return " ".join(name.split()).casefold().rstrip(".")
