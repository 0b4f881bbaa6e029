"""What is known of a league's season after some week."""

from dataclasses import dataclass, field

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.league.bowlers import Bowler, High
from playthrough.bowling.league.matches import Result
from playthrough.bowling.league.schedule import Week
from playthrough.bowling.league.standings import Part, Standing


@dataclass(frozen=True, slots=True, kw_only=True)
class SeasonFigures:
    """The fields of a `Season`, from which its tables and sheets are drawn."""

    name: str
    week: int
    standings: list[Standing]
    results: list[Result]
    bowlers: list[Bowler]
    warnings: list[str]
    problems: list[BowlingError]
    parts: list[Part] = field(default_factory=list)
    next_week: Week | None = None
    rosters: list[Bowler] = field(default_factory=list)
    highs: list[High] = field(default_factory=list)
