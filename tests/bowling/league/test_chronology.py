"""The past does not change."""

import datetime
import random

import pytest

from playthrough.bowling import read_season

WEEKS = 10
HEADINGS = "Week,Date,Bowler,Game 1,Game 2,Team"
SINGLES = "games = 1\nweeks = 9\n" + "".join(f"teams.{name}.{name.lower()} = 150\n" for name in "ABCD")


def date(day):
    return (datetime.date(2025, 1, 3) + datetime.timedelta(days=day)).isoformat()


class League:
    """A random season in which people join, leave and move, and bowl early and late."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.teams = {f"T{number}": [1, WEEKS] for number in range(chance.randint(4, 7))}
        self.teams["Late"] = [chance.randint(2, WEEKS), WEEKS]
        self.teams["T1"][1] = chance.randint(3, WEEKS)
        self.listings = [
            [f"{team}p{place}", team, chance.choice([chance.randint(100, 210), '"new"']), *weeks]
            for team, weeks in self.teams.items()
            for place in range(3)
        ]
        for index, old in enumerate(chance.sample([each for each in self.listings if each[1] in ("T0", "T2")], 3)):
            old[4] = chance.randint(1, WEEKS - 1)
            self.listings.append([f"New{index}", old[1], chance.randint(90, 200), old[4] + 1, WEEKS])
            self.listings.append([old[0], "T3", old[2], old[4] + 1, WEEKS])
        self.keys = (
            f"games = 2\nhandicap.base = 220\nposition_rounds = {chance.sample(range(2, WEEKS + 1), 2)}\n"
            f"split_after = 5\npoints.bowler_game = {chance.randint(0, 1)}\n"
            f"scores.absentee = '{chance.choice(['lowest', 'most-games'])}'\n"
        )
        self.rows = [row for week in range(1, WEEKS + 1) for row in self.night(week)]

    def night(self, week):
        chance = self.chance
        bowling = [team for team, (first, last) in self.teams.items() if first <= week <= last]
        late = chance.choice([*bowling, None])
        for team in bowling:
            day = 7 * week + (chance.choice([2, 7, 14, 17]) if team == late else 0)
            members = [name for name, own, _, first, last in self.listings if own == team and first <= week <= last]
            for place, name in enumerate(members[:3]):
                early = chance.choice([3, 7, 12]) if place == 0 and chance.random() < 0.15 else 0
                games = "absent," if place == 2 and chance.random() < 0.3 else self.games()
                if place < 2 or chance.random() < 0.7:
                    yield day - early, week, f"{week},{date(day - early)},{name},{games},"

    def games(self):
        return f"{self.chance.randint(80, 250)},{self.chance.randint(80, 250)}"

    def rules(self, week):
        """The rules as they stood in a week, with no word of later changes."""

        def weeks(first, last):
            return [f"first_week = {first}", *[f"last_week = {last}"] * (last < week)]

        lines = [self.keys]
        for team, (first, last) in sorted(self.teams.items()):  # the late team is written first
            if first <= week:
                lines += [f"[teams.{team}]", *weeks(first, last)]
                for name, own, average, *span in self.listings:
                    if own == team and span[0] <= week:
                        lines.append(f"{name} = {{ average = {average}, {', '.join(weeks(*span))} }}")
        return "\n".join(lines).encode()

    def season(self, week, rows, **options):
        played = read_season(self.rules(week), "\n".join([HEADINGS, *(row for *_, row in rows)]).encode(), **options)
        assert played.problems == []
        return played


@pytest.mark.parametrize("seed", range(12))
def test_later_scores_and_dated_changes_alter_no_earlier_week(seed):
    league = League(seed)
    final = league.season(WEEKS, league.rows)
    in_the_end = {(result.week, result.team): result for result in final.results}
    compared = 0
    for week in range(1, WEEKS):
        known = [row for row in league.rows if row[0] <= 7 * week and row[1] <= week]
        early = [row for row in league.rows if row[0] <= 7 * week and row[1] > week]
        owed = {(row[1], row[2].split(",")[2]) for row in league.rows if row[0] > 7 * week}
        then = league.season(week, known)
        assert league.season(WEEKS, known + early).results == then.results
        unsettled = {
            (w, team)
            for name, team, _, first, last in league.listings
            for w in range(first, last + 1)
            if (w, name) in owed
        }
        for result in then.results:
            later = in_the_end[result.week, result.team]
            assert (later.opponent, later.lanes) == (result.opponent, result.lanes)
            if unsettled.isdisjoint([(result.week, result.team), (result.week, result.opponent)]):
                assert later == result
                compared += 1
    assert compared > 100


def rows(week, day, names="abcd", pins=100):
    return [f"{week},{date(day)},{name},{pins}" for name in names]


def averages(played, team):
    return [result.lines[0].average for result in played.results if result.team == team]


def test_a_score_bowled_early_waits_for_its_week(season):
    bowled = [*rows(1, 0), *rows(3, 2, "a", 190), *rows(2, 7)]
    played = season(SINGLES, *bowled, headings="Week,Date,Bowler,Score")
    assert (played.week, averages(played, "A"), played.bowlers[0].high_game) == (2, [150, 100], 100)
    assert "week 3: the scores of A wait" in played.warnings[0]
    assert season(SINGLES, *bowled, headings="Week,Date,Bowler,Score", week=3).week == 3
    played = season(SINGLES, *bowled, *rows(3, 14, "bcd"), *rows(4, 21), headings="Week,Date,Bowler,Score")
    assert averages(played, "A") == [150, 100, 100, 130]


def test_a_match_made_up_late_counts_from_its_date(season):
    bowled = [*rows(1, 0, "cd"), *rows(1, 9, "ab", 200), *rows(2, 7), *rows(3, 14)]
    assert averages(season(SINGLES, *bowled, headings="Week,Date,Bowler,Score"), "A") == [100, 150, 150]


def test_a_late_match_without_a_date_is_queried(season):
    bowled = ["1,c,1", "1,d,1", "2,a,1", "2,b,1", "2,c,1", "2,d,1", "1,a,1", "1,b,1"]
    assert "week 1 is listed after a later week" in season(SINGLES, *bowled, headings="Week,Bowler,Score").warnings[0]


def test_someone_who_seems_to_have_joined_late_is_queried(season):
    rules = "games = 1\nweeks = 9\nteam_size = 2\nteams.A = { a = 150, e = 90 }\nteams.B.b = 150\nteams.C.c = 150\n"
    bowled = ["1,a,100", "1,b,100", "2,a,100", "2,e,100", "2,b,100", "2,c,100"]
    warnings = season(rules, *bowled, headings="Week,Bowler,Score").warnings
    assert "C has no scores before week 2; if it joined then, give it first_week = 2" in warnings
    assert any("e of A is not on the sheet before week 2" in warning for warning in warnings)
    dated = rules.replace("e = 90", "e = { average = 90, first_week = 2 }") + "teams.C.first_week = 2"
    assert season(dated, *bowled, headings="Week,Bowler,Score").warnings == []
