import json
from itertools import combinations

import pytest

from playthrough.bowling import BowlingError, read_season
from playthrough.bowling.league.pairing import round_robin

HANDICAP = "handicap = { base = 220, percent = 90 }\n"
SINGLES = "teams.Owls = { Ana = 149 }\nteams.Larks = { Ben = 149 }\n"
DOUBLES = "teams.Owls = { Ana = 149, Cleo = 149 }\nteams.Larks = { Ben = 149 }\n"


def lines(result):
    return [(line.status, line.average, line.handicap, line.scores) for line in result.lines]


def table(season):
    return [(s.place, s.team, s.won, s.lost, s.unearned) for s in season.standings]


def test_the_handicap_comes_from_the_average_before_the_night(season):
    rows = ["1,Ana,150,150,150", "2,Ana,150,150,150", "3,Ana,150,150,147", "4,Ana,160,300,300"]
    rules = HANDICAP + SINGLES.replace("Ana = 149", "Ana = 200")
    nights = [result for result in season(rules, *rows).results if result.team == "Owls"]
    assert [night.lines[0].average for night in nights] == [200, 150, 150, 149]  # 1,347 pins in 9 games
    assert (nights[3].lines[0].handicap, nights[3].games[0]) == (63, 223)


@pytest.mark.parametrize(
    ("handicap", "average", "pins"),
    [
        ("base = 200, percent = 70", 110, 63),
        ("base = 200", 150, 50),
        ("base = 200, percent = 90", 215, 0),
        ("base = 200, percent = 90, negative = true", 215, -13),
        ("", 100, 0),
    ],
)
def test_handicaps_are_whole_numbers(season, handicap, average, pins):
    rules = f"handicap = {{ {handicap} }}\n" + SINGLES.replace("149", str(average))
    assert season(rules, "1,Ana,1,1,1").results[0].lines[0].handicap == pins


def test_entering_averages(season):
    rules = "scores.entering_games = 6\n" + SINGLES.replace("Ben = 149", 'Ben = "new"')
    rows = [f"{week},{name},{100 * week},100,102" for week in (1, 2, 3) for name in ("Ana", "Ben")]
    assert [result.lines[0].average for result in season(rules, *rows).results] == [149, 100, 149, 100, 117, 117]


def test_absent_and_vacant_scores_count_for_the_team_alone(season):
    played = season(HANDICAP + DOUBLES, "1,Ana,160,160,160", "1,Cleo,absent,,170", "1,Ben,160,160,160")
    owls, larks = played.results
    assert lines(owls)[1:] == [("bowled", 149, 63, (None, None, 170)), ("absent", 149, 63, (139, 139, None))]
    assert lines(larks)[1] == ("vacant", 120, 90, (120, 120, 120))
    assert (owls.games, larks.games) == ((425, 425, 456), (433, 433, 433))
    assert table(played) == [(1, "Owls", 2, 2, 0), (1, "Larks", 2, 2, 0)]
    assert (played.bowlers[0].bowler, played.bowlers[0].games, played.bowlers[0].average) == ("Cleo", 1, 170)


def test_a_substitute_takes_the_place(season):
    played = season(DOUBLES + "substitutes.Otto = 155", "1,Ana,1,2,3", "1,Otto,4,5,6,owls", "1,Ben,1,1,1")
    assert [line.bowler for line in played.results[0].lines] == ["Ana", "Otto"]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ("", [(1, "Owls", 2.5, 1.5, 0), (2, "Larks", 1.5, 2.5, 0)]),
        ('tie = "none"', [(1, "Owls", 2, 1, 0), (2, "Larks", 1, 2, 0)]),
        ("game = 2, series = 0", [(1, "Owls", 3, 3, 0), (1, "Larks", 3, 3, 0)]),
        ('game = 2, series = 0, standings_tie = "pins"', [(1, "Owls", 3, 3, 0), (2, "Larks", 3, 3, 0)]),
    ],
)
def test_points_and_ties(season, points, expected):
    assert table(season(f"points = {{ {points} }}\n{SINGLES}", "1,Ana,150,200,100", "1,Ben,150,100,110")) == expected


def test_a_bye_must_be_earned(season):
    played = season(HANDICAP + SINGLES + 'schedule.1 = [["Owls", "bye"]]', "1,Ana,139,138,139", "1,Ben,139,139,139")
    assert table(played) == [(1, "Larks", 4, 0, 0), (2, "Owls", 2, 0, 2)]


def test_a_team_that_stays_away_forfeits(season):
    played = season(SINGLES, "1,Ana,200,100,200")
    assert table(played) == [(1, "Owls", 3, 0, 1), (2, "Larks", 0, 4, 0)]
    assert played.warnings == ["week 1: Larks has no scores, so it forfeits"]


def test_dates_stand_for_weeks_and_a_week_can_be_asked_for(season):
    rows = ["2025-01-14,Ana,200", "2025-01-14,Ben,100", "2025-01-07,Ana,100", "2025-01-07,Ben,200"]
    played = season("games = 1\n" + SINGLES, *rows, headings="Date,Bowler,Score", week=1)
    assert (played.week, table(played)[0]) == (1, (1, "Larks", 2, 0, 0))


@pytest.mark.parametrize("size", [2, 5, 8])
def test_a_round_robin_pairs_every_two_teams_once(size):
    teams = list("ABCDEFGH"[:size])
    pairs = [pair for week in range(1, size + size % 2) for pair in round_robin(teams, week) if pair[1]]
    assert sorted(tuple(sorted(pair)) for pair in pairs) == list(combinations(teams, 2))
    assert round_robin(teams, 1)[0] == ("A", "B")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,Anna,1,2,3", "'Anna' is not in the league; did you mean 'Ana'?"),
        ("1,Ana,1,,", "Ana already has game 1 of week 1"),
        ("1,Otto,1,2,3", "Otto is a substitute"),
        ("1,Otto,1,,,Owls", "Owls already has 1 bowlers in game 1"),
        ("1,Ben,1,2,3,Larx", "did you mean 'Larks'?"),
        ("one,Ben,1,2,3", "the week must be a whole number"),
    ],
)
def test_a_row_that_does_not_fit(season, row, cause):
    played = season(SINGLES + "substitutes.Otto = 155", "1,Ana,100,100,100", row)
    assert [(problem.place, cause in problem.cause) for problem in played.problems] == [("line 3", True)]
    assert played.standings[0].scratch_pins + played.standings[1].scratch_pins == 300


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("handicap.precent = 90\n" + SINGLES, "handicap.precent: unknown key; did you mean 'percent'"),
        ("handicap.percent = 90\n" + SINGLES, "handicap.base: this key is required"),
        ("handicap = { base = 200, percent = 0.9 }\n" + SINGLES, "handicap.percent: must be a whole number"),
        (SINGLES.replace("Ben", "ana"), "teams.Larks.ana: this bowler is listed twice"),
        (SINGLES.replace("149", "1490"), "teams.Owls.Ana: must be an entering average"),
        (SINGLES + 'schedule.1 = [["Owls", "Owls"]]', "schedule.1: 'Owls' bowls twice"),
        (SINGLES + 'schedule.1 = [["Owls", "Lark"]]', "schedule.1: unknown team 'Lark'"),
        (SINGLES + "schedule.2 = [[1, 2]]", "schedule: week 1 has scores but no pairings"),
        ("legal_lineup = 2\n" + SINGLES, "legal_lineup: must be a whole number, 1 to 1"),
        ("weeks = 9\nposition_rounds = [10]\n" + SINGLES, "position_rounds: must be a list of weeks from 1 to 9"),
        ("first_date = 'Friday'\n" + SINGLES, "first_date: must be a date"),
        ("first_date = 2025-09-05\nskip_dates = [2025-09-13]\n" + SINGLES, "skip_dates: 2025-09-13 is not on"),
        (SINGLES + "substitutes.Otto = { average = 1, frist_week = 2 }", "substitutes.Otto.frist_week: unknown key"),
        (SINGLES + "substitutes.Otto = { first_week = 2 }", "substitutes.Otto.average: this key is required"),
        (SINGLES + "substitutes.Otto = { pins = 900 }", "substitutes.Otto.games: this key is required"),
        (SINGLES + "substitutes.Ana = { first_week = 2 }", "substitutes.Ana: this bowler is listed twice"),
        (SINGLES + "teams.Jays.carried.won = 1.2", "teams.Jays.carried.won: must be a number of whole or half"),
        ("name = 'Empty'", "teams: a league has 2 to"),
    ],
)
def test_a_mistake_in_the_rules_names_its_key(write, rules, message):
    with pytest.raises(BowlingError, match=f"league.toml: {message}"):
        read_season(write(rules, "league.toml"), write("Week,Bowler,G1,G2,G3\n1,Ana,1,2,3"))


def test_a_file_a_week(run, write):
    weeks = [write("Bowler,G1,G2,G3\nAna,200,200,200\nBen,99,99,99\n", f"week{week}.csv") for week in (1, 2)]
    result = json.loads(run("bowling", "league", write(SINGLES, "league.toml"), *weeks, "--json").stdout)
    assert (result["week"], result["standings"][0]["won"], result["bowlers"][0]["high_series"]) == (2, 8, 600)


def test_the_example_league_gives_out_every_point(examples):
    played = read_season(examples / "bowling/league.toml", examples / "bowling/scores.csv")
    assert (played.problems, played.warnings) == ([], [])
    assert {standing.won + standing.lost + standing.unearned for standing in played.standings} == {12}


def test_one_undated_night_is_week_1(season):
    played = season(SINGLES, "Ana,2,2,2", "Ben,1,1,1", headings="Name,G1,G2,G3")
    assert (played.week, played.standings[0].won) == (1, 4)
    assert "taken as week 1" in played.warnings[0]


def test_a_zero_among_games_is_queried_and_a_night_of_zeros_is_an_absence(season):
    played = season(DOUBLES, "1,Ana,0,0,0", "1,Cleo,150,0,150", "1,Ben,1,1,1")
    assert lines(played.results[0]) == [("bowled", 149, 0, (150, 0, 150)), ("absent", 149, 0, (139, 139, 139))]
    (warning,) = played.warnings
    assert "line 3: a total of 0 counts as a game" in warning


def test_typing_habits_and_the_shape_of_a_problem(write, run):
    rules = write(
        'handicap = { base = 200, percent = "90%" }\nteams.A."O\'Neil" = 150\nteams.B.Ben = 150', "rules.toml"
    )
    scores = write("Week,Bowler,Game 1\n1,O\u2019Neil,160\n1,Ben,400")
    season = json.loads(run("bowling", "league", str(rules), str(scores), "--json").stdout)
    assert season["results"][0]["lines"][0]["handicap"] == 45
    [problem] = season["problems"]
    assert (problem["file"], problem["place"]) == (str(scores), "line 3, game 1")
    assert problem["error"].startswith(f"{scores}: line 3, game 1: a game's total")
