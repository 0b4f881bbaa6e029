"""Pairs and lanes, position rounds, parts, and a start in mid-season."""

from collections import Counter

from playthrough.bowling import read_schedule

HEADINGS = "Week,Date,Bowler,Game 1"


def singles(names):
    return "games = 1\npoints.series = 0\n" + "".join(f"teams.{name}.{name.lower()} = 150\n" for name in names)


def pairs(week):
    return sorted("".join(sorted(match.team + (match.opponent or ""))) for match in week.matches)


def night(week, date, **scores):
    return [f"{week},2025-01-{date:02},{name},{pins}" for name, pins in scores.items()]


def test_a_schedule_needs_no_scores_and_moves_teams_across_the_lanes():
    keys = "weeks = 28\nfirst_lane = 3\nfirst_date = 2025-12-19\nskip_dates = [2025-12-26]\n"
    weeks = read_schedule((keys + singles("ABCDEFGH")).encode()).weeks
    assert [week.date for week in weeks[:2]] == ["2025-12-19", "2026-01-02"]
    assert {tuple(match.lanes for match in week.matches) for week in weeks} == {("3-4", "5-6", "7-8", "9-10")}
    assert set(Counter(pair for week in weeks for pair in pairs(week)).values()) == {4}
    visits = Counter((team, m.lanes) for week in weeks for m in week.matches for team in (m.team, m.opponent))
    assert len(visits) == 32
    assert 4 <= min(visits.values()) <= max(visits.values()) <= 10


def test_a_team_that_leaves_becomes_the_bye_and_a_new_one_takes_its_place():
    rules = "weeks = 6\n" + singles("ABCD")
    before = [pairs(week) for week in read_schedule(rules.encode()).weeks]
    changed = rules + "teams.D.last_week = 1\nteams.E = { e = 150, first_week = 4 }"
    after = [pairs(week) for week in read_schedule(changed.encode()).weeks]
    replacement = ["D", "", "", "E", "E", "E"]
    assert after == [
        sorted(pair.replace("D", new) for pair in week) for week, new in zip(before, replacement, strict=True)
    ]


def test_a_position_round_goes_by_the_standings_of_its_night(season):
    rules = "position_rounds = [2]\n" + singles("ABCD")
    assert pairs(read_schedule(rules.encode()).weeks[1]) == ["12dnst", "34dhrt"]
    first = night(1, 3, a=100, b=120)
    assert pairs(season(rules, *first, headings=HEADINGS).next_week) == ["AB", "CD"]
    made_up = night(1, 5, c=200, d=90)
    assert pairs(season(rules, *first, *made_up, headings=HEADINGS).next_week) == ["AD", "BC"]
    too_late = [*first, *night(2, 10, a=1, b=2, c=3, d=4), *night(1, 12, c=200, d=90)]
    second = [r.team + r.opponent for r in season(rules, *too_late, headings=HEADINGS).results if r.week == 2]
    assert sorted(second) == ["AB", "BA", "CD", "DC"]


def test_in_a_split_season_points_start_again_and_averages_run_on(season):
    rows = [*night(1, 3, a=200, b=100), *night(2, 10, a=100, b=120)]
    played = season("split_after = 1\n" + singles("AB"), *rows, headings=HEADINGS)
    assert [[(s.team, s.won, s.pins) for s in part.standings] for part in played.parts] == [
        [("A", 1, 200), ("B", 0, 100)],
        [("B", 1, 120), ("A", 0, 100)],
    ]
    assert (played.standings, played.bowlers[0].average) == (played.parts[1].standings, 150)


def test_a_start_in_mid_season(season):
    rules = """games = 1
        first_week = 12
        handicap.base = 200
        teams.A = { carried = { won = 12.5, lost = 9.5, pins = 2000 }, a = { games = 9, pins = 1347, high_game = 230 } }
        teams.B = { b = 200 }"""
    played = season(rules, *night(12, 3, a=153, b=200), *night(11, 1, a=300), headings=HEADINGS)
    assert (played.standings[0].won, played.standings[0].lost, played.standings[0].pins) == (14.5, 9.5, 2204)
    assert (played.bowlers[1].games, played.bowlers[1].average, played.highs[0].score) == (10, 150, 230)
    assert played.warnings == []
    assert "before the league's first_week" in played.problems[0].cause
