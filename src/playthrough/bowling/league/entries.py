"""Fitting the games and absences of the score files to the league's bowlers, teams and weeks."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from playthrough.bowling.errors import BowlingError, shown
from playthrough.bowling.league.roster import MAX_WEEKS, Member
from playthrough.bowling.league.rules import Rules
from playthrough.bowling.reading.dates import ISO
from playthrough.bowling.records import Absence, Entry, Missing, Reading, Record, name_key
from playthrough.errors import suggestion

_MOST_SUGGESTIONS = 50


class Score(NamedTuple):
    """A game's pins. `date` is ISO, or empty if it is unknown."""

    pins: int
    date: str


class Mark(NamedTuple):
    """The sheet's word that a place is absent or vacant in one game, or in all if `number` is None."""

    member: Member | None
    status: Missing
    number: int | None
    score: int | None
    position: int  # on the sheet


@dataclass(slots=True)
class TeamSheet:
    """What the files hold for one team in one week."""

    games: dict[Member, dict[int, Score]] = field(default_factory=dict)  # by the number of the game
    marks: list[Mark] = field(default_factory=list)
    positions: dict[Member, int] = field(default_factory=dict)  # where each bowler is first written

    def present(self, number: int) -> list[Member]:
        return [member for member, games in self.games.items() if number in games]

    def scores(self) -> list[Score]:
        return [score for games in self.games.values() for score in games.values()]


Night = dict[str, TeamSheet]  # by team


def nights_of(reading: Reading, rules: Rules) -> dict[int, Night]:
    """The weeks that have games. A game that does not fit joins the reading's problems; an absence, its warnings."""
    fitter = _Fitter(rules, reading)
    for position, entry in enumerate(reading.entries):
        try:
            if isinstance(entry, Record):
                fitter.add_game(entry, position)
            else:
                fitter.add_absence(entry, position)
        except BowlingError as error:
            problem = BowlingError(error.cause, file=entry.file, place=entry.place)
            if isinstance(entry, Absence):
                reading.warnings.append(f"{problem}; the mark '{entry.status}' is passed over")
            elif not reading.problems or str(reading.problems[-1]) != str(problem):  # a row may hold several games
                reading.problems.append(problem)
    weeks = sorted(week for week, night in fitter.nights.items() if any(sheet.games for sheet in night.values()))
    return {week: dict(fitter.nights[week]) for week in weeks}


class _Fitter:
    """Puts each game and absence on the sheet of its team and week."""

    def __init__(self, rules: Rules, reading: Reading) -> None:
        self.rules, self.roster, self.reading = rules, rules.roster, reading
        self.teams = self.roster.team_keys()
        self.weeks = _weeks_of_dates(reading.records, rules.calendar.first_week)
        self.nights: dict[int, Night] = defaultdict(lambda: defaultdict(TeamSheet))
        self.seen: dict[tuple[int, Member, int], Record] = {}
        self.filled = Counter[tuple[int, str, int]]()

    def add_game(self, record: Record, position: int) -> None:
        member, week = self._member(record), self._week(record)
        team, number = self._team(record, member, week), self._number(record)
        if first := self.seen.get((week, member, number)):
            raise BowlingError(f"{member.name} already has game {number} of week {week} ({first.file}, {first.place})")
        if self.filled[week, team, number] == self.rules.team_size:
            raise BowlingError(f"{team} already has {self.rules.team_size} bowlers in game {number} of week {week}")
        self.seen[week, member, number] = record
        self.filled[week, team, number] += 1
        sheet = self.nights[week][team]
        date = record.date if record.date and ISO.fullmatch(record.date) else ""
        sheet.games.setdefault(member, {})[number] = Score(record.total, date)
        sheet.positions.setdefault(member, position)

    def add_absence(self, absence: Absence, position: int) -> None:
        if not absence.week and absence.date not in self.weeks:  # a night on which nobody bowled
            return
        week, member = self._week(absence), self.roster.members.get(name_key(absence.bowler))
        is_placeholder = absence.status == "vacant" or name_key(absence.bowler) in ("", "absent", "absentee", "blind")
        if member is None and not is_placeholder:
            member = self._member(absence)
        listing = member and self.roster.listing(member, week)
        if member and not (listing and listing.team) and absence.score is None and not is_placeholder:
            return  # a substitute, or one who has left, is not missed
        sheet = self.nights[week][self._team(absence, member, week)]
        sheet.marks.append(Mark(member, absence.status, absence.number, absence.score, position))
        if member:
            sheet.positions.setdefault(member, position)

    def _suggestion(self, word: str, known: list[str]) -> str:
        """The nearest name, for the first mistakes only, since finding it is slow."""
        is_early = len(self.reading.problems) + len(self.reading.warnings) < _MOST_SUGGESTIONS
        return suggestion(word, known) if is_early else ""

    def _member(self, entry: Entry) -> Member:
        if not entry.bowler:
            raise BowlingError("the bowler's name is missing; the `columns` option can name its column: bowler=HEADING")
        member = self.roster.members.get(name_key(entry.bowler))
        if member is None:
            hint = self._suggestion(entry.bowler, [member.name for member in self.roster.members.values()])
            hint = hint if hint.endswith("?") else f"; add the name to a team or to [substitutes] in {self.rules.file}"
            raise BowlingError(f"{shown(entry.bowler)} is not in the league{hint}")
        return member

    def _team(self, entry: Entry, member: Member | None, week: int) -> str:
        if entry.team is not None:
            team = self.teams.get(name_key(entry.team))
            if team is None:
                hint = self._suggestion(entry.team, list(self.roster.teams))
                raise BowlingError(f"unknown team {shown(entry.team)}{hint}")
            if not self.roster.teams[team].weeks.include(week):
                raise BowlingError(f"{team} is not in the league in week {week}")
            return team
        if member is None:
            raise BowlingError("say whose place this is in a Team column")
        listing = self.roster.listing(member, week)
        if listing is None or listing.team is None:
            role = "a substitute" if listing else f"on no team in week {week}"
            raise BowlingError(f"{member.name} is {role}; say for whom in a Team column")
        return listing.team

    def _week(self, entry: Entry) -> int:
        week, calendar = entry.week or self.weeks.get(entry.date), self.rules.calendar
        if week is None:
            raise BowlingError("the week is unknown; add a Week column, or put it in the file's name, as in week3.csv")
        if week > MAX_WEEKS:
            raise BowlingError(f"week {week} is past the limit of {MAX_WEEKS}")
        if week < calendar.first_week:
            raise BowlingError(f"week {week} is before the league's first_week, {calendar.first_week}")
        if calendar.last_week and week > calendar.last_week:
            raise BowlingError(f"week {week} is past the league's {calendar.last_week} weeks")
        return week

    def _number(self, record: Record) -> int:
        rules = self.rules
        if record.game and record.game.variant != rules.variant:
            raise BowlingError(f"this game is {record.game.variant}, but the league bowls {rules.variant}")
        if not record.finished:
            raise BowlingError("the game is not finished")
        if record.number is None or record.number not in rules.game_numbers:
            number = record.number or "without a number"
            raise BowlingError(f"this is game {number}, but a night has games 1 to {rules.games}")
        return record.number


def _weeks_of_dates(records: list[Record], first_week: int) -> dict[str | None, int]:
    """The week of each date. Where no game states its week, each date is one; with no dates, all is the first."""
    if any(record.week for record in records):
        return {record.date: record.week for record in records if record.date and record.week}
    dates = list(dict.fromkeys(record.date for record in records if record.date))
    if all(ISO.fullmatch(date) for date in dates):
        dates.sort()
    return {date: week for week, date in enumerate(dates, first_week)} or {None: first_week}
