"""The weekly sheet, as a page and as a workbook."""

import io
import os
import sys

import pypdf
import pytest
from python_calamine import CalamineWorkbook

from playthrough.bowling import read_season

TEAMS = {f"The Alley Herons {team}": [f"Alexandra Moorland {team}-{n}" for n in range(5)] for team in range(12)}


@pytest.fixture(scope="module")
def season():
    rules = "weeks = 32\nsplit_after = 16\nhandicap.base = 220\n"
    rules += "".join(f"teams.'{team}'.'{name}' = 150\n" for team, names in TEAMS.items() for name in names)
    rows = [f"{week},{name},180,{100 + week},150\n" for week in range(2, 31) for n in TEAMS.values() for name in n]
    return read_season(rules.encode(), "".join(["Week,Bowler,G1,G2,G3\n", *rows]).encode())


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_twelve_teams_of_five_print_on_two_pages(season, tmp_path, open_page, paper):
    (tmp_path / "week.html").write_text(season.as_html(), "utf-8")
    page = open_page(tmp_path / "week.html")
    assert "week 1 has no scores" in page.content()
    assert "Week 2 results" in page.content()
    front, back = (
        " ".join(each.extract_text().split()) for each in pypdf.PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    )
    assert all(title in front for title in ("Standings", "Week 30", "Next: week 31", "Season highs"))
    assert all(name in back for names in TEAMS.values() for name in names)
    assert "no scores" not in front + back


def test_the_workbook_begins_with_the_two_pages(season):
    names = CalamineWorkbook.from_filelike(io.BytesIO(season.as_xlsx())).sheet_names
    assert names == [
        "Weekly sheet",
        "Rosters",
        "Standings",
        "Week 30",
        "Bowlers",
        "Week 30 lineups",
        "All weeks",
        "Notes",
    ]


@pytest.mark.parametrize("suffix", ["html", "xlsx"])
@pytest.mark.parametrize("command", ["league", "schedule"])
def test_a_league_with_no_scores_yet(run, examples, write, tmp_path, command, suffix):
    empty, output = write("Week,Bowler,Game 1\n"), tmp_path / f"out.{suffix}"
    assert run("bowling", command, examples / "bowling/pairs.toml", empty, "-o", output).exit_code == 0
    assert output.stat().st_size > 1000


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize("suffix", ["html", "xlsx"])
@pytest.mark.parametrize("command", ["score", "stats", "league"])
def test_a_file_name_that_is_not_utf_8(run, examples, write, tmp_path, command, suffix):
    games = write("Week,Bowler,Score\n1,Ana,150\n1,Ben,999\n", os.fsdecode(b"caf\xe9.csv"))
    rules = [examples / "bowling/pairs.toml"] if command == "league" else []
    result = run("bowling", command, *rules, games, "-o", tmp_path / f"out.{suffix}")
    assert (result.exit_code, (tmp_path / f"out.{suffix}").exists()) == (1, True)
