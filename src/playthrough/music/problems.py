"""What can be wrong with a roadmap. The codes are stable."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from playthrough.errors import PlaythroughError

# With an error nobody can tell what to play; with a warning a musician would still know.
ErrorCode = Literal["no-segno", "no-coda", "bad-plan", "part-differs", "unreadable"]
WarningCode = Literal[
    "no-fine",
    "no-to-coda",
    "jump-moved",
    "movement-guessed",
    "label-mismatch",
    "doubtful-segno",
    "unused-sign",
    "never-played",
    "repeat-not-closed",
    "repeat-without-start",
    "ending-without-repeat",
    "ending-too-short",
    "missing-pass",
    "doubled-pass",
    "parts-disagree",
    "playback-contradicts-words",
    "programs-differ",
    "unclear-words",
    "plan-ignored",
    "not-kept",
    "verses-stacked",
    "open-repeat",
    "bar-count",
    "doubtful-sign",
    "unreadable-text",
    "page-not-read",
]
Code = ErrorCode | WarningCode
ERRORS: frozenset[Code] = frozenset(get_args(ErrorCode))
WARNINGS: frozenset[Code] = frozenset(get_args(WarningCode))


class Finding(NamedTuple):
    """A problem as its finder reports it: `bar` counts from 0. The message says what to change."""

    code: Code
    bar: int
    message: str


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault or doubt. `bar` is a position, and `label` the number printed on that bar."""

    code: Code
    severity: Literal["error", "warning"]
    bar: int
    label: str
    message: str
    piece: int
    place: str  # the bar as people name it, and in a book the tune and its line

    def __str__(self) -> str:
        return f"{self.place}{': ' if self.place else ''}{self.message} [{self.code}]"


def refusal(problem: Problem, file: str) -> PlaythroughError:
    return PlaythroughError(f"{problem.message} [{problem.code}]", file=file, place=problem.place)
