"""Whose score counts, forfeits, and points between bowlers."""

import pytest

TRIOS = "teams.Owls = { Ana = 150, Ben = 170, Cy = 200 }\nteams.Larks = { Di = 100, Ed = 100, Flo = 100 }\n"
RULES = f"games = 1\nsubstitutes.Otto = 160\n{TRIOS}"
LARKS = ["1,Di,100,100,100", "1,Ed,100,100,100", "1,Flo,100,100,100"]
HEADINGS = "Week,Bowler,Game 1,Team"
OPEN_PLACE = {
    "the lowest average": ("", [], ("Ben", "absent", 160)),
    "the one named": ("", ["1,Cy,absent"], ("Cy", "absent", 190)),
    "the score given": ("", ["1,Ben,absent", "1,Cy,a181"], ("Cy", "absent", 181)),
    "a score beside a mark in the name": ("", ["1,Cy (absent),181"], ("Cy", "absent", 181)),
    "a row that only says Blind": ("", ["1,Blind,133,Owls"], ("Ben", "absent", 133)),
    "a night of zeros": ("", ["1,Cy,0"], ("Cy", "absent", 190)),
    "a vacancy": ("", ["1,Cy,vacant"], (None, "vacant", 120)),
    "a vacancy with no name": ("", ["1,,v110,Owls"], (None, "vacant", 110)),
    "a row named Vacant": ("", ["1,Vacant,125,Owls"], (None, "vacant", 125)),
    "a share off": ('scores.absent_less = "10%"\n', [], ("Ben", "absent", 153)),
}


@pytest.mark.parametrize(("keys", "rows", "expected"), OPEN_PLACE.values(), ids=list(OPEN_PLACE))
def test_whose_score_fills_an_open_place(season, keys, rows, expected):
    played = season(keys + RULES, "1,Ana,150", "1,Otto,150,Owls", *rows, headings=HEADINGS)
    line = played.results[0].lines[2]
    assert (played.problems, (line.bowler, line.status, *line.scores)) == ([], expected)
    assert sum(bowler.games for bowler in played.bowlers) == 2


def test_the_absentee_may_be_the_one_with_most_games(season):
    rules = 'scores.absentee = "most-games"\n' + RULES.replace("Cy = 200", "Cy = { games = 3, pins = 600 }")
    assert season(rules, "1,Ana,150", "1,Otto,150,Owls", headings=HEADINGS).results[0].lines[2].bowler == "Cy"


def test_a_misspelt_absentee_is_not_passed_over_in_silence(season):
    played = season(RULES, "1,Ana,150", "1,Ben,150", "1,Cyy,absent", headings=HEADINGS)
    assert "did you mean 'Cy'" in played.warnings[0]


def points(played):
    return {result.team: (result.won, result.lost, result.unearned) for result in played.results}


def test_the_legal_lineup_is_a_key_and_a_forfeit_keeps_the_averages(season):
    rows = ["1,Ana,200,200,200", "1,Ben,200,200,200", *LARKS]
    assert points(season(TRIOS, *rows)) == {"Owls": (4, 0, 0), "Larks": (0, 4, 0)}
    strict = season(f"legal_lineup = 3\n{TRIOS}", *rows)
    assert points(strict) == {"Owls": (0, 4, 0), "Larks": (4, 0, 0)}
    assert (strict.standings[1].pins, strict.bowlers[0].pins) == (0, 600)


def test_a_team_that_is_late_forfeits_that_game_alone(season):
    played = season(TRIOS, "1,Ana,200,200,200", "1,Ben,,200,200", *LARKS)
    assert points(played) == {"Owls": (3, 1, 0), "Larks": (1, 3, 0)}
    assert played.results[0].games == (0, 590, 590)
    assert "week 1: Owls has no legal lineup of 2, so it forfeits game 1" in played.warnings


def test_a_game_that_neither_team_has_bowled_waits_with_the_series(season):
    played = season(TRIOS, "1,Ana,200,200", "1,Ben,200,200", "1,Di,100,100", "1,Ed,100,100")
    assert points(played) == {"Owls": (2, 0, 0), "Larks": (0, 2, 0)}


@pytest.mark.parametrize(("order", "won"), [("sheet", [4, 2, 0]), ("average", [0, 2, 4])])
def test_points_between_bowlers(season, order, won):
    keys = f'points = {{ game = 0, series = 0, bowler_game = 1, bowler_series = 1, bowler_order = "{order}" }}\n'
    owls = ["1,Ana,150,150,150", "1,Ben,150,150,150", "1,Cy,150,150,150"]
    played = season(keys + TRIOS, *owls, "1,Di,100,100,100", "1,Ed,150,150,150", "1,Flo,200,200,200")
    assert [line.points for line in played.results[0].lines] == won
    assert points(played) == {"Owls": (6, 6, 0), "Larks": (6, 6, 0)}


def test_a_substitute_who_comes_in_meets_the_same_opponent(season):
    rules = f"points.bowler_game = 1\nsubstitutes.Otto = 160\n{TRIOS}"
    owls = ["1,Ana,150", "1,Ben,150,150,150", "1,Cy,150,150,150", "1,Otto,,150,150,Owls"]
    played = season(rules, *owls, "1,Di,100,100,100", "1,Ed,200,200,200", "1,Flo,200,200,200")
    assert [line.points for line in played.results[0].lines] == [1, 0, 0, 2]


def test_a_handicap_cap(season):
    played = season("handicap = { base = 220, max = 60 }\n" + TRIOS, "1,Ana,1,1,1", "1,Ben,1,1,1")
    assert [line.handicap for line in played.results[0].lines] == [60, 50, 20]
