"""Games as files hold them: who bowled, when, and where it is written."""

import unicodedata
from dataclasses import dataclass, field

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.scoring.game import Game

MAX_NAME = 100
_AS_TYPED = str.maketrans("‘’ʼ‐‑–", "'''---")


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


@dataclass(frozen=True, slots=True)
class Scores:
    """The good games of some files, and what is wrong with the others."""

    records: list[Record] = field(default_factory=list)
    problems: list[BowlingError] = field(default_factory=list)


def tidy_name(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(tidy) > MAX_NAME:
        raise BowlingError(f"the name {shown(tidy)} is longer than the limit of {MAX_NAME} characters")
    return tidy


def name_key(name: str) -> str:
    """Names that differ only in letter case, spacing, kind of apostrophe or dash, or a final stop are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(_AS_TYPED).split()).casefold().rstrip(".")
