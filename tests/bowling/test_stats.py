import json

import pytest

from playthrough.bowling import BowlingError, read_games, statistics


def test_figures(run, write):
    rows = ["Ana,X X X 72 8/ F9 X 7/ 9- XX8,", "ANA,9/ 9/ 9/ 9/ 9/ 9/ 9/ 9/ 9/ 9/9,", "ana,,100", "Ana,X 7,", "Ben,,90"]
    result = run("bowling", "stats", write("Week 1\nBowler,Notation,Score\n" + "\n".join(rows)), "--json")
    ana, ben = map(json.loads, result.stdout.splitlines())
    assert ana == {
        "bowler": "Ana",
        "games": 3,
        "pins": 470,
        "average": 156,
        "high_game": 190,
        "high_series": 470,
        "strike_rate": 6 / 23,
        "spare_rate": 12 / 15,
        "single_pin_rate": 10 / 11,
        "first_ball_average": (99 + 99) / 23,
        "clean_games": 1,
        "scores": [180, 190, 100],
    }
    assert (ben["strike_rate"], ben["clean_games"], ben["high_series"]) == (None, None, None)
    assert "unfinished games are left out: 1" in result.stderr


def test_games_go_by_date_and_a_series_stays_within_a_night(write):
    rows = "2025-01-08,200\n2025-01-08,201\n" + "".join(f"2025-01-01,{score}\n" for score in (90, 100, 110, 120))
    (stats,) = statistics(read_games(write(f"Date,Score\n{rows}")).records)
    assert (stats.scores, stats.high_series) == ((90, 100, 110, 120, 200, 201), 330)


def test_an_unclear_date_is_not_guessed(run, write):
    result = run("bowling", "stats", write("Date,Score\n2/3/2025,100\n3/2/2025,120\n"))
    assert "line 2: the date '2/3/2025' is unclear" in result.stderr


def test_variants_are_not_mixed(write):
    path = write("X" * 12)
    with pytest.raises(BowlingError, match="cannot be averaged together"):
        statistics(read_games(path).records + read_games(path, variant="no-tap").records)
