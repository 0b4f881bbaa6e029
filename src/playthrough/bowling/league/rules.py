"""A league's rules, read from TOML."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from playthrough.bowling.records import MAX_NAME, name_key
from playthrough.bowling.scoring.game import PERFECT
from playthrough.bowling.scoring.variants import TEN_PIN, VARIANTS
from playthrough.errors import suggestion
from playthrough.files import StrPath
from playthrough.settings import Table, read_settings

MAX_TEAMS = 200
MAX_TEAM_SIZE = 20
MAX_GAMES = 20
MAX_WEEKS = 200
NEW = "new"
BYE = "bye"
_KEYS = {
    "": ("name", "variant", "games", "team_size", "handicap", "scores", "points", "teams", "substitutes", "schedule"),
    "handicap": ("base", "percent", "negative"),
    "scores": ("entering_games", "absent_less", "vacant", "bye_less"),
    "points": ("game", "series", "tie", "standings_tie"),
}

Pairing = tuple[str, str | None]  # a team and its opponent, or None for a bye


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    team: str | None  # None for a substitute
    entering: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    file: str
    name: str
    variant: str
    games: int
    team_size: int
    base: int
    percent: int
    negative: bool
    entering_games: int
    absent_less: int
    vacant: int
    bye_less: int
    game_points: int
    series_points: int
    split_ties: bool
    pins_break_ties: bool
    teams: Mapping[str, list[Member]]
    members: Mapping[str, Member]  # by `name_key`
    schedule: Mapping[int, list[Pairing]]

    def handicap(self, average: int) -> int:
        """In whole numbers, the fraction dropped: floats would make 70% of 90 into 62."""
        pins = abs(self.base - average) * self.percent // 100
        return pins if average <= self.base else -pins if self.negative else 0


def read_rules(path: StrPath) -> Rules:
    top = read_settings(path)
    top.allow(_KEYS[""])
    handicap, scores, points = (_section(top, key) for key in ("handicap", "scores", "points"))
    members: dict[str, Member] = {}
    teams = _teams(top, members)
    _enrol(top.table("substitutes"), None, members)
    negative = handicap.get("negative", False)
    if not isinstance(negative, bool):
        raise handicap.error("negative", f"must be true or false, not {negative!r}")
    return Rules(
        file=top.file,
        name=top.text("name", "League"),
        variant=_choice(top, "variant", VARIANTS, TEN_PIN),
        games=top.whole("games", 3, least=1, most=MAX_GAMES),
        team_size=top.whole("team_size", max(1, *map(len, teams.values())), least=1, most=MAX_TEAM_SIZE),
        base=handicap.whole("base", most=PERFECT) if handicap.values else 0,
        percent=_percent(handicap) if handicap.values else 0,
        negative=negative,
        entering_games=scores.whole("entering_games", 1, least=1),
        absent_less=scores.whole("absent_less", 10, most=PERFECT),
        vacant=scores.whole("vacant", 120, most=PERFECT),
        bye_less=scores.whole("bye_less", 10, most=PERFECT),
        game_points=points.whole("game", 1, most=1000),
        series_points=points.whole("series", 1, most=1000),
        split_ties=_choice(points, "tie", ("half", "none"), "half") == "half",
        pins_break_ties=_choice(points, "standings_tie", ("playoff", "pins"), "playoff") == "pins",
        teams=teams,
        members=members,
        schedule=_schedule(top.table("schedule"), teams),
    )


def team_keys(teams: Collection[str]) -> dict[str, str]:
    """Each team by its `name_key`, and by its number, as on a printed schedule."""
    return {str(number): team for number, team in enumerate(teams, 1)} | {name_key(team): team for team in teams}


def _section(top: Table, key: str) -> Table:
    table = top.table(key)
    table.allow(_KEYS[key])
    return table


def _choice(table: Table, key: str, known: Collection[str], default: str) -> str:
    value = table.text(key, default)
    if value.casefold() not in known:
        raise table.error(key, f"unknown choice {value!r}{suggestion(value, known)}")
    return value.casefold()


def _percent(table: Table) -> int:
    typed = re.fullmatch(r"([0-9]{1,3}) ?%", str(table.get("percent", "")))
    return (replace(table, values={"percent": int(typed[1])}) if typed else table).whole("percent", 100, most=200)


def _teams(top: Table, members: dict[str, Member]) -> dict[str, list[Member]]:
    table = top.table("teams")
    if not 2 <= len(table.values) <= MAX_TEAMS:
        raise top.error("teams", f'a league has 2 to {MAX_TEAMS} teams, each written as [teams."Its Name"]')
    taken = {BYE}
    for team in table.values:
        if name_key(team) in taken or not 0 < len(team.strip()) <= MAX_NAME:
            raise table.error(team, f"a team needs a name of its own, of up to {MAX_NAME} characters, and not 'bye'")
        taken.add(name_key(team))
    return {team: _enrol(table.table(team), team, members) for team in table.values}


def _enrol(table: Table, team: str | None, members: dict[str, Member]) -> list[Member]:
    for name, average in table.values.items():
        if name_key(name) in members:
            raise table.error(name, "this bowler is listed twice; give two bowlers different names")
        is_new = isinstance(average, str) and average.casefold() == NEW
        if not is_new and not (type(average) is int and 0 <= average <= PERFECT):
            raise table.error(name, f'must be an entering average from 0 to {PERFECT}, or "{NEW}", not {average!r}')
        members[name_key(name)] = Member(name, team, None if is_new else table.whole(name))
    return [members[name_key(name)] for name in table.values]


def _schedule(table: Table, teams: Collection[str]) -> dict[int, list[Pairing]]:
    schedule = {}
    for key in table.values:
        if not (key.isdecimal() and len(key) < 4 and 1 <= int(key) <= MAX_WEEKS) or int(key) in schedule:
            raise table.error(key, f"each key is the number of a week of its own, 1 to {MAX_WEEKS}")
        schedule[int(key)] = _pairings(table, key, teams)
    return schedule


def _pairings(table: Table, week: str, teams: Collection[str]) -> list[Pairing]:
    """A team that is left out, or set against `bye`, has a bye."""
    pairs = table.get(week)
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise table.error(week, 'must be a list of pairs, such as [["Owls", "Larks"], ["Jays", "Wrens"]]')
    known = team_keys(teams)
    free, pairings = dict.fromkeys(teams), list[Pairing]()
    for pair in pairs:
        names = [str(name) for name in pair if name_key(str(name)) != BYE]
        for name in names:
            if name_key(name) not in known:
                raise table.error(week, f"unknown team {name!r}{suggestion(name, teams)}")
            if known[name_key(name)] not in free:
                raise table.error(week, f"{name!r} bowls twice")
            del free[known[name_key(name)]]
        sides = [known[name_key(name)] for name in names]
        if sides:
            pairings.append((sides[0], sides[1] if len(sides) == 2 else None))
    return pairings + [(team, None) for team in free]
