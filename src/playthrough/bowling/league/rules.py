"""A league's rules, read from TOML."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.league import calendar
from playthrough.bowling.league.roster import Roster, read_roster
from playthrough.bowling.scoring.game import PERFECT
from playthrough.bowling.scoring.variants import TEN_PIN, VARIANTS
from playthrough.errors import PlaythroughError, suggestion
from playthrough.files import Readable
from playthrough.settings import Table, read_settings

MAX_TEAM_SIZE = 20
MAX_GAMES = 20
MAX_POINTS = 1000
_SECTIONS = {
    "handicap": ("base", "percent", "negative", "max"),
    "scores": ("entering_games", "absent_less", "absentee", "vacant", "bye_less"),
    "points": ("game", "series", "bowler_game", "bowler_series", "bowler_order", "tie", "standings_tie"),
}
_KEYS = ("name", "variant", "games", "team_size", "legal_lineup", *_SECTIONS, "teams", "substitutes", *calendar.KEYS)
_PERCENT = re.compile(r"([0-9]{1,3}) ?%")


@dataclass(frozen=True, slots=True)
class Handicap:
    """How many pins an average is given: a percentage of what it lacks of the base."""

    base: int = 0
    percent: int = 0
    negative: bool = False
    most: int | None = None

    def of(self, average: int) -> int:
        """The pins given for an average. In whole numbers, since floats would make 70% of 90 into 62."""
        pins = abs(self.base - average) * self.percent // 100
        if average > self.base:
            return -pins if self.negative else 0
        return pins if self.most is None else min(pins, self.most)


@dataclass(frozen=True, slots=True, kw_only=True)
class Points:
    """What a game and a series are worth, and how ties are settled."""

    game: int
    series: int
    bowler_game: int
    bowler_series: int
    by_average: bool  # bowlers meet in order of average, and not as the sheet lists them
    split_ties: bool
    pins_break_ties: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """All that a league's rules file says, with the defaults filled in."""

    file: str
    name: str
    variant: str
    games: int
    team_size: int
    team_size_stated: bool
    legal_lineup: int
    handicap: Handicap
    entering_games: int
    absent_less: int
    absent_less_percent: int
    absentee_by_games: bool
    vacant: int
    bye_less: int
    points: Points
    roster: Roster
    calendar: calendar.Calendar

    @property
    def game_numbers(self) -> range:
        return range(1, self.games + 1)

    def absent_score(self, average: int) -> int:
        return max(0, average * (100 - self.absent_less_percent) // 100 - self.absent_less)


def read_rules(path: Readable) -> Rules:
    try:
        return _rules(read_settings(path))
    except PlaythroughError as error:
        raise BowlingError(error.cause, file=error.file, place=error.place) from None


def _rules(top: Table) -> Rules:
    top.allow(_KEYS)
    handicap, scores, points = (_section(top, key) for key in _SECTIONS)
    first_week = calendar.read_first_week(top)
    roster = read_roster(top, first_week)
    largest = max(1, *(len(team.members(first_week)) for team in roster.teams.values()))
    team_size = top.whole("team_size", largest, least=1, most=MAX_TEAM_SIZE)
    is_share = bool(_PERCENT.fullmatch(str(scores.get("absent_less", ""))))
    return Rules(
        file=top.file,
        name=top.text("name", "League"),
        variant=_choice(top, "variant", VARIANTS, TEN_PIN),
        games=top.whole("games", 3, least=1, most=MAX_GAMES),
        team_size=team_size,
        team_size_stated="team_size" in top.values,
        legal_lineup=top.whole("legal_lineup", (team_size + 1) // 2, least=1, most=team_size),
        handicap=_handicap(handicap),
        entering_games=scores.whole("entering_games", 1, least=1),
        absent_less=0 if is_share else scores.whole("absent_less", 10, most=PERFECT),
        absent_less_percent=_percent(scores, "absent_less", most=100) if is_share else 0,
        absentee_by_games=_choice(scores, "absentee", ("lowest", "most-games"), "lowest") == "most-games",
        vacant=scores.whole("vacant", 120, most=PERFECT),
        bye_less=scores.whole("bye_less", 10, most=PERFECT),
        points=_points(points),
        roster=roster,
        calendar=calendar.read_calendar(top, roster),
    )


def _handicap(table: Table) -> Handicap:
    if not table.values:
        return Handicap()
    negative = table.get("negative", False)
    if not isinstance(negative, bool):
        raise table.error("negative", f"must be true or false, not {negative!r}")
    most = table.whole("max") if "max" in table.values else None
    return Handicap(table.whole("base", most=PERFECT), _percent(table, "percent", most=200), negative, most)


def _points(table: Table) -> Points:
    return Points(
        game=table.whole("game", 1, most=MAX_POINTS),
        series=table.whole("series", 1, most=MAX_POINTS),
        bowler_game=table.whole("bowler_game", 0, most=MAX_POINTS),
        bowler_series=table.whole("bowler_series", 0, most=MAX_POINTS),
        by_average=_choice(table, "bowler_order", ("sheet", "average"), "sheet") == "average",
        split_ties=_choice(table, "tie", ("half", "none"), "half") == "half",
        pins_break_ties=_choice(table, "standings_tie", ("playoff", "pins"), "playoff") == "pins",
    )


def _section(top: Table, key: str) -> Table:
    table = top.table(key)
    table.allow(_SECTIONS[key])
    return table


def _choice(table: Table, key: str, known: Collection[str], default: str) -> str:
    value = table.text(key, default)
    if value.casefold() not in known:
        raise table.error(key, f"unknown choice {value!r}{suggestion(value, known)}")
    return value.casefold()


def _percent(table: Table, key: str, *, most: int) -> int:
    """A percentage written as `90` or `"90%"`."""
    typed = _PERCENT.fullmatch(str(table.get(key, "")))
    return (replace(table, values={key: int(typed[1])}) if typed else table).whole(key, 100, most=most)
