"""What can be wrong with a roadmap. The codes are stable."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from playthrough.errors import PlaythroughError

# With an error nobody can tell what to play; with a warning a musician would still know.
ERRORS = frozenset({"no-segno", "no-coda", "bad-plan", "unreadable"})
WARNINGS = frozenset(
    {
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
    }
)


class Finding(NamedTuple):
    """A problem as its finder reports it: `bar` counts from 0. The message says what to change."""

    code: str
    bar: int
    message: str


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault or doubt. `bar` is a position, and `label` the number printed on that bar."""

    code: str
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
