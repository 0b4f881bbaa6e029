"""A league's season and its schedule, read from its files, with the JSON, pages and workbooks that show them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace

from playthrough.bowling.errors import BowlingError
from playthrough.bowling.league.bowlers import Bowler, bowlers_after, highs
from playthrough.bowling.league.entries import nights_of
from playthrough.bowling.league.notes import notes
from playthrough.bowling.league.replay import Replay
from playthrough.bowling.league.roster import Member
from playthrough.bowling.league.rules import Rules, read_rules
from playthrough.bowling.league.schedule import Week, all_weeks, week_of
from playthrough.bowling.league.season import SeasonFigures
from playthrough.bowling.league.standings import parts
from playthrough.bowling.output import weekly
from playthrough.bowling.output.fields import problem_json
from playthrough.bowling.output.grid import left_out, page
from playthrough.bowling.output.season_tables import schedule_table
from playthrough.bowling.output.xlsx import workbook
from playthrough.bowling.reading.games import layout_of, read_file
from playthrough.bowling.records import Reading
from playthrough.files import Readable


@dataclass(frozen=True, slots=True, kw_only=True)
class Season(SeasonFigures):
    """A league after `week`. Games named in `problems` are left out.

    `standings` are those of the last of `parts`. `rosters` are the bowlers of the next week, team by team.
    """

    def as_json(self) -> dict[str, object]:
        return asdict(replace(self, problems=[])) | {"problems": list(map(problem_json, self.problems))}

    def as_html(self) -> str:
        """The weekly sheet as a page. Earlier weeks and the secretary's notes show on a screen, and are not printed."""
        return weekly.as_page(self)

    def as_xlsx(self) -> bytes:
        """The weekly sheet as a workbook, followed by sheets that are not printed."""
        return weekly.as_workbook(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class Schedule:
    """Every week of a league, in order. `problems` are the games that could not help to decide a position round."""

    name: str
    weeks: list[Week]
    problems: list[BowlingError] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        problems = list(map(problem_json, self.problems))
        return {"name": self.name, "weeks": list(map(asdict, self.weeks)), "problems": problems}

    def as_html(self) -> str:
        return page(f"{self.name}, schedule", [schedule_table(self.weeks)], left_out(self.problems))

    def as_xlsx(self) -> bytes:
        return workbook(f"{self.name}, schedule", [schedule_table(self.weeks)], left_out(self.problems))


def read_season(
    rules: Readable,
    *scores: Readable,
    week: int | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> Season:
    """The season that a rules file and files of scores make, up to `week` or the last one bowled."""
    league = read_rules(rules)
    reading = _read_scores(league, scores, columns, sheet)
    nights = nights_of(reading, league)
    if week is not None and week not in nights:
        if not reading.problems:
            raise BowlingError(f"week {week} has no scores; the last that has is week {max(nights, default=0)}")
        nights = {number: night for number, night in nights.items() if number < week}
    replay = Replay(league, nights, week if week in nights else None)
    results, next_week = replay.results, week_of(replay, replay.week + 1)
    season_parts = parts(league, results, replay.week)
    listed_by = max(replay.week, league.calendar.first_week)
    figures = bowlers_after(league, results, listed_by)
    bowlers = [b for m, b in figures.items() if b.games or league.roster.listings[m][0].weeks.first <= listed_by]
    return Season(
        name=league.name,
        week=replay.week,
        standings=season_parts[-1].standings,
        results=results,
        bowlers=sorted(bowlers, key=lambda bowler: -bowler.pins / (bowler.games or 1)),
        warnings=list(dict.fromkeys([*reading.warnings, *notes(replay, reading.records)])),
        problems=reading.problems,
        parts=season_parts,
        next_week=next_week,
        rosters=_rosters(league, figures, next_week.week if next_week else listed_by),
        highs=highs(league, results),
    )


def read_schedule(
    rules: Readable, *scores: Readable, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> Schedule:
    """A league's pairs and lanes for every week. Scores are needed only to decide its position rounds."""
    league = read_rules(rules)
    reading = _read_scores(league, scores, columns, sheet)
    weeks = all_weeks(Replay(league, nights_of(reading, league)))
    return Schedule(name=league.name, weeks=weeks, problems=reading.problems)


def _read_scores(
    rules: Rules, files: Iterable[Readable], columns: Mapping[str, str] | None, sheet: str | None
) -> Reading:
    """The files as one reading. The first that cannot be read raises, since a season would be wrong without it."""
    layout, reading = layout_of(rules.variant, columns, sheet), Reading()
    for file in files:
        found = read_file(file, layout)
        reading.entries.extend(found.entries)
        reading.problems.extend(found.problems)
        reading.warnings.extend(found.warnings)
    return reading


def _rosters(rules: Rules, figures: Mapping[Member, Bowler], week: int) -> list[Bowler]:
    roster = rules.roster
    members = [replace(figures[m], team=name) for name, team in roster.teams.items() for m in team.members(week)]
    listings = filter(None, (roster.listing(member, week) for member in figures))
    return [*members, *(replace(figures[each.member], team=None) for each in listings if each.team is None)]
